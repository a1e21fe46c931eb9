//! The latest news, for a client that has just arrived.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};

use super::api::Api;
use super::caller::Caller;
use super::events::Telling;
use super::fault::Result;
use super::input::{self, Params};
use super::news::{self, End};
use super::openapi::ToldRecord;
use super::past::Vantage;
use crate::history::Scene;
use crate::index::Heard;

/// A page of a list that runs from newest to oldest.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Paging {
    /// How many entries: 50 if absent, and 500 at most.
    limit: Option<usize>,
    /// Only entries whose number is below this.
    before: Option<u64>,
    /// Only entries whose number is above this.
    after: Option<u64>,
    /// A past moment (operator).
    at: Option<String>,
    /// The lord whose view the operator wants.
    #[serde(rename = "as")]
    lord: Option<String>,
}

/// What a [`Paging`] asks for.
pub(super) struct Page {
    pub scene: Scene,
    pub limit: usize,
    /// The lowest and the highest number that is wanted.
    pub first: u64,
    pub last: u64,
}

impl Paging {
    pub fn open(self, api: &Api, caller: &Caller) -> Result<Page> {
        let Paging { limit, before, after, at, lord } = self;
        let (limit, last) =
            (input::limit(limit, 50, 500)?, before.unwrap_or(u64::MAX).saturating_sub(1));
        let first = after.unwrap_or(0).saturating_add(1);
        Ok(Page { scene: Vantage { at, lord }.open(api, caller)?, limit, first, last })
    }
}

/// A page of news.
#[derive(Serialize, ToSchema)]
pub(super) struct Feed {
    /// Newest first, as a brief event stream gives them.
    #[schema(value_type = Vec<ToldRecord>)]
    records: Vec<Value>,
    /// The `before` of the next page, or null if this is the last.
    before: Option<u64>,
}

/// Read the latest news
#[utoipa::path(get, path = "/v1/feed", params(Paging), responses(
    (status = 200, description = "The news that the caller may see", body = Feed),
))]
pub(super) async fn feed(
    State(api): State<Arc<Api>>,
    caller: Caller,
    Params(paging): Params<Paging>,
) -> Result<Response> {
    api.read(&caller, |api, caller| gather(api, paging.open(api, caller)?, false)).await
}

/// Read only the battles, and the news that every lord hears
#[utoipa::path(get, path = "/v1/headlines", params(Paging), responses(
    (status = 200, description = "Those of them that the caller may see", body = Feed),
))]
pub(super) async fn headlines(
    State(api): State<Arc<Api>>,
    caller: Caller,
    Params(paging): Params<Paging>,
) -> Result<Response> {
    api.read(&caller, |api, caller| gather(api, paging.open(api, caller)?, true)).await
}

fn gather(api: &Api, page: Page, only_great: bool) -> Result<Feed> {
    let Page { scene, limit, first, last } = page;
    let (history, viewer) = (scene.history(), scene.viewer());
    let topics = match (viewer, only_great) {
        (Some(lord), false) => vec![Heard::News(lord), Heard::PublicNews],
        (Some(lord), true) => vec![Heard::Headline(lord), Heard::PublicHeadline],
        (None, false) => vec![Heard::AnyNews],
        (None, true) => vec![Heard::AnyHeadline],
    };
    let (telling, mut records) = (Telling { viewer, brief: true, own: false }, Vec::new());
    let mut before = None;
    for seq in news::records(history, &topics, first..=last.min(scene.point().seq), End::Newest) {
        let seq = seq?;
        if records.len() == limit {
            return Ok(Feed { records, before });
        }
        records.extend(news::told(api, history, seq, telling)?);
        before = Some(seq);
    }
    Ok(Feed { records, before: None })
}
