//! Where men would stand in a castle battle.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::response::Response;
use holdfast_world::{Parade, Positions};

use super::api::Api;
use super::caller::Caller;
use super::fault::{Fault, Result};
use super::input::{self, Params};
use super::past::Vantage;

/// See where men would start a castle battle
///
/// A garrison, a scouted one or a besieging army, drawn up by the engine among the pieces that
/// stand. Nothing is changed.
#[utoipa::path(post, path = "/v1/positions", params(Vantage), request_body = Parade, responses(
    (status = 200, description = "Their positions", body = Positions),
    (status = 422, description = "Refused, such as `not_scouted`", body = Fault),
))]
pub(super) async fn positions(
    State(api): State<Arc<Api>>,
    caller: Caller,
    Params(vantage): Params<Vantage>,
    body: Body,
) -> Result<Response> {
    let parade: Parade = input::typed(&api, &caller, body).await?;
    api.read(&caller, move |api, caller| {
        let scene = vantage.open(api, caller)?;
        scene.world().positions(scene.point().time, scene.viewer(), parade).map_err(Fault::refused)
    })
    .await
}
