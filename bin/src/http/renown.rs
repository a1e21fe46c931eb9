//! Renown over time.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use holdfast_world::text::Name;
use holdfast_world::{LordId, RealmIndex, World, WorldTime};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::api::Api;
use super::caller::Caller;
use super::fault::{Fault, Result};
use super::input::Params;
use super::past::Vantage;
use super::samples;

/// How many lords a chart has unless they are named, and at most.
const LEADERS: usize = 8;
const MOST_LORDS: usize = 50;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Charted {
    /// Up to 50 names, with `/` between them; the first 8 in the standings if absent.
    lords: Option<String>,
    /// A past moment at which the chart is to end (operator).
    at: Option<String>,
}

/// Renown from the founding until now, or until `at`.
#[derive(Serialize, ToSchema)]
pub(super) struct Chart {
    times: Vec<WorldTime>,
    lords: Vec<Series>,
    /// False while the past is still being sampled, as after `simulate`. Some times are then missing.
    complete: bool,
}

#[derive(Serialize, ToSchema)]
struct Series {
    #[schema(required)]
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
    let asked_at = api.shard.live().now;
    let taken = api.renown.before(asked_at).await;
    api.read(&caller, move |api, caller| {
        let (world, end, index) = if query.at.is_some() {
            let scene = Vantage { at: query.at, lord: None }.open(api, caller)?;
            let (world, time) = (scene.world(), scene.point().time);
            (world.clone(), time, Arc::new(RealmIndex::new(world, time)))
        } else {
            let (live, index) = api.shared.index(&api.shard);
            (live.world, live.now, index)
        };
        let times = samples::times(asked_at).filter(|at| *at < end);
        let samples: Vec<_> = times.map(|at| Some((at, taken.get(&at)?))).collect();
        let series = |lord: LordId| {
            let (place, now) = index.seniority_and_renown(lord);
            let past = samples.iter().flatten().map(|(_, sample)| sample.get(place).copied());
            Series { name: world.name_of(lord).cloned(), renown: past.chain([Some(now)]).collect() }
        };
        let lords = chosen(&world, &index, query.lords.as_deref())?;
        Ok(Chart {
            times: samples.iter().flatten().map(|(time, _)| *time).chain([end]).collect(),
            lords: lords.into_iter().map(series).collect(),
            complete: samples.iter().all(Option::is_some),
        })
    })
    .await
}

fn chosen(world: &World, index: &RealmIndex, asked: Option<&str>) -> Result<Vec<LordId>> {
    let named = |name: &str| world.lord_named(name).map_err(Fault::not_found);
    match asked.map(|asked| asked.split('/').filter(|name| !name.is_empty())) {
        Some(names) if names.clone().count() > MOST_LORDS => {
            Err(Fault::invalid(format!("lords: give {MOST_LORDS} at most")))
        }
        Some(names) => names.map(named).collect(),
        None => index.standings(0, LEADERS).iter().map(|leader| named(&leader.name)).collect(),
    }
}
