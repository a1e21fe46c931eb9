//! Battles that have been fought.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use holdfast_world::BattleReport;
use holdfast_world::text::quoted;
use serde::Serialize;
use utoipa::ToSchema;

use super::api::Api;
use super::caller::Caller;
use super::fault::{Fault, Result};
use super::feed::{MOST_READ, Page, Paging};
use super::input::{Params, Tail};
use super::past::Vantage;
use crate::history::{LabelledReplay, List};

/// A page of battle reports.
#[derive(Serialize, ToSchema)]
pub(super) struct Reports {
    /// Newest first.
    reports: Vec<BattleReport>,
    /// The `before` of the next page, or null if this is the last.
    #[schema(required)]
    before: Option<u64>,
}

/// Read battle reports
///
/// A lord's own, or for the operator any. `/v1/state/battles/N` is one of them.
#[utoipa::path(get, path = "/v1/reports", params(Paging), responses(
    (status = 200, description = "Those that the caller may see", body = Reports),
))]
pub(super) async fn reports(
    State(api): State<Arc<Api>>,
    caller: Caller,
    Params(paging): Params<Paging>,
) -> Result<Response> {
    paging.answer(&api, &caller, List::Battles, |_, page| gather(page)).await
}

fn gather(Page { scene, limit, first, last, sieve }: Page) -> Result<Reports> {
    let (history, viewer) = (scene.history(), scene.viewer());
    let (last, mut reports) = (last.min(scene.world().battle_count()), Vec::new());
    let Some((newest, _)) = history.battle_with_record(last)? else {
        return Ok(Reports { reports, before: None });
    };
    let mut battles_read = 0;
    for record in sieve.battle_records(history, viewer, newest.seq()) {
        let record = record?;
        for battle in Vec::from_iter(record.battles()).into_iter().rev() {
            let number = battle.number();
            if number < first {
                return Ok(Reports { reports, before: None });
            } else if number > last || viewer.is_some_and(|lord| !battle.involves(lord)) {
                continue;
            }
            let report = || record.reported(number).map(|it| it.report(viewer));
            let is_wanted = sieve.concerns(&record) && sieve.has_fought(battle);
            let report = is_wanted.then(report).flatten().filter(|it| sieve.passes_report(it));
            if battles_read == MOST_READ || reports.len() == limit && report.is_some() {
                return Ok(Reports { reports, before: Some(number + 1) });
            }
            reports.extend(report);
            battles_read += 1;
        }
    }
    Ok(Reports { reports, before: None })
}

/// Read a battle's replay
///
/// A lord gets only those of their own battles, without the seed or a rival's unsprung traps.
#[utoipa::path(get, path = "/v1/battles/{number}/replay",
    params(("number" = u64, Path, description = "From 1"), Vantage),
    responses((status = 200, description = "All that happened, in the form of its `engine`", body = LabelledReplay)),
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
        Ok(history.refight(battle.number())?.labelled(viewer)?)
    })
    .await
}
