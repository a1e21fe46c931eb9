//! Battles that have been fought, and the odds of one that has not.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::State;
use axum::response::Response;
use holdfast_world::Refusal;
use holdfast_world::text::{self, quoted};
use serde_json::Value;

use super::api::Api;
use super::caller::Caller;
use super::fault::{Fault, Result};
use super::feed::{Page, Paging};
use super::input::{self, Params, Tail};
use super::past::{self, Scene, Vantage};

/// Read battle reports
///
/// A lord's latest, or for the operator any. `/v1/state/battles/N` is one of them.
#[utoipa::path(get, path = "/v1/reports", params(Paging), responses(
    (status = 200, description = "Newest first", body = Vec<Object>),
))]
pub(super) async fn reports(
    State(api): State<Arc<Api>>,
    caller: Caller,
    Params(paging): Params<Paging>,
) -> Result<Response> {
    api.read(&caller, |api, caller| {
        let Page { scene, limit, last } = paging.open(api, caller)?;
        let numbers = match scene.viewer {
            Some(lord) => scene.world.reports_of(lord),
            None => (1..=last.min(scene.world.battle_count())).rev().take(limit).collect(),
        };
        let wanted = numbers.into_iter().filter(|number| *number <= last).take(limit);
        wanted.map(|number| Ok(past::battle(api, number)?.report())).collect::<Result<Vec<_>>>()
    })
    .await
}

/// Read a battle's replay
///
/// A lord gets only those of their own battles, without the seed or a rival's unsprung traps.
#[utoipa::path(get, path = "/v1/battles/{number}/replay",
    params(("number" = u64, Path, description = "From 1"), Vantage),
    responses((status = 200, description = "All that happened, in the form of its `engine`", body = Object)),
)]
pub(super) async fn replay(
    State(api): State<Arc<Api>>,
    caller: Caller,
    Tail(number): Tail,
    Params(vantage): Params<Vantage>,
) -> Result<Response> {
    api.read(&caller, move |api, caller| {
        let Scene { world, viewer, .. } = Scene::open(api, caller, &vantage)?;
        let unseen =
            || Fault::not_found(format!("there is no battle {} for you to see", quoted(&number)));
        let number = number.parse().ok().filter(|n| (1..=world.battle_count()).contains(n));
        let battle = past::battle(api, number.ok_or_else(unseen)?)?;
        if viewer.is_some_and(|lord| !battle.involves(lord)) {
            return Err(unseen());
        }
        let mut replay = past::replay(api, &battle)?;
        if let Some(lord) = viewer {
            battle.redact(&mut replay, lord);
        }
        Ok(replay)
    })
    .await
}
