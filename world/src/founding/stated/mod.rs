//! A world that a scenario lists.

mod armies;
mod bots;
mod economy;
mod forts;
mod lords;
mod provinces;
mod sites;
pub(super) mod state;
mod troops;
mod villages;

use std::collections::BTreeSet;

use utoipa::openapi::{ArrayBuilder, ObjectBuilder, Type};

use self::armies::StatedArmy;
use self::forts::StatedFort;
use self::lords::StatedLord;
use self::provinces::StatedProvince;
use self::sites::StatedSite;
use self::villages::StatedVillage;
use super::{Draft, set_forces_going};
use crate::model::founding::{Chart, Event};
use crate::model::{Audience, Force};
use crate::prelude::*;
use crate::rules::{Decision, derived};
use crate::text::Listed;

/// The keys of a scenario that describe its world.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stated {
    /// The world time at which it begins.
    #[serde(default)]
    pub start: WorldTime,
    #[schema(schema_with = forces)]
    pub forces: Option<BTreeSet<Force>>,
    /// How many bots are seated as newcomers, once all else is in place.
    pub bots: Option<u32>,
    /// The map, a province to each name.
    #[serde(default)]
    #[schema(value_type = BTreeMap<String, StatedProvince>)]
    pub provinces: Listed<StatedProvince>,
    #[serde(default)]
    #[schema(value_type = BTreeMap<String, StatedLord>)]
    pub lords: Listed<StatedLord>,
    #[serde(default)]
    #[schema(value_type = BTreeMap<String, StatedVillage>)]
    pub villages: Listed<StatedVillage>,
    #[serde(default)]
    #[schema(value_type = BTreeMap<String, StatedSite>)]
    pub sites: Listed<StatedSite>,
    #[serde(default)]
    #[schema(value_type = BTreeMap<String, StatedFort>)]
    pub forts: Listed<StatedFort>,
    #[serde(default)]
    #[schema(value_type = BTreeMap<String, StatedArmy>)]
    pub armies: Listed<StatedArmy>,
    /// Anything else, as the state holds it.
    #[schema(value_type = Option<Object>)]
    pub state: Option<Value>,
}

fn forces() -> ArrayBuilder {
    let names = Force::ALL.map(|force| json!(force));
    let force = ObjectBuilder::new().schema_type(Type::String).enum_values(Some(names));
    let description =
        "What goes on by itself. If absent nothing does, or all where `bots` is given.";
    ArrayBuilder::new().items(force).description(Some(description))
}

type Stage = fn(&mut Decision, &Stated) -> Result<(), Invalid>;

/// In this order, each stage can name what the earlier ones placed.
const STAGES: &[Stage] = &[
    chart,
    lords::place_stated,
    provinces::place_stated,
    villages::place_stated,
    economy::place_stated,
    sites::place_stated,
    forts::place_stated,
    lords::place_houses,
    sites::place_holders,
    troops::place_prisoners,
    armies::place_stated,
    armies::send_stated,
];

pub(super) fn found(draft: &mut Draft, stated: &Stated) -> Result<(), Invalid> {
    draft.world.time = stated.start;
    STAGES.iter().try_for_each(|stage| draft.stage(|d| stage(d, stated)))?;
    draft.stage(set_forces_going)?;
    let restated = stated.state.iter().try_for_each(|changes| state::restate(draft, changes));
    restated.map_err(|invalid| invalid.under("state"))?;
    stated.bots.map_or(Ok(()), |count| bots::seat(draft, count))?;
    draft.stage(|d| {
        derived::watch_armies(d);
        Ok(())
    })
}

fn chart(d: &mut Decision, stated: &Stated) -> Result<(), Invalid> {
    let chart =
        Chart((provinces::stated_map(&stated.provinces)?, provinces::stated_seats(stated)?));
    let mut forces = stated.forces.clone().unwrap_or_default();
    if stated.bots.is_some() {
        forces.extend(if stated.forces.is_some() { &[Force::Bots][..] } else { &Force::ALL });
    }
    d.emit(Audience::Everyone, Event::Charted { chart, forces });
    Ok(())
}
