//! Questions about the past: why a value is what it is, how it went, and when something held.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use holdfast_world::{Path, Span, ToldRecord};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::api::Api;
use super::caller::{Caller, Operator};
use super::fault::{Fault, Result};
use super::input::{HowMany, Params, Tail};
use super::past::locate;
use crate::history::{
    Condition, Direction, Filter, Found, History, Moment, Period, Point, Sample, Sampling,
    Viewpoint, Why,
};

/// The most samples that a lord's token may ask for at once.
const LORDS_SAMPLES: u64 = 2500;

type RecordCount = HowMany<100, 10_000>;

/// The history as `caller` may ask about `path` in it, and the point that `at` means.
fn open(
    api: &Api,
    caller: &Caller,
    (at, lord): (Option<&str>, Option<&str>),
    path: &Path,
) -> Result<(History, Viewpoint, Point)> {
    let (world, (history, point, _)) = (api.shard.live().world, locate(api, at)?);
    let viewpoint = history.through_eyes_of(caller.viewer(&world, lord)?);
    if caller.lord.is_some() && !viewpoint.is_own_affair(path, &world)? {
        return Err(Fault::not_yours(
            "a lord may ask about themselves, and their villages, armies and forts",
        ));
    }
    Ok((history, viewpoint, point))
}

/// The point that `from` means, which is the founding if it is absent.
fn start(history: &History, from: Option<&str>, to: Point) -> Result<Point> {
    let from = match from.map_or(Ok(Moment::Record(1)), str::parse)? {
        // The shard's clock runs ahead of what the log shows.
        Moment::Time(time) if history.end()?.time < time && time <= to.time => Point { time, ..to },
        moment => history.locate(&moment)?,
    };
    if from > to {
        return Err(Fault::invalid(format!("from is {from}, which is after to, {to}")));
    }
    Ok(from)
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct WhyQuery {
    /// A past moment: a record number, a world time such as `3d4h`, or a date and time (operator).
    at: Option<String>,
    /// The lord whose knowledge the operator wants the answer kept to.
    #[serde(rename = "as")]
    lord: Option<String>,
}

/// Ask why a value is what it is
///
/// A lord may ask about their own affairs. The chain stops where their knowledge did.
#[utoipa::path(get, path = "/v1/why/{path}",
    params(("path" = String, Path, description = "Such as `armies/first`"), WhyQuery),
    responses((status = 200, description = "What `holdfast why --json` prints", body = Why)),
)]
pub(super) async fn why(
    State(api): State<Arc<Api>>,
    caller: Caller,
    Tail(path): Tail,
    Params(WhyQuery { at, lord }): Params<WhyQuery>,
) -> Result<Response> {
    let path: Path = path.parse()?;
    if at.is_some() && caller.lord.is_some() {
        return Err(Fault::not_yours("only the operator can ask why of a past moment"));
    }
    api.read_long(&caller, move |api, caller| {
        let (_, viewpoint, point) = open(api, caller, (at.as_deref(), lord.as_deref()), &path)?;
        Ok(viewpoint.why(&path, point)?)
    })
    .await
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct SeriesQuery {
    /// The time between two samples: `1d` if absent.
    every: Option<String>,
    /// The moment of the first sample: the founding if absent.
    from: Option<String>,
    /// The moment after which there is none: now if absent.
    to: Option<String>,
    /// Whether to add up all the numbers at or under the path.
    sum: Option<bool>,
    /// The lord whose view the operator wants.
    #[serde(rename = "as")]
    lord: Option<String>,
}

/// Read a value at even steps of time
///
/// A lord may ask about their own affairs, for at most 2,500 samples.
#[utoipa::path(get, path = "/v1/series/{path}",
    params(("path" = String, Path, description = "Such as `lords/alice/gold`"), SeriesQuery),
    responses((status = 200, description = "Each sample's `time` and `value`", body = Vec<Sample>)),
)]
pub(super) async fn series(
    State(api): State<Arc<Api>>,
    caller: Caller,
    Tail(path): Tail,
    Params(SeriesQuery { every, from, to, sum, lord }): Params<SeriesQuery>,
) -> Result<Response> {
    let (path, every): (Path, _) = (path.parse()?, every.map(|it| it.parse::<Span>()).transpose());
    let every = every.map_err(|why| Fault::invalid(format!("every: {why}")))?.unwrap_or(Span::DAY);
    api.read_long(&caller, move |api, caller| {
        let (history, viewpoint, to) = open(api, caller, (to.as_deref(), lord.as_deref()), &path)?;
        let mut sampling = Sampling::new(start(&history, from.as_deref(), to)?, to, every);
        sampling.sum = sum.unwrap_or(false);
        // A lord's answer is kept small: many samples of one key, and not of a whole village.
        let most = if path.parts().len() > 2 { LORDS_SAMPLES } else { 1 };
        let is_wide = path.parts().get(2).is_some_and(|key| key == "*");
        if caller.lord.is_some() && (sampling.count() > most || is_wide) {
            return Err(Fault::invalid(format!(
                "ask about one key, for at most {LORDS_SAMPLES} samples"
            )));
        }
        Ok(viewpoint.series(&path, &sampling)?.samples)
    })
    .await
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct FindQuery {
    /// Such as `lords/*/gold < 10 and lords/*/rank == earl`.
    condition: String,
    /// Whether to give the last moment at which it held, and not the first.
    last: Option<bool>,
    /// Whether to give every stretch in which it held.
    all: Option<bool>,
    /// The moment to search from: the founding if absent.
    from: Option<String>,
    /// The moment to search to: now if absent.
    to: Option<String>,
    /// The lord by whose view to search.
    #[serde(rename = "as")]
    lord: Option<String>,
}

/// When a condition held.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
#[expect(clippy::large_enum_variant, reason = "there is one to a request")]
pub(super) enum Finding {
    /// The first or the last moment, or null if it never held.
    One(Option<Found>),
    /// With `all`, every stretch.
    All(Vec<Period>),
}

/// Ask when a condition held (operator)
#[utoipa::path(get, path = "/v1/find", params(FindQuery), responses(
    (status = 200, description = "What `holdfast find --json` prints", body = Finding),
))]
pub(super) async fn find(
    State(api): State<Arc<Api>>,
    Operator(caller): Operator,
    Params(FindQuery { condition, last, all, from, to, lord }): Params<FindQuery>,
) -> Result<Response> {
    let condition: Condition = condition.parse()?;
    api.read_long(&caller, move |api, caller| {
        let (history, viewpoint, to) =
            open(api, caller, (to.as_deref(), lord.as_deref()), &Path::default())?;
        let from = start(&history, from.as_deref(), to)?;
        let find = |direction| viewpoint.find(&condition, direction, from, to).map(Finding::One);
        Ok(match (all.unwrap_or(false), last.unwrap_or(false)) {
            (true, true) => return Err(Fault::invalid("give either all or last")),
            (true, false) => Finding::All(viewpoint.find_all(&condition, from, to)?.periods),
            (false, true) => find(Direction::Backward)?,
            (false, false) => find(Direction::Forward)?,
        })
    })
    .await
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct LogQuery {
    /// Only the life of this thing, or the records that changed this value.
    about: Option<String>,
    /// Only records with an event of one of these kinds, such as `goods.moved,battles`.
    kind: Option<String>,
    /// Only orders with one of these commands, such as `raid,siege`.
    order: Option<String>,
    /// The moment to start at: the founding if absent.
    from: Option<String>,
    /// The moment to end with: now if absent.
    to: Option<String>,
    /// How many records.
    #[serde(default)]
    #[param(inline)]
    limit: RecordCount,
}

/// Part of the log.
#[derive(Serialize, ToSchema)]
pub(super) struct LogPage {
    /// In order, as `holdfast log --json` prints them.
    records: Vec<ToldRecord>,
    /// The `from` of the next page, or null if this is the last.
    #[schema(required)]
    next: Option<u64>,
}

/// Search the log (operator)
#[utoipa::path(get, path = "/v1/log", params(LogQuery), responses(
    (status = 200, description = "The records that pass every filter", body = LogPage),
))]
pub(super) async fn log(
    State(api): State<Arc<Api>>,
    Operator(caller): Operator,
    Params(LogQuery { about, kind, order, from, to, limit }): Params<LogQuery>,
) -> Result<Response> {
    let limit = limit.check("limit")?;
    let listed = |words: Option<String>| {
        words.iter().flat_map(|it| it.split(',')).map(String::from).collect()
    };
    let about = about.unwrap_or_default().parse()?;
    let filter = Filter { about, kinds: listed(kind), orders: listed(order) };
    api.read_long(&caller, move |api, caller| {
        let (history, viewpoint, to) = open(api, caller, (to.as_deref(), None), &Path::default())?;
        start(&history, from.as_deref(), to)?;
        let first =
            history.first_record_from(&from.map_or(Ok(Moment::Record(1)), |it| it.parse())?)?;
        let selection = viewpoint.select(&filter, to.seq)?;
        let records = selection.records(first..=to.seq)?.take(limit + 1);
        let mut records = records.collect::<crate::history::Result<Vec<_>>>()?;
        let next = records.drain(limit.min(records.len())..).next().map(|record| record.seq());
        Ok(LogPage { records: records.iter().flat_map(|it| it.told(None)).collect(), next })
    })
    .await
}
