//! A village's buildings: what they make and store, and how they are razed.

mod orders;
mod rules;

use std::sync::LazyLock;

pub(crate) use self::orders::{Build, Demolish};
pub(crate) use self::rules::{BuildingKinds, VillageRules};
use super::works::Queue;
use crate::battles::Battle;
use crate::prelude::*;

static NONE: LazyLock<Counts> = LazyLock::new(Counts::default);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Buildings {
    working: Counts,
    /// Each with the time at which it works again.
    damaged: Vec<(Key, WorldTime)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Built {
        village: VillageId,
        buildings: Counts,
    },
    Demolished {
        village: VillageId,
        building: Key,
    },
    Razed {
        village: VillageId,
        destroyed: Counts,
        damaged: Vec<(Key, WorldTime)>,
    },
    /// All the damaged buildings that were due by now.
    Restored {
        village: VillageId,
        buildings: Counts,
    },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        let (Event::Built { village, .. }
        | Event::Demolished { village, .. }
        | Event::Razed { village, .. }
        | Event::Restored { village, .. }) = self;
        let held = world.buildings.or_default(*village);
        match self {
            Event::Built { buildings, .. } => held.working.add_all(buildings),
            Event::Demolished { building, .. } => {
                held.working = held.working.less(&Counts::one(building.clone(), 1));
            }
            Event::Razed { destroyed, damaged, .. } => {
                held.working = held.working.less(destroyed).less(&kinds(damaged));
                held.damaged.extend_from_slice(damaged);
            }
            Event::Restored { buildings, .. } => {
                held.damaged.retain(|(_, until)| *until > world.time);
                held.working.add_all(buildings);
            }
        }
    }

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Event::Built { village, buildings } => {
                format!("{} has built {buildings}", cast.name(village))
            }
            Event::Demolished { village, building } => {
                format!("{} pulls down a {building}", cast.name(village))
            }
            Event::Razed { village, destroyed, damaged } => {
                let (name, damaged) = (cast.name(village), kinds(damaged));
                format!("{name} has {destroyed} razed and {damaged} damaged")
            }
            Event::Restored { village, buildings } => {
                format!("{} has {buildings} back at work", cast.name(village))
            }
        })
    }
}

fn kinds<'a>(damaged: impl IntoIterator<Item = &'a (Key, WorldTime)>) -> Counts {
    damaged.into_iter().map(|(kind, _)| (kind.clone(), 1)).collect()
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    Restored(VillageId),
}

impl Timer {
    pub fn fire(&self, d: &mut Decision) {
        let Timer::Restored(village) = *self;
        let (lord, now) = (d.world.villages[village].lord, d.now);
        let damaged = d.world.damaged_buildings(village);
        let buildings = kinds(damaged.iter().filter(|(_, until)| *until <= now));
        d.emit(lord, Event::Restored { village, buildings });
        await_restoring(d, village, damaged.iter().filter(|(_, until)| *until > now));
        d.review_accounts(lord);
    }

    pub fn tell(&self, cast: &Cast) -> String {
        let Timer::Restored(village) = self;
        format!("{} makes good some damage", cast.name(village))
    }
}

fn await_restoring<'a>(
    d: &mut Decision,
    village: VillageId,
    damaged: impl Iterator<Item = &'a (Key, WorldTime)>,
) {
    if let Some(soonest) = damaged.map(|(_, until)| *until).min() {
        d.after(soonest.since(d.now), Timer::Restored(village));
    }
}

impl World {
    pub(crate) fn working(&self, village: VillageId) -> &Counts {
        self.buildings.get(village).map_or(&NONE, |held| &held.working)
    }

    pub(crate) fn damaged_buildings(&self, village: VillageId) -> &[(Key, WorldTime)] {
        self.buildings.get(village).map_or(&[], |held| &held.damaged)
    }

    /// All that takes up a plot: working, damaged or still to be built.
    pub(crate) fn planned_buildings(&self, village: VillageId, now: WorldTime) -> Counts {
        let mut planned = self.to_come(village, Queue::Building, now);
        planned.add_all(self.working(village));
        planned.add_all(&kinds(self.damaged_buildings(village)));
        planned
    }
}

pub(crate) fn free_plots(rules: &Ruleset, planned: &Counts) -> u64 {
    let on_plots = planned.iter().filter(|(kind, _)| rules.buildings[*kind].build.is_some());
    rules.village.plots.saturating_sub(on_plots.map(|(_, count)| count).sum())
}

/// Gives a village, even one that this decision founds, buildings that work from now on.
pub(crate) fn erect(d: &mut Decision, village: VillageId, lord: LordId, buildings: &Counts) {
    if !buildings.is_empty() {
        d.book(Event::Built { village, buildings: buildings.clone() });
    }
    if !buildings.is_empty() || d.has(Force::Production) || d.has(Force::Upkeep) {
        d.review_accounts(lord);
    }
}

pub(super) fn finish(d: &mut Decision, village: VillageId, buildings: Counts) {
    let lord = d.world.villages[village].lord;
    d.emit(lord, Event::Built { village, buildings });
    d.review_accounts(lord);
}

/// Destroys and damages working buildings, picked at random, and notes them in `battle`.
pub(crate) fn raze(
    d: &mut Decision,
    village: VillageId,
    [destroy, damage]: [u32; 2],
    battle: &mut Battle,
) {
    let (world, rules) = (d.world, &d.rules.village);
    let mut standing = Vec::new();
    for (kind, count) in world.working(village).iter() {
        let Some(price) = &d.rules.buildings[kind].build else { continue };
        let out = Span::from_millis(rules.damaged_share.floor_of(price.time.millis()));
        let until = d.now + out.max(rules.damaged_least);
        standing.extend((0..count).map(|_| (kind.clone(), until)));
    }
    if standing.is_empty() || destroy + damage == 0 {
        return;
    }
    d.dice("razing", &[&world.villages[village].name]).shuffle(&mut standing);
    standing.truncate((destroy + damage) as usize);
    let damaged = standing.split_off(standing.len().min(destroy as usize));
    let names = |hit: &[(Key, WorldTime)]| hit.iter().map(|(kind, _)| kind.clone()).collect();
    (battle.razed, battle.damaged) = (names(&standing), names(&damaged));
    put_out(d, village, kinds(&standing), damaged);
}

/// Takes working buildings away: some for good, and some each until its own time.
pub(super) fn put_out(
    d: &mut Decision,
    village: VillageId,
    destroyed: Counts,
    damaged: Vec<(Key, WorldTime)>,
) {
    let lord = d.world.villages[village].lord;
    await_restoring(d, village, d.world.damaged_buildings(village).iter().chain(&damaged));
    d.emit(lord, Event::Razed { village, destroyed, damaged });
    d.review_accounts(lord);
}

/// Every damaged building will be restored on time.
pub(super) fn check(world: &World) -> Result<(), String> {
    for (village, held) in world.buildings.iter() {
        for kind in held.working.keys().chain(held.damaged.iter().map(|(kind, _)| kind)) {
            world.rules.buildings.named("building", kind).map_err(|fault| fault.to_string())?;
        }
        let soonest = held.damaged.iter().map(|(_, until)| *until).min();
        if soonest != world.timers.due(Timer::Restored(village)) {
            let name = &world.villages[village].name;
            return Err(format!("{name}'s damaged buildings and their timer disagree"));
        }
    }
    Ok(())
}
