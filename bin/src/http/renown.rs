//! Renown over time.
//!
//! It is sampled at whole multiples of a step that doubles as the world ages, so nearly every
//! sample of one request serves the next.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use holdfast_world::text::Name;
use holdfast_world::{LordId, Span, World, WorldTime};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::api::{Api, locked};
use super::caller::Caller;
use super::fault::{Fault, Result};
use super::input::Params;
use crate::folder::Archive;

/// A chart has from half this many steps to this many.
const STEPS: u64 = 64;
/// How many lords a chart has unless they are named, and at most.
const LEADERS: usize = 8;
const MOST_LORDS: usize = 50;

/// Each lord's Renown, by id.
type Sample = Vec<(LordId, u64)>;

/// The samples of the latest chart.
#[derive(Default)]
pub(super) struct Samples(BTreeMap<WorldTime, Sample>);

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Charted {
    /// Up to 50 names, with `/` between them; the first 8 in the standings if absent.
    lords: Option<String>,
}

/// Renown from the founding until now.
#[derive(Serialize, ToSchema)]
pub(super) struct Chart {
    times: Vec<WorldTime>,
    lords: Vec<Series>,
}

#[derive(Serialize, ToSchema)]
struct Series {
    name: Option<Name>,
    /// At each of the times; null before they joined.
    renown: Vec<Option<u64>>,
}

/// Chart Renown over time
#[utoipa::path(get, path = "/v1/renown", params(Charted), responses(
    (status = 200, description = "The chart", body = Chart),
))]
pub(super) async fn renown(
    State(api): State<Arc<Api>>,
    caller: Caller,
    Params(query): Params<Charted>,
) -> Result<Response> {
    api.read(&caller, move |api, _| {
        let mut samples = locked(&api.renown);
        let live = api.shard.live();
        let lords = chosen(&live.world, query.lords.as_deref())?;
        samples.update(&api.archive(live.world.seq())?, live.now)?;
        let latest: Sample = live.world.renown().collect();
        let series = |lord: LordId| {
            let at =
                |sample: &Sample| Some(sample[sample.binary_search_by_key(&lord, |s| s.0).ok()?].1);
            let renown = samples.0.values().chain([&latest]).map(at).collect();
            Series { name: live.world.name_of(lord).cloned(), renown }
        };
        let times = samples.0.keys().copied().chain([live.now]).collect();
        Ok(Chart { times, lords: lords.into_iter().map(series).collect() })
    })
    .await
}

fn chosen(world: &World, asked: Option<&str>) -> Result<Vec<LordId>> {
    let named = |name: &str| world.lord_named(name).map_err(Fault::not_found);
    match asked.map(|asked| asked.split('/').filter(|name| !name.is_empty())) {
        Some(names) if names.clone().count() > MOST_LORDS => {
            Err(Fault::invalid(format!("lords: give {MOST_LORDS} at most")))
        }
        Some(names) => names.map(named).collect(),
        None => world
            .view(world.time())
            .standings()
            .iter()
            .take(LEADERS)
            .map(|s| named(&s.name))
            .collect(),
    }
}

impl Samples {
    /// Holds a sample for each step before `now`. At `now` itself, more may yet happen.
    fn update(&mut self, archive: &Archive, now: WorldTime) -> Result<()> {
        let minute = Span::MINUTE.millis();
        let step = now.millis().div_ceil(STEPS * minute).next_power_of_two() * minute;
        self.0.retain(|time, _| time.millis() % step == 0);
        let times = (0..now.millis().div_ceil(step)).map(|n| WorldTime::from_millis(n * step));
        let (snapshots, mut world) = (archive.snapshots()?, World::default());
        for time in times {
            if self.0.contains_key(&time) {
                continue;
            }
            let seq = archive.seq_at(time)?;
            if snapshots.iter().any(|snapshot| (world.seq() + 1..=seq).contains(snapshot)) {
                world = archive.nearest_snapshot(seq)?;
            }
            for record in archive.records(world.seq() + 1..=seq)? {
                world.apply(&record?);
            }
            self.0.insert(time, world.renown().collect());
        }
        Ok(())
    }
}
