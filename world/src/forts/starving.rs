//! A fort or a village that is cut off loses Morale by the month, and surrenders when it has none.

use holdfast_battle::fort::{self, Body, Setup};

use super::{Event, Timer, battle, storming};
use crate::march::Errand;
use crate::prelude::*;
use crate::siege;
use crate::table::{Numbered, of_variant};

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

impl Stronghold {
    fn post(self) -> Post {
        match self {
            Stronghold::Village(village) => Post::Village(village),
            Stronghold::Fort(fort) => Post::Fort(fort),
        }
    }
}

impl From<Stronghold> for Subject {
    fn from(place: Stronghold) -> Subject {
        place.post().subject()
    }
}

impl World {
    pub(super) fn months_starved(&self, place: Stronghold) -> u32 {
        self.hunger.get(place).copied().unwrap_or(0)
    }
}

/// The armies that are cutting a place off, first come first.
pub(super) fn besiegers(world: &World, place: Stronghold) -> Vec<ArmyId> {
    match place {
        Stronghold::Village(village) => world.besiegers(village).collect(),
        Stronghold::Fort(fort) => {
            let here = world.forts.get(fort).map(|fort| &world.provinces[fort.province].armies);
            let is_camped = |id: &ArmyId| {
                let army = &world.armies[*id];
                army.errand == Errand::Invest { fort, storm: false } && !army.is_marching()
            };
            here.into_iter().flatten().copied().filter(is_camped).collect()
        }
    }
}

pub(super) fn besieger(world: &World, place: Stronghold) -> Option<ArmyId> {
    besiegers(world, place).first().copied()
}

/// The Morale of a garrison that has been fed: the mean of its men's, rounded down, at least 1.
fn fed_morale(world: &World, place: Stronghold) -> u32 {
    let (troops, units) = (world.troops_at(place.post()), world.rules.fort.units());
    let total: u64 = troops.bodies().map(|(unit, men)| u64::from(units[unit].morale) * men).sum();
    let drilled = match place {
        Stronghold::Fort(fort) => world.forts[fort].upgrades.morale,
        Stronghold::Village(_) => 0,
    };
    ((total / troops.men().max(1)) as u32).max(1) + drilled
}

pub(super) fn morale(world: &World, place: Stronghold) -> u32 {
    world.rules.fort.starved(fed_morale(world, place), world.months_starved(place))
}

/// Starts the first month of a siege.
pub(crate) fn cut_off(d: &mut Decision, place: Stronghold) {
    d.after(d.rules.time.month, Timer::MonthEnds(place));
}

/// A new garrison has eaten, and any other besieger must begin again.
pub(crate) fn starve_afresh(d: &mut Decision, place: Stronghold) {
    feed(d, place);
    cut_off(d, place);
}

pub(super) fn feed(d: &mut Decision, place: Stronghold) {
    if d.world.months_starved(place) > 0 {
        d.emit(d.world.owner_of(place.into()), Event::Starved { place, months: 0 });
    }
}

/// A garrison that is still cut off is a month hungrier. One that is not has been fed.
pub(super) fn end_month(d: &mut Decision, place: Stronghold) {
    if besieger(d.world, place).is_none() {
        return feed(d, place);
    }
    let months = d.world.months_starved(place).saturating_add(1);
    d.emit(d.world.owner_of(place.into()), Event::Starved { place, months });
    cut_off(d, place);
    if d.rules.fort.starved(fed_morale(d.world, place), months) == 0 {
        d.then(Timer::Surrenders(place));
    }
}

/// A garrison with no Morale gives up to its first besieger. That is logged as a battle of no rounds.
pub(super) fn surrender(d: &mut Decision, place: Stronghold) {
    let Some(army) = besieger(d.world, place) else { return };
    let (lord, holder) = (d.world.armies[army].lord, d.world.owner_of(place.into()));
    match (place, d.world.armies[army].errand) {
        _ if holder.is_none_or(|holder| d.world.check_may_attack(lord, holder, d.now).is_err()) => {
            d.carry_on(army)
        }
        (Stronghold::Village(village), Errand::Siege { goal, .. }) => {
            let garrison = Body {
                men: Some(d.troops(place.post()).men().clamp(1, u32::MAX.into()) as u32),
                strength: Some(Fixed::ZERO),
                toughness: Some(Fixed::ONE),
                morale: Some(fed_morale(d.world, place)),
                ..Body::default()
            };
            let walls = fort::Fort {
                toughness: Some(Fixed::ONE),
                garrison: Some(garrison),
                months_starved: d.world.months_starved(place),
                ..fort::Fort::default()
            };
            let setup =
                Setup { attacker: battle::force(d, army), fort: Some(walls), ..Setup::default() };
            let posts = [Post::Army(army), place.post()];
            let (given_up, _) = battle::fight(d, "surrender", village.into(), posts, setup);
            let changed_hands = siege::carry(d, army, village, goal, given_up);
            if !changed_hands {
                feed(d, place);
            }
        }
        (Stronghold::Fort(fort), _) => storming::storm(d, army, fort),
        (Stronghold::Village(_), _) => {}
    }
}

/// Adds its garrison's Morale and hunger to its own lord's view of a place.
pub(crate) fn describe_hunger(view: &View, place: Stronghold, seen: &mut Value) {
    seen["morale"] = morale(view.world, place).into();
    seen["months_starved"] = view.world.months_starved(place).into();
}
