//! What scouts saw, kept as reports.

use std::collections::VecDeque;

use holdfast_battle::castle::{self, Placement};

use crate::model::World;
use crate::model::march::Target;
use crate::prelude::*;

/// One lord's reports, newest first.
pub(crate) type Reports = VecDeque<Report>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    /// It replaces any older report on that place. The lord then has at most `kept`.
    Reported { lord: LordId, report: Box<Report>, kept: u32 },
    /// A village's own scouts notice the visitors.
    Noticed { village: VillageId, spy: LordId },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Report {
    pub target: Target,
    pub name: Name,
    pub time: WorldTime,
    pub troops: Counts,
    /// A village's stores, without its lord's gold, or a site's hoard.
    pub stores: Counts,
    pub size: u32,
    /// What stands, other than traps.
    pub pieces: Vec<Placement>,
    /// The garrison as it would stand in a battle.
    pub groups: Vec<castle::Troops>,
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        let Event::Reported { lord, report, kept } = self else { return };
        let reports = world.scouted.or_default(*lord);
        reports.retain(|older| older.name != report.name);
        reports.push_front((**report).clone());
        reports.truncate(*kept as usize);
    }
}

impl World {
    /// The latest report that `lord` has on a place.
    pub(crate) fn scout_report(&self, lord: LordId, target: Target) -> Option<&Report> {
        self.scouted.get(lord)?.iter().find(|report| report.target == target)
    }
}
