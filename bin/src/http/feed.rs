//! The latest news, for a client that has just arrived.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use holdfast_world::{Bulletin, Record};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::api::Api;
use super::caller::Caller;
use super::encoding::Piece;
use super::fault::{Fault, Result};
use super::input::{HowMany, Params};
use super::news::{self, End};
use super::past::Vantage;
use super::reading::Lane;
use crate::history::{List, Scene, Sieve};
use crate::index::Heard;

/// A search gives what it has once it has read this many records, with where to go on from.
pub(super) const MOST_READ: usize = 2000;

type EntryCount = HowMany<50, 500>;

/// A page of a list that runs from newest to oldest.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Paging {
    /// How many entries.
    #[serde(default)]
    #[param(inline)]
    limit: EntryCount,
    /// Only entries whose number is below this.
    before: Option<u64>,
    /// Only entries whose number is above this.
    after: Option<u64>,
    /// A past moment (operator).
    at: Option<String>,
    /// The lord whose view the operator wants.
    #[serde(rename = "as")]
    viewer: Option<String>,
    /// Only what is about this lord (operator).
    lord: Option<String>,
    /// Only what is about an army of this name, living or gone (operator).
    army: Option<String>,
    /// Only entries of one of these kinds, with commas between them. `/v1/kinds` lists them.
    kind: Option<String>,
    /// Only entries with all of these words, or parts of words, in any letter case.
    text: Option<String>,
}

/// What a [`Paging`] asks for.
pub(super) struct Page {
    pub scene: Scene,
    pub limit: usize,
    /// The lowest and the highest number that is wanted.
    pub first: u64,
    pub last: u64,
    pub sieve: Sieve,
}

impl Paging {
    /// Responds with what `gather` makes of the page of `list` that is asked for.
    pub async fn answer<T: Serialize + 'static>(
        self,
        api: &Arc<Api>,
        caller: &Caller,
        list: List,
        gather: fn(&Api, Page) -> Result<T>,
    ) -> Result<Response> {
        let Paging { limit, before, after, at, viewer, lord, army, kind, text } = self;
        if caller.lord.is_some() && (lord.is_some() || army.is_some()) {
            return Err(Fault::not_yours(
                "only the operator can ask by lord or army; look for the name with text",
            ));
        }
        let is_search = [&lord, &army, &kind, &text].iter().any(|part| part.is_some());
        let lane = if is_search { Lane::Long } else { Lane::Quick };
        let (limit, last) = (limit.check("limit")?, before.unwrap_or(u64::MAX).saturating_sub(1));
        let first = after.unwrap_or(0).saturating_add(1);
        api.read_pieces(caller, lane, move |api, caller| {
            let scene = Vantage { at, lord: viewer }.open(api, caller)?;
            let sieve = Sieve::new(list, kind.as_deref(), text.as_deref())?;
            let sieve = sieve.about(scene.history(), lord.as_deref(), army.as_deref())?;
            Ok(vec![Piece::json(&gather(api, Page { scene, limit, first, last, sieve })?)?])
        })
        .await
    }
}

/// A page of news.
#[derive(Serialize, ToSchema)]
pub(super) struct Feed {
    /// Newest first, as a brief event stream gives them.
    records: Vec<Bulletin>,
    /// The `before` of the next page, or null if this is the last.
    #[schema(required)]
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
    paging.answer(&api, &caller, List::News, |api, page| gather(api, page, false)).await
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
    paging.answer(&api, &caller, List::News, |api, page| gather(api, page, true)).await
}

fn gather(api: &Api, page: Page, only_great: bool) -> Result<Feed> {
    let Page { scene, limit, first, last, sieve } = page;
    let (history, viewer) = (scene.history(), scene.viewer());
    let topics = match (viewer, only_great) {
        (Some(lord), false) => vec![Heard::News(lord), Heard::PublicNews],
        (Some(lord), true) => vec![Heard::Headline(lord), Heard::PublicHeadline],
        (None, false) => vec![Heard::AnyNews],
        (None, true) => vec![Heard::AnyHeadline],
    };
    let mut records = Vec::new();
    let range = first..=last.min(scene.point().seq);
    let is_wanted =
        |record: &Record| sieve.concerns(record) && !(only_great && record.great_news().is_empty());
    let read: Box<dyn Iterator<Item = Result<(u64, Option<Bulletin>)>>> =
        match sieve.records(history, range.clone())? {
            Some(records) => Box::new(records.map(|record| {
                let record = record?;
                Ok((record.seq(), is_wanted(&record).then(|| record.bulletin(viewer)).flatten()))
            })),
            None => Box::new(news::records(history, &topics, range, End::Newest).map(|seq| {
                seq.and_then(|seq| Ok((seq, news::bulletin(api, history, seq, viewer)?)))
            })),
        };
    let mut before = None;
    for (count, read) in read.enumerate() {
        let (seq, told) = read?;
        let told = told.filter(|told| sieve.passes_news(told));
        // A full page reads on to the next entry, so that no page after it is empty.
        if count == MOST_READ || records.len() == limit && told.is_some() {
            return Ok(Feed { records, before });
        }
        records.extend(told);
        before = Some(seq);
    }
    Ok(Feed { records, before: None })
}
