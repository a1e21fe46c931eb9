//! Reading the world and its clock.

use std::sync::Arc;

use axum::Json;
use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use chrono::{SecondsFormat, Utc};
use holdfast_world::text::Name;
use holdfast_world::{Atlas, Path, Realm, Span, Standing, WorldTime};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::api::Api;
use super::caller::{Caller, Operator};
use super::fault::{Fault, Result};
use super::input::{self, Params, Tail};
use super::past::Vantage;
use crate::shard::Live;

/// Whose a token is.
#[derive(Serialize, ToSchema)]
pub(super) struct Holder {
    /// Null for the operator.
    lord: Option<Name>,
    operator: bool,
}

/// Ask whose token this is
#[utoipa::path(get, path = "/v1/me", responses((status = 200, description = "Its holder", body = Holder)))]
pub(super) async fn me(caller: Caller) -> Json<Holder> {
    Json(Holder { lord: caller.name().cloned(), operator: caller.lord.is_none() })
}

/// The shard's clock.
#[derive(Serialize, ToSchema)]
pub(super) struct Clock {
    /// The last record.
    seq: u64,
    time: WorldTime,
    /// World seconds to a real one, when it is not paused.
    speed: f64,
    paused: bool,
    /// It is playing the time that it missed, and orders wait until it has.
    catching_up: bool,
    /// The server's own time.
    #[schema(format = DateTime)]
    real: String,
}

impl From<Live> for Clock {
    fn from(Live { world, now, speed, paused, catching_up, .. }: Live) -> Clock {
        let real = Utc::now().to_rfc3339_opts(SecondsFormat::Millis, true);
        Clock { seq: world.seq(), time: now, speed, paused, catching_up, real }
    }
}

/// Read the clock
#[utoipa::path(get, path = "/v1/time", responses((status = 200, description = "The clock", body = Clock)))]
pub(super) async fn time(State(api): State<Arc<Api>>, _: Caller) -> Json<Clock> {
    Json(api.shard.live().into())
}

/// How far to step.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Step {
    /// If absent, as far as the next instant at which anything is due.
    #[serde(rename = "for")]
    span: Option<Span>,
}

/// Play world time at once (operator)
///
/// It works whether or not the world is paused.
#[utoipa::path(post, path = "/v1/step", request_body = Step, responses(
    (status = 200, description = "The clock afterwards", body = Clock),
))]
pub(super) async fn step(
    State(api): State<Arc<Api>>,
    Operator(caller): Operator,
    body: Body,
) -> Result<Json<Clock>> {
    let Step { span } = input::typed(&api, &caller, body).await?;
    api.shard.step(span).await?;
    Ok(Json(api.shard.live().into()))
}

/// Read the value at a path
///
/// `/v1/state/` is all that the caller may see. A `*` matches any name.
#[utoipa::path(get, path = "/v1/state/{path}",
    params(("path" = String, Path, description = "Such as `villages/Ashford/stores/wood`"), Vantage),
    responses(
        (status = 200, description = "The bare value", body = Value),
        (status = 404, description = "There is none, or it is hidden from the caller", body = Fault),
    ),
)]
pub(super) async fn state(
    State(api): State<Arc<Api>>,
    caller: Caller,
    Tail(path): Tail,
    Params(vantage): Params<Vantage>,
) -> Result<Response> {
    let path: Path = path.parse()?;
    if caller.lord.is_some() && path.parts().iter().filter(|part| *part == "*").count() > 1 {
        return Err(Fault::invalid("a path may have one * at most"));
    }
    api.read(&caller, move |api, caller| Ok(vantage.open(api, caller)?.get(&path)?)).await
}

/// Read the ruleset in force
#[utoipa::path(get, path = "/v1/rules", params(Vantage), responses(
    (status = 200, description = "The keys of a rules file", body = Object),
))]
pub(super) async fn rules(
    State(api): State<Arc<Api>>,
    caller: Caller,
    Params(vantage): Params<Vantage>,
) -> Result<Response> {
    api.read(&caller, move |api, caller| Ok(vantage.open(api, caller)?.world().rules().to_json()))
        .await
}

/// Read the map
#[utoipa::path(get, path = "/v1/map", responses(
    (status = 200, description = "The map", body = Atlas),
    (status = 304, description = "It is the one that `If-None-Match` names"),
))]
pub(super) async fn map(
    State(api): State<Arc<Api>>,
    caller: Caller,
    headers: HeaderMap,
) -> Result<Response> {
    let drawn = api.aside(&caller, |api, _| Ok(api.map.get_or_init(|| draw_map(api)).clone()));
    let (map, tag) = drawn.await?;
    let known = headers.get(header::IF_NONE_MATCH).and_then(|known| known.to_str().ok());
    let caching = [(header::ETAG, tag.as_str()), (header::CACHE_CONTROL, "private, no-cache")];
    if known.is_some_and(|known| known.contains(&tag)) {
        return Ok((StatusCode::NOT_MODIFIED, caching).into_response());
    }
    Ok((caching, [(header::CONTENT_TYPE, "application/json")], map).into_response())
}

fn draw_map(api: &Api) -> (Bytes, String) {
    let live = api.shard.live();
    let map = serde_json::to_vec(&live.world.view(live.now).atlas()).expect("a map is plain data");
    let tag = format!("\"{}\"", &blake3::hash(&map).to_hex()[..32]);
    (map.into(), tag)
}

/// Read what stands and moves on the map
#[utoipa::path(get, path = "/v1/realm", params(Vantage), responses(
    (status = 200, description = "What the caller sees of it", body = Realm),
))]
pub(super) async fn realm(
    State(api): State<Arc<Api>>,
    caller: Caller,
    Params(vantage): Params<Vantage>,
) -> Result<Response> {
    api.read(&caller, move |api, caller| Ok(vantage.open(api, caller)?.view().realm())).await
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Places {
    /// How many lords: 100 if absent, and 10,000 at most.
    limit: Option<usize>,
    /// How many to pass over.
    offset: Option<usize>,
    /// A past moment (operator).
    at: Option<String>,
    /// The lord whose view the operator wants.
    #[serde(rename = "as")]
    lord: Option<String>,
}

/// Part of the standings.
#[derive(Serialize, ToSchema)]
pub(super) struct Standings {
    time: WorldTime,
    /// How many lords there are in all.
    total: usize,
    lords: Vec<Standing>,
}

/// Read the standings
#[utoipa::path(get, path = "/v1/standings", params(Places), responses(
    (status = 200, description = "Lords by Renown", body = Standings),
))]
pub(super) async fn standings(
    State(api): State<Arc<Api>>,
    caller: Caller,
    Params(query): Params<Places>,
) -> Result<Response> {
    let Places { limit, offset, at, lord } = query;
    let limit = input::limit(limit, 100, 10_000)?;
    api.read(&caller, move |api, caller| {
        let scene = Vantage { at, lord }.open(api, caller)?;
        let all = scene.view().standings();
        let total = all.len();
        let lords = all.into_iter().skip(offset.unwrap_or(0)).take(limit).collect();
        Ok(Standings { time: scene.point().time, total, lords })
    })
    .await
}
