//! The latest news, for a client that has just arrived.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use holdfast_world::Record;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};

use super::api::Api;
use super::caller::Caller;
use super::fault::Result;
use super::input::{self, Params};
use super::openapi::ToldRecord;
use super::past::Vantage;
use crate::folder;
use crate::history::Scene;

/// The log is read backwards in stretches of this many records.
const STRETCH: u64 = 1024;
/// One request reads no more stretches than this.
const STRETCHES: usize = 64;

/// A page of a list that runs from newest to oldest.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Paging {
    /// How many entries: 50 if absent, and 500 at most.
    limit: Option<usize>,
    /// Only entries whose number is below this.
    before: Option<u64>,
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
    /// The highest number that is wanted.
    pub last: u64,
}

impl Paging {
    pub fn open(self, api: &Api, caller: &Caller) -> Result<Page> {
        let Paging { limit, before, at, lord } = self;
        let (limit, last) =
            (input::limit(limit, 50, 500)?, before.unwrap_or(u64::MAX).saturating_sub(1));
        Ok(Page { scene: Vantage { at, lord }.open(api, caller)?, limit, last })
    }
}

/// A page of news.
#[derive(Serialize, ToSchema)]
pub(super) struct Feed {
    /// Newest first, as a brief event stream gives them.
    #[schema(value_type = Vec<ToldRecord>)]
    records: Vec<Value>,
    /// The `before` of the next page, or null at the founding. A page may be short, or even empty,
    /// without being the last.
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
    api.read(&caller, |api, caller| gather(api, paging.open(api, caller)?, |_| true)).await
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
    let is_great = |record: &Record| !record.great_news().is_empty();
    api.read(&caller, move |api, caller| gather(api, paging.open(api, caller)?, is_great)).await
}

fn gather(api: &Api, page: Page, is_wanted: fn(&Record) -> bool) -> Result<Feed> {
    let Page { scene, limit, last } = page;
    let last = last.min(scene.point().seq);
    let archive = api.archive(last)?;
    let (mut records, mut before) = (Vec::new(), last + 1);
    for _ in 0..STRETCHES {
        if before == 1 || records.len() == limit {
            break;
        }
        let stretch = archive.records(before.saturating_sub(STRETCH).max(1)..before)?;
        for record in stretch.collect::<folder::Result<Vec<_>>>()?.iter().rev() {
            records.extend(is_wanted(record).then(|| record.bulletin(scene.viewer())).flatten());
            before = record.seq();
            if records.len() == limit {
                break;
            }
        }
    }
    Ok(Feed { records, before: (before > 1).then_some(before) })
}
