//! Battles that have been fought.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use holdfast_world::Path;
use holdfast_world::text::quoted;

use super::api::Api;
use super::caller::Caller;
use super::fault::{Fault, Result};
use super::feed::{Page, Paging};
use super::input::{Params, Tail};
use super::past::Vantage;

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
        let numbers = match scene.viewer() {
            Some(lord) => scene.world().reports_of(lord),
            None => (1..=last.min(scene.world().battle_count())).rev().take(limit).collect(),
        };
        let wanted = numbers.into_iter().filter(|number| *number <= last).take(limit);
        let report =
            |number: u64| Ok(scene.get(&Path::from_iter(["battles", &number.to_string()]))?);
        wanted.map(report).collect::<Result<Vec<_>>>()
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
        let mut replay = serde_json::from_str(&history.replay_json(battle.number())?)?;
        if let Some(lord) = viewer {
            battle.redact(&mut replay, lord);
        }
        Ok(replay)
    })
    .await
}
