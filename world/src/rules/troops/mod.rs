//! Raising, moving and killing soldiers.

mod prisoners;

use crate::map::names::leader_name;
use crate::model::economy::job::Queue;
use crate::model::economy::training;
use crate::model::names::as_told;
use crate::model::troops::{self, Leader};
use crate::model::{Force, Post, Refusal, Troops};
use crate::prelude::*;
use crate::rules::Decision;

/// Adds recruits who have finished their training to the garrison.
pub(crate) fn enlist(d: &mut Decision, village: VillageId, men: Counts) {
    d.raise(Post::Village(village), &men);
    d.emit(d.world.villages[village].lord, training::Event::Trained { village, men });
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
        if let Post::Village(village) = post
            && let Some(men) = self.book_progress(village, Queue::Training)
        {
            enlist(self, village, men);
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
            let holder =
                self.name_of(post.subject()).map_or("it", |name| as_told(post.subject(), name));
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
        let (rules, now) = (self.rules, self.now);
        let size = rules.field.company_size();
        self.troops_mut(post).absorb(men, size, &|company| rules.morale_lost(company, now));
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
        self.book(troops::Event::Raised { post, men: men.clone() });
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
            self.book(troops::Event::Died { post, men, cause: Key::new(cause) });
        }
    }

    /// Books each changed post once, as the decision closes.
    pub fn book_troops(&mut self) {
        for (post, mut troops) in std::mem::take(&mut self.posted) {
            troops.companies.retain(|company| company.men > 0);
            if troops != *self.world.troops_at(post) {
                self.book(troops::Event::Posted { post, troops });
            }
        }
    }
}
