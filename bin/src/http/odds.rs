//! The odds of an attack, from a scout report.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::State;
use axum::response::Response;
use holdfast_world::text::Name;
use serde::Deserialize;
use serde_json::json;
use utoipa::ToSchema;

use super::api::Api;
use super::caller::Caller;
use super::fault::{Fault, Result};
use super::input::{self, HowMany};
use crate::fight::Odds;

type RunCount = HowMany<50, 1000>;

/// No further battle is begun after this long.
const LONGEST: Duration = Duration::from_secs(1);

/// An attack that a lord is thinking of. Give either `troops` or `army`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Question {
    /// A site or village that they have scouted.
    target: Name,
    troops: Option<BTreeMap<String, u64>>,
    /// Where the troops would set out from; the capital if absent.
    from: Option<Name>,
    army: Option<Name>,
    /// How many times to fight it.
    #[serde(default)]
    #[schema(inline)]
    runs: RunCount,
    /// The lord who asks. A lord's token implies it.
    by: Option<Name>,
}

/// Work out the odds of an attack
///
/// The battle is made up from the lord's latest scout report, so it has no traps and none of the
/// defender's bonuses, and is fought with the seeds 1, 2, 3 and so on. After a second it is fought
/// no more; the answer's `runs` says how often it was.
#[utoipa::path(post, path = "/v1/odds", request_body = Question, responses(
    (status = 200, description = "The odds", body = Odds),
    (status = 422, description = "Refused, such as `not_scouted`", body = Fault),
))]
pub(super) async fn odds(
    State(api): State<Arc<Api>>,
    caller: Caller,
    body: Body,
) -> Result<Response> {
    let question: Question = input::typed(&api, &caller, body).await?;
    let runs = question.runs.check("runs")? as u64;
    api.read_long(&caller, move |api, caller| {
        let (live, Question { target, troops, from, army, by, .. }) = (api.shard.live(), question);
        let lord = caller.viewer(&live.world, by.as_deref())?;
        let lord =
            lord.ok_or_else(|| Fault::invalid("say whose scout report to use, with \"by\""))?;
        let attack = json!({ "target": target, "troops": troops, "from": from, "army": army });
        let setup = live.world.rehearsal(live.now, lord, &attack).map_err(Fault::refused)?;
        Odds::within(&setup, live.world.rules(), runs, LONGEST).map_err(Fault::invalid)
    })
    .await
}
