//! A world that a scenario lists. Each subject reads and places its own part.

use std::collections::BTreeSet;

use super::{Chart, Draft, Event};
use crate::prelude::*;
use crate::text::Listed;
use crate::{lords, provinces, sites, villages};

/// The keys of a scenario that describe its world.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Stated {
    pub start: WorldTime,
    pub forces: BTreeSet<Force>,
    pub provinces: Listed<provinces::StatedProvince>,
    pub lords: Listed<lords::StatedLord>,
    pub villages: Listed<villages::StatedVillage>,
    pub sites: Listed<sites::StatedSite>,
    pub forts: Listed<crate::forts::StatedFort>,
    pub armies: Listed<crate::march::StatedArmy>,
    /// Anything else, as the state holds it.
    pub state: Option<Value>,
}

type Stage = fn(&mut Decision, &Stated) -> Result<(), Invalid>;

/// In this order, each stage can name what the earlier ones placed.
const STAGES: &[Stage] = &[
    chart,
    lords::place_stated,
    provinces::place_stated,
    villages::place_stated,
    crate::economy::place_stated,
    sites::place_stated,
    crate::forts::place_stated,
    crate::houses::place_stated,
    crate::matches::place_stated,
    crate::war::place_prisoners,
    crate::march::place_stated,
    crate::march::send_stated,
];

pub(super) fn found(draft: &mut Draft, stated: &Stated) -> Result<(), Invalid> {
    draft.world.time = stated.start;
    STAGES.iter().try_for_each(|stage| draft.stage(|d| stage(d, stated)))?;
    draft.stage(super::set_forces_going)?;
    let restated =
        stated.state.iter().try_for_each(|changes| super::state::restate(draft, changes));
    restated.map_err(|invalid| invalid.under("state"))
}

fn chart(d: &mut Decision, stated: &Stated) -> Result<(), Invalid> {
    let chart = Chart((provinces::stated_map(&stated.provinces)?, Vec::new()));
    d.emit(Audience::Everyone, Event::Charted { chart, forces: stated.forces.clone() });
    Ok(())
}
