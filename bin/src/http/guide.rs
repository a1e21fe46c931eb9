//! The rule book, and counsel for a lord.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use holdfast_world::{Counsel, Rulebook};
use serde::Deserialize;
use utoipa::IntoParams;

use super::api::Api;
use super::caller::Caller;
use super::fault::{Fault, Result};
use super::input::Params;
use super::past::Vantage;

/// Read the rule book
///
/// The ruleset in force, in words: what everything does and costs, and how battles are won.
#[utoipa::path(get, path = "/v1/rulebook", params(Vantage), responses(
    (status = 200, description = "Its chapters", body = Rulebook),
))]
pub(super) async fn rulebook(
    State(api): State<Arc<Api>>,
    caller: Caller,
    Params(vantage): Params<Vantage>,
) -> Result<Response> {
    api.read(&caller, move |api, caller| Ok(vantage.open(api, caller)?.world().rulebook())).await
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Asking {
    /// A past moment (operator).
    at: Option<String>,
    /// The lord whose counsel the operator wants.
    #[serde(rename = "as")]
    lord: Option<String>,
    /// The number of the last battle that you have seen. Up to five later ones are among the
    /// alerts; none if this is absent.
    battles_after: Option<u64>,
}

/// Ask for counsel
///
/// What a lord is playing for, a newcomer's next steps, and the attacks, sieges, challenges and
/// battles that call for their attention.
#[utoipa::path(get, path = "/v1/counsel", params(Asking), responses(
    (status = 200, description = "The counsel", body = Counsel),
))]
pub(super) async fn counsel(
    State(api): State<Arc<Api>>,
    caller: Caller,
    Params(Asking { at, lord, battles_after }): Params<Asking>,
) -> Result<Response> {
    api.read(&caller, move |api, caller| {
        let scene = Vantage { at, lord }.open(api, caller)?;
        let lord =
            scene.viewer().ok_or_else(|| Fault::invalid("say whose counsel, with \"as\""))?;
        Ok(scene.counsel(lord, battles_after.unwrap_or(u64::MAX))?)
    })
    .await
}
