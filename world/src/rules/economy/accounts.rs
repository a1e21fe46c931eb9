//! Drawing up a lord's accounts again, whenever a rate or a store's room may have changed.

use std::collections::{BTreeMap, BTreeSet};

use super::desertion;
use crate::model::economy::accounts::{Keeper, Timer, home_village};
use crate::model::economy::training;
use crate::model::{AnyEvent, Force, Post, Purse, goods, march};
use crate::prelude::*;
use crate::rules::Decision;

pub(crate) fn fire(d: &mut Decision, timer: &Timer) {
    let Timer::Review(lord) = *timer;
    review(d, lord);
}

/// Works out `lord`'s rates and room, and when something will run out.
pub(crate) fn review(d: &mut Decision, lord: LordId) {
    let budgets = d.world.budgets(lord);
    for (purse, budget) in &budgets {
        let flows = d.world.changed_flows(*purse, budget);
        if !flows.is_empty() {
            d.book(goods::Event::Flowing { purse: *purse, flows });
        }
    }
    desertion::watch(d, lord, &budgets);
}

/// New rules may change any rate or room.
pub(crate) fn review_all(d: &mut Decision) {
    d.reviews.extend(d.world.lords.keys());
}

impl Decision<'_> {
    /// Sets the reviews that were asked for, and those that the decision's changes call for.
    pub fn book_reviews(&mut self) {
        if self.has(Force::Upkeep) {
            let (troops, spent) = (self.whose_troops_changed(), self.who_spent_what_dwindles());
            self.reviews.extend(troops.into_iter().chain(spent));
        }
        for lord in std::mem::take(&mut self.reviews) {
            self.then(Timer::Review(lord));
        }
    }

    /// Men who pass between a village and its own armies change nothing.
    fn whose_troops_changed(&self) -> BTreeSet<LordId> {
        let world = self.world;
        let mut lords = BTreeSet::new();
        let mut mustered = BTreeMap::new();
        let mut changes: ShortMap<Keeper, ShortMap<Key, i128>> = ShortMap::default();
        for logged in &self.events {
            match &*logged.event {
                AnyEvent::March(march::Event::Mustered {
                    army, lord: Some(lord), home, ..
                }) => {
                    let keeper = Keeper { lord: *lord, village: home_village(*home) };
                    mustered.insert(Post::Army(*army), keeper);
                }
                AnyEvent::March(march::Event::Rehomed { army, .. }) => {
                    lords.extend(world.owner_of(army.into()));
                }
                AnyEvent::Training(training::Event::Trained { village, men }) => {
                    let Some(keeper) = world.keeper(Post::Village(*village)) else { continue };
                    for (unit, men) in men.iter() {
                        *changes.or_default(&keeper).or_default(unit) -= i128::from(men);
                    }
                }
                _ => {}
            }
        }
        for (post, after) in self.posted.iter() {
            let Some(keeper) = world.keeper(*post).or(mustered.get(post).copied()) else {
                continue;
            };
            let change = changes.or_default(&keeper);
            for (troops, sign) in [(world.troops_at(*post), -1), (after, 1)] {
                for (unit, men) in troops.bodies() {
                    *change.or_default(unit) += sign * i128::from(men);
                }
            }
        }
        let changed = changes.iter().filter(|(_, change)| change.iter().any(|(_, men)| *men != 0));
        lords.extend(changed.map(|(keeper, _)| keeper.lord));
        lords
    }

    /// Their stock now runs out sooner than its timer says.
    fn who_spent_what_dwindles(&self) -> Vec<LordId> {
        let spent = self.moved.iter().filter(|(_, moved)| **moved < 0).map(|(from, _)| from);
        let dwindling = spent.filter(|(purse, good)| self.world.flow(*purse, good).per_day < 0);
        let owner = |(purse, _): &(Purse, Key)| match *purse {
            Purse::Treasury(lord) => Some(lord),
            Purse::Village(village) => self.world.owner_of(village.into()),
            _ => None,
        };
        dwindling.filter_map(owner).collect()
    }
}
