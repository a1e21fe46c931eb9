//! Garrisons that are cut off, and their Morale.

use super::Timer;
use crate::base::{Numbered, of_variant};
use crate::model::march::Errand;
use crate::model::waits::Wait;
use crate::model::{Post, World};
use crate::prelude::*;

/// A place with a garrison that can starve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stronghold {
    Village(VillageId),
    Fort(FortId),
}

impl Numbered for Stronghold {
    fn number(self) -> u128 {
        match self {
            Stronghold::Village(id) => of_variant(0, id.number()),
            Stronghold::Fort(id) => of_variant(1, id.number()),
        }
    }
}

impl From<Stronghold> for Subject {
    fn from(place: Stronghold) -> Subject {
        place.post().subject()
    }
}

/// The armies that are cutting a place off, first come first.
pub(crate) fn besiegers(world: &World, place: Stronghold) -> Vec<ArmyId> {
    match place {
        Stronghold::Village(village) => world.besiegers(village).collect(),
        Stronghold::Fort(fort) => {
            let here = world.forts.get(fort).map(|fort| &world.provinces[fort.province].armies);
            let is_camped = |id: &ArmyId| {
                let army = &world.armies[*id];
                army.errand == Errand::Invest { fort, storm: false } && !army.is_marching()
            };
            world.first_come_first(here.into_iter().flatten().copied().filter(is_camped))
        }
    }
}

pub(crate) fn besieger(world: &World, place: Stronghold) -> Option<ArmyId> {
    besiegers(world, place).first().copied()
}

/// The Morale of a garrison that has been fed: the mean of its men's, rounded down, at least 1.
pub(crate) fn fed_morale(world: &World, place: Stronghold) -> u32 {
    let (troops, units) = (world.troops_at(place.post()), world.rules.fort.units());
    let total: u64 = troops.bodies().map(|(unit, men)| u64::from(units[unit].morale) * men).sum();
    let drilled = match place {
        Stronghold::Fort(fort) => world.forts[fort].upgrades.morale,
        Stronghold::Village(_) => 0,
    };
    ((total / troops.men().max(1)) as u32).max(1) + drilled
}

pub(crate) fn morale(world: &World, place: Stronghold) -> u32 {
    world.rules.fort.starved(fed_morale(world, place), world.months_starved(place))
}

impl Stronghold {
    pub fn post(self) -> Post {
        match self {
            Stronghold::Village(village) => Post::Village(village),
            Stronghold::Fort(fort) => Post::Fort(fort),
        }
    }
}

impl World {
    /// Where a blockade takes men in proportion, hunger ends the moment that they are too few.
    pub(crate) fn months_starved(&self, place: Stronghold) -> u32 {
        let counts =
            |_: &&u32| self.rules.siege.blockade == Fixed::ZERO || self.is_blockaded(place);
        self.hunger.get(place).filter(counts).copied().unwrap_or(0)
    }

    /// Whether a place is going hungry in this month of its siege. Only men who will have been in
    /// camp for the whole of that month count towards the proportion.
    pub(crate) fn is_blockaded(&self, place: Stronghold) -> bool {
        let (share, besiegers) = (self.rules.siege.blockade, besiegers(self, place));
        let ends = self.timers.due(Timer::MonthEnds(place)).unwrap_or_default();
        let has_stayed = |id: &&ArmyId| {
            self.wait(**id, Wait::Blockade) <= ends
                && self.armies[**id]
                    .camp
                    .as_ref()
                    .is_some_and(|camp| camp.since + self.rules.time.month <= ends)
        };
        let men =
            besiegers.iter().filter(has_stayed).map(|id| self.troops_at(Post::Army(*id)).men());
        !besiegers.is_empty()
            && men.sum::<u64>() >= share.ceil_of(self.troops_at(place.post()).men())
    }
}
