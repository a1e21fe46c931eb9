//! Battles that have been fought.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use holdfast_world::Path;
use holdfast_world::text::quoted;
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::api::Api;
use super::caller::Caller;
use super::fault::{Fault, Result};
use super::feed::{Page, Paging};
use super::input::{Params, Tail};
use super::past::Vantage;
use crate::history;

/// A page of battle reports.
#[derive(Serialize, ToSchema)]
pub(super) struct Reports {
    /// Newest first.
    #[schema(value_type = Vec<Object>)]
    reports: Vec<Value>,
    /// The `before` of the next page, or null if this is the last.
    before: Option<u64>,
}

/// Read battle reports
///
/// A lord's latest, or for the operator any. `/v1/state/battles/N` is one of them.
#[utoipa::path(get, path = "/v1/reports", params(Paging), responses(
    (status = 200, description = "Those that the caller may see", body = Reports),
))]
pub(super) async fn reports(
    State(api): State<Arc<Api>>,
    caller: Caller,
    Params(paging): Params<Paging>,
) -> Result<Response> {
    api.read(&caller, |api, caller| {
        let Page { scene, limit, first, last } = paging.open(api, caller)?;
        let numbers = match scene.viewer() {
            Some(lord) => scene.world().reports_of(lord),
            None => (1..=last.min(scene.world().battle_count())).rev().take(limit + 1).collect(),
        };
        let mut wanted = numbers.into_iter().filter(|number| (first..=last).contains(number));
        let report = |number: u64| scene.get(&Path::from_iter(["battles", &number.to_string()]));
        let reports = wanted.by_ref().take(limit).map(report).collect::<history::Result<_>>()?;
        Ok(Reports { reports, before: wanted.next().map(|next| next + 1) })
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
    api.read_long(&caller, move |api, caller| {
        let scene = vantage.open(api, caller)?;
        let (history, viewer) = (scene.history(), scene.viewer());
        let fought = number.parse().ok().filter(|n| (1..=scene.world().battle_count()).contains(n));
        let battle = fought.map_or(Ok(None), |number| history.battle(number))?;
        let Some(battle) = battle.filter(|battle| viewer.is_none_or(|lord| battle.involves(lord)))
        else {
            return Err(Fault::not_found(format!(
                "there is no battle {} for you to see",
                quoted(&number)
            )));
        };
        Ok(match viewer {
            Some(_) => history.refight(battle.number())?.replay_json_for(viewer)?,
            None => serde_json::from_str(&history.replay_json(battle.number())?)?,
        })
    })
    .await
}
