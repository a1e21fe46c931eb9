//! A village's buildings.

use std::sync::LazyLock;

use super::job::Queue;
use crate::model::World;
use crate::prelude::*;
use crate::ruleset::Ruleset;

static NONE: LazyLock<Counts> = LazyLock::new(Counts::default);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Buildings {
    pub working: Counts,
    /// Each with the time at which it works again.
    pub damaged: Vec<(Key, WorldTime)>,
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

pub(crate) fn kinds<'a>(damaged: impl IntoIterator<Item = &'a (Key, WorldTime)>) -> Counts {
    damaged.into_iter().map(|(kind, _)| (kind.clone(), 1)).collect()
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    Restored(VillageId),
}

pub(crate) fn free_plots(rules: &Ruleset, planned: &Counts) -> u64 {
    let on_plots = planned.iter().filter(|(kind, _)| rules.buildings[*kind].build.is_some());
    rules.village.plots.saturating_sub(on_plots.map(|(_, count)| count).sum())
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

impl World {
    /// The first of `needs` that a village has not got.
    pub(crate) fn unmet<'a>(&self, village: VillageId, needs: &'a [Key]) -> Option<&'a Key> {
        let lord = self.villages[village].lord;
        let is_met = |need| self.working(village).get(need) > 0 || self.knows(lord, need);
        needs.iter().find(|need| !is_met(need))
    }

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
}
