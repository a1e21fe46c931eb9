//! Where every soldier is. Each one ever raised is at exactly one post, or dead.

mod body;

use std::sync::Arc;

pub(crate) use self::body::{Company, Leader, Troops};
use crate::economy::works;
use crate::map::names::leader_name;
use crate::prelude::*;
use crate::table::{Numbered, of_variant};

/// The most men that may be raised at one post, and the most commanders among them.
pub(crate) const MOST_MEN: u64 = 1_000_000;
pub(crate) const MOST_LEADERS: u64 = 1_000;

static NOBODY: Troops = Troops { companies: Vec::new(), leaders: Vec::new() };

/// Where troops can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Post {
    Village(VillageId),
    Army(ArmyId),
    Site(SiteId),
    /// A site's raiders, between raids.
    Band(SiteId),
    Fort(FortId),
    Prison {
        captor: LordId,
        owner: LordId,
    },
}

impl Numbered for Post {
    fn number(self) -> u128 {
        match self {
            Post::Village(id) => of_variant(0, id.number()),
            Post::Army(id) => of_variant(1, id.number()),
            Post::Site(id) => of_variant(2, id.number()),
            Post::Band(id) => of_variant(3, id.number()),
            Post::Fort(id) => of_variant(4, id.number()),
            Post::Prison { captor, owner } => of_variant(5, captor.number() << 32 | owner.number()),
        }
    }
}

impl Post {
    /// The subject that the troops are with.
    pub fn subject(self) -> Subject {
        match self {
            Post::Village(id) => id.into(),
            Post::Army(id) => id.into(),
            Post::Site(id) | Post::Band(id) => id.into(),
            Post::Fort(id) => id.into(),
            Post::Prison { captor, .. } => captor.into(),
        }
    }
}

/// Every soldier ever raised, and those who have died.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Census {
    pub raised: Counts,
    pub dead: Counts,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    /// All who are at `post` once this record is done.
    Posted {
        post: Post,
        troops: Troops,
    },
    Raised {
        post: Post,
        men: Counts,
    },
    Died {
        post: Post,
        men: Counts,
        cause: Key,
    },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        match self {
            Event::Posted { post, troops } if troops.is_empty() => drop(world.troops.remove(*post)),
            Event::Posted { post, troops } => world.troops.insert(*post, troops.clone()),
            Event::Raised { men, .. } => Arc::make_mut(&mut world.census).raised.add_all(men),
            Event::Died { men, .. } => Arc::make_mut(&mut world.census).dead.add_all(men),
        }
        if let Event::Posted { post, .. } = self {
            world.index_prison(*post);
        }
    }

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        match self {
            Event::Posted { .. } => None,
            Event::Raised { post, men } => {
                Some(format!("{} gains {men}", cast.name(post.subject())))
            }
            Event::Died { post, men, cause } => {
                let cause = cause.replace('_', " ");
                Some(format!("{} loses {men} ({cause})", cast.name(post.subject())))
            }
        }
    }
}

impl World {
    /// Takes the soldiers that there are for all that were ever raised.
    pub(crate) fn recount_troops(&mut self) {
        let bodies = self.troops.iter().flat_map(|(_, troops)| troops.bodies());
        let raised = bodies.map(|(unit, men)| (unit.clone(), men)).collect();
        self.census = Arc::new(Census { raised, ..Census::default() });
    }

    pub(crate) fn troops_at(&self, post: Post) -> &Troops {
        self.troops.get(post).unwrap_or(&NOBODY)
    }
}

impl Decision<'_> {
    /// Who is at `post`, after this decision's changes so far.
    pub fn troops(&self, post: Post) -> &Troops {
        self.posted.get(&post).unwrap_or_else(|| match post {
            Post::Village(village) => self.garrisons.get(self.world, village, self.now),
            _ => self.world.troops_at(post),
        })
    }

    /// The troops at `post`, to change. Men taken out must be put at another post or buried.
    pub fn troops_mut(&mut self, post: Post) -> &mut Troops {
        if let Post::Village(village) = post {
            works::collect(self, village, works::Queue::Training);
        }
        self.posted.or_insert_with(&post, || self.world.troops_at(post).clone())
    }

    /// Takes exactly `wanted` out of `post`, or refuses with what is lacking.
    pub fn detach(&mut self, post: Post, wanted: &Counts) -> Result<Troops, Refusal> {
        self.check_present(post, wanted)?;
        Ok(self.troops_mut(post).take(wanted))
    }

    /// Refuses `wanted` unless it names some soldiers, who are all at `post`.
    pub fn check_present(&self, post: Post, wanted: &Counts) -> Result<(), Refusal> {
        self.rules.check_units("troops", wanted)?;
        if wanted.is_empty() {
            return Err(Refusal::invalid("troops: name at least one soldier"));
        }
        let lacking = wanted.less(&self.troops(post).counts());
        if !lacking.is_empty() {
            let holder = self.name_of(post.subject()).map_or("it", Name::as_str);
            return Err(Refusal::new(
                "not_enough_troops",
                format!("{holder} is short of {lacking}"),
            ));
        }
        Ok(())
    }

    /// Moves everyone at `from` into the companies at `to`.
    pub fn transfer_troops(&mut self, from: Post, to: Post) {
        let moving = std::mem::take(self.troops_mut(from));
        self.reinforce(to, moving);
    }

    /// Adds men who have been taken from elsewhere to the companies at `post`.
    pub fn reinforce(&mut self, post: Post, men: Troops) {
        let size = self.rules.field.company_size();
        self.troops_mut(post).absorb(men, size);
    }

    /// Checks that `men` are of known units and that `post` may hold that many more.
    pub fn check_raising(&self, post: Post, men: &Counts) -> Result<(), Refusal> {
        self.rules.check_units("troops", men)?;
        let mut all = self.troops(post).counts();
        all.add_all(men);
        if !men.is_empty() {
            self.rules.check_muster("troops", &all)?;
        }
        Ok(())
    }

    /// Brings new soldiers into the world at `post`.
    pub fn raise(&mut self, post: Post, men: &Counts) {
        if men.is_empty() {
            return;
        }
        let mut fresh = Troops::default();
        for (unit, count) in men.iter() {
            if self.rules.is_commander(unit) {
                fresh.leaders.extend(self.commission(post, unit, count));
            } else {
                fresh.append(Troops::raw(unit, count, self.rules.field.company_size()));
            }
        }
        self.reinforce(post, fresh);
        self.book(Event::Raised { post, men: men.clone() });
    }

    fn commission(&mut self, post: Post, unit: &Key, count: u64) -> Vec<Leader> {
        let place = self.name_of(post.subject()).map_or("", Name::as_str);
        let serving = self.troops(post).leaders.len().to_string();
        let mut dice = self.dice("leaders", &[place, unit, &serving]);
        let faction = Dice::derive_seed(self.seed, "faction", 0, &[place]);
        let has_character =
            self.has(Force::Leaders) && !matches!(post, Post::Site(_) | Post::Band(_));
        let leader = |_| Leader {
            id: LeaderId(self.fresh_id()),
            name: leader_name(&mut dice, faction),
            unit: unit.clone(),
            xp: 0,
            attributes: if has_character {
                self.rules.field.roll_attributes(&mut dice)
            } else {
                Vec::new()
            },
            promotions: Vec::new(),
            titles: Vec::new(),
            defiant_until: WorldTime::ZERO,
        };
        (0..count).map(leader).collect()
    }

    /// Kills up to `men` at `post`, from the rear, and returns who died.
    pub fn kill(&mut self, post: Post, men: &Counts, cause: &str) -> Counts {
        if men.is_empty() {
            return Counts::default();
        }
        let dead = self.troops_mut(post).take_from_rear(men).counts();
        self.bury(post, dead.clone(), cause);
        dead
    }

    /// Counts as dead men who have already been taken out of the troops at `post`.
    pub fn bury(&mut self, post: Post, men: Counts, cause: &str) {
        if !men.is_empty() {
            self.book(Event::Died { post, men, cause: Key::new(cause) });
        }
    }

    /// Books each changed post once, as the decision closes.
    pub fn book_troops(&mut self) {
        for (post, mut troops) in std::mem::take(&mut self.posted) {
            troops.companies.retain(|company| company.men > 0);
            if troops != *self.world.troops_at(post) {
                self.book(Event::Posted { post, troops });
            }
        }
    }
}

/// Adds the companies and commanders at `post` to their own lord's view of it.
pub(crate) fn describe(view: &View, post: Post, seen: &mut Value) {
    let troops = match post {
        Post::Village(village) => view.world.garrison(village, view.now),
        _ => std::borrow::Cow::Borrowed(view.world.troops_at(post)),
    };
    crate::war::describe_troops(view, &troops, seen);
}

/// Every soldier ever raised is dead or at one post, and that post exists.
pub(crate) fn check(world: &World) -> Result<(), String> {
    let (mut found, size) = (world.census.dead.clone(), world.rules.field.company_size());
    for (post, troops) in world.troops.iter() {
        if world.name_of(post.subject()).is_none() {
            return Err(format!("there are troops at {post:?}, which does not exist"));
        }
        if let Some(odd) = troops.companies.iter().find(|c| !(1..=size).contains(&c.men)) {
            return Err(format!("a company at {post:?} has {} men", odd.men));
        }
        check_roles(&world.rules, troops).map_err(|fault| format!("at {post:?}, {fault}"))?;
        troops.bodies().for_each(|(unit, men)| found.add(unit, men));
    }
    let raised = &world.census.raised;
    if found == *raised {
        return Ok(());
    }
    let (missing, extra) = (raised.less(&found), found.less(raised));
    Err(format!("the census is out: missing {missing}; never raised {extra}"))
}

/// Every leader is of a commander's unit, and every company of some other unit of the rules.
fn check_roles(rules: &Ruleset, troops: &Troops) -> Result<(), String> {
    let is_soldier = |unit: &Key| rules.units.contains_key(unit) && !rules.is_commander(unit);
    if let Some(company) = troops.companies.iter().find(|company| !is_soldier(&company.unit)) {
        return Err(format!(
            "a company is of {:?}, which is no soldier's unit",
            company.unit.as_str()
        ));
    }
    match troops.leaders.iter().find(|leader| !rules.is_commander(&leader.unit)) {
        Some(leader) => {
            Err(format!("{} is a {:?}, which is no commander", leader.name, leader.unit.as_str()))
        }
        None => Ok(()),
    }
}
