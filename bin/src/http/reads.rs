//! Reading the world and its clock.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use chrono::{SecondsFormat, Utc};
use holdfast_world::text::Name;
use holdfast_world::{Path, Ruleset, Span, Subject, WorldTime};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::api::Api;
use super::caller::{Caller, Operator};
use super::encoding::{MAY_BE_KEPT, Piece};
use super::fault::{Fault, Result};
use super::input::{self, Params, Tail};
use super::past::Vantage;
use super::reading::Lane;
use crate::shard::Live;

/// Whose a token is.
#[derive(Serialize, ToSchema)]
pub(super) struct Holder {
    /// Null for the operator.
    #[schema(required)]
    lord: Option<Name>,
    operator: bool,
    /// Only for a banned lord, who may read but give no orders.
    #[serde(skip_serializing_if = "Option::is_none")]
    banned: Option<Ban>,
}

#[derive(Serialize, ToSchema)]
struct Ban {
    /// What each of their orders is told, with the operator's reason.
    message: String,
}

/// Ask whose token this is
#[utoipa::path(get, path = "/v1/me", responses((status = 200, description = "Its holder", body = Holder)))]
pub(super) async fn me(State(api): State<Arc<Api>>, caller: Caller) -> Json<Holder> {
    let refusal = caller.lord.and_then(|lord| api.shard.peek(|world| world.ban_refusal(lord)));
    let banned = refusal.map(|refusal| Ban { message: refusal.message().into() });
    Json(Holder { lord: caller.name().cloned(), operator: caller.lord.is_none(), banned })
}

/// The shard's clock.
#[derive(Serialize, ToSchema)]
pub(super) struct Clock {
    /// The last record.
    seq: u64,
    time: WorldTime,
    /// World seconds to a real one, when it is not paused.
    speed: f64,
    /// The clock stands still, by the operator's order or because the season is over.
    paused: bool,
    season_over: bool,
    /// It is playing the time that it missed, and orders wait until it has.
    catching_up: bool,
    /// The server's own time.
    #[schema(format = DateTime)]
    real: String,
}

impl From<Live> for Clock {
    fn from(Live { world, now, speed, paused, catching_up, .. }: Live) -> Clock {
        let real = Utc::now().to_rfc3339_opts(SecondsFormat::Millis, true);
        let season_over = world.is_over();
        let paused = paused || season_over;
        Clock { seq: world.seq(), time: now, speed, paused, season_over, catching_up, real }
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
        (status = 200, description = "The bare value, which may be any JSON", body = Value),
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
    let is_wide = match path.parts() {
        [] => true,
        [top] => top == "*" || Subject::is_collection(top) || Name::same(top, "standings"),
        [top, name, ..] => top == "*" || name == "*",
    };
    let lane = if is_wide { Lane::Long } else { Lane::Quick };
    api.read_pieces(&caller, lane, move |api, caller| {
        let scene = vantage.open(api, caller)?;
        let piece = match scene.view().listing(&path) {
            Some(listing) => Piece::json(&listing)?,
            None => Piece::json(&scene.get(&path)?)?,
        };
        Ok(vec![piece])
    })
    .await
}

/// Read the ruleset in force
#[utoipa::path(get, path = "/v1/rules", params(Vantage), responses(
    (status = 200, description = "The keys of a rules file", body = Ruleset),
))]
pub(super) async fn rules(
    State(api): State<Arc<Api>>,
    caller: Caller,
    Params(vantage): Params<Vantage>,
) -> Result<Response> {
    let rules = api.read_pieces(&caller, Lane::Quick, move |api, caller| {
        Ok(vec![api.shared.rules(vantage.open(api, caller)?.world().rules())?])
    });
    Ok((MAY_BE_KEPT, rules.await?).into_response())
}
