//! What the operator looks up to answer a player: a name, a life, a moment.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use holdfast_world::Path;
use holdfast_world::books::Selection;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::api::Api;
use super::caller::{Caller, Operator};
use super::fault::{Fault, Result};
use super::input::{HowMany, Params, Tail};
use super::past::locate;
use crate::history::{Dated, Life, List, Named};

type NameCount = HowMany<20, 200>;
type RecordCount = HowMany<50, 500>;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct NamesQuery {
    /// A name or part of one, in any letter case.
    text: String,
    /// How many things.
    #[serde(default)]
    #[param(inline)]
    limit: NameCount,
}

/// Things that have had a name.
#[derive(Serialize, ToSchema)]
pub(super) struct Names {
    /// The best fits first.
    names: Vec<Named>,
}

/// Find anything that ever existed (operator)
#[utoipa::path(get, path = "/v1/names", params(NamesQuery), responses(
    (status = 200, description = "What has had that in its name", body = Names),
))]
pub(super) async fn names(
    State(api): State<Arc<Api>>,
    Operator(caller): Operator,
    Params(NamesQuery { text, limit }): Params<NamesQuery>,
) -> Result<Response> {
    let limit = limit.check("limit")?;
    if text.trim().is_empty() {
        return Err(Fault::invalid("text: give a name, or part of one"));
    }
    api.read_long(&caller, move |api, _| {
        let world = api.shard.live().world;
        Ok(Names { names: api.history(world.seq())?.names(&world, text.trim(), limit)? })
    })
    .await
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct StoryQuery {
    /// How many records.
    #[serde(default)]
    #[param(inline)]
    limit: RecordCount,
    /// Only records whose number is below this.
    before: Option<u64>,
    /// The moment at which it ends, and as of which a name is read: now if absent.
    at: Option<String>,
    /// The lord whose knowledge it is kept to.
    #[serde(rename = "as")]
    lord: Option<String>,
}

/// Read the life of one thing (operator)
///
/// It has the orders that named it and were refused, and for an army those of the armies that its
/// men came from and went to.
#[utoipa::path(get, path = "/v1/story/{path}",
    params(("path" = String, Path, description = "Such as `armies/first`"), StoryQuery),
    responses((status = 200, description = "A page of it", body = Life)),
)]
pub(super) async fn story(
    State(api): State<Arc<Api>>,
    Operator(caller): Operator,
    Tail(path): Tail,
    Params(StoryQuery { limit, before, at, lord }): Params<StoryQuery>,
) -> Result<Response> {
    let (path, limit): (Path, _) = (path.parse()?, limit.check("limit")?);
    if path.parts().len() > 2 {
        return Err(Fault::invalid("name one thing, as in armies/first, and none of its values"));
    }
    api.read_long(&caller, move |api, caller| {
        let viewer = caller.viewer(&api.shard.live().world, lord.as_deref())?;
        let (history, point, _) = locate(api, at.as_deref())?;
        let before = before.unwrap_or(u64::MAX);
        Ok(history.through_eyes_of(viewer).life(&path, point.seq, before, limit)?)
    })
    .await
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct MomentQuery {
    /// A record number, a world time such as `3d4h`, or a date and time: now if absent.
    at: Option<String>,
}

/// Ask what a moment means (operator)
#[utoipa::path(get, path = "/v1/moment", params(MomentQuery), responses(
    (status = 200, description = "Its record, its world time and its date", body = Dated),
))]
pub(super) async fn moment(
    State(api): State<Arc<Api>>,
    Operator(caller): Operator,
    Params(MomentQuery { at }): Params<MomentQuery>,
) -> Result<Response> {
    api.read_long(&caller, move |api, _| {
        let (history, point, _) = locate(api, at.as_deref())?;
        Ok(history.dated(point)?)
    })
    .await
}

/// What `kind` may be, and what has a ledger.
#[derive(Serialize, ToSchema)]
pub(super) struct Kinds {
    /// In the feed, the headlines and the log: each kind of event, and each family of them.
    news: Vec<String>,
    /// In the reports: each occasion and engine.
    battles: Vec<String>,
    /// For each collection, such as `lords`, those of its keys that have a ledger.
    ledgers: BTreeMap<String, Vec<String>>,
}

/// List the kinds of news, of battle and of ledger
#[utoipa::path(get, path = "/v1/kinds", responses((status = 200, description = "The lists", body = Kinds)))]
pub(super) async fn kinds(_: Caller) -> Json<Kinds> {
    let mut ledgers = BTreeMap::<String, Vec<String>>::new();
    for (collection, key) in Selection::kinds() {
        ledgers.entry(collection.to_owned()).or_default().push(key.to_owned());
    }
    Json(Kinds { news: List::News.kinds(), battles: List::Battles.kinds(), ledgers })
}
