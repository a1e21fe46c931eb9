//! Where every soldier is. Each one ever raised is at exactly one post, or dead.

mod body;
mod lineup;

use std::sync::Arc;

pub(crate) use self::body::{Company, Leader, Troops};
use crate::base::{Numbered, of_variant};
use crate::model::World;
use crate::prelude::*;
use crate::ruleset::Ruleset;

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

    /// Everywhere that the troops of `lord` can be.
    pub(crate) fn posts_of(&self, id: LordId) -> impl Iterator<Item = Post> {
        let lord = &self.lords[id];
        let prisons = self.captors(id).map(move |captor| Post::Prison { captor, owner: id });
        let villages = lord.villages.iter().copied().map(Post::Village);
        villages
            .chain(lord.armies.iter().copied().map(Post::Army))
            .chain(lord.forts.iter().copied().map(Post::Fort))
            .chain(prisons)
    }

    pub(crate) fn posts_with_title(&self, lord: LordId, title: &Key) -> impl Iterator<Item = Post> {
        let holds = |leader: &Leader| leader.titles.contains(title);
        self.posts_of(lord).filter(move |post| self.troops_at(*post).leaders.iter().any(holds))
    }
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
