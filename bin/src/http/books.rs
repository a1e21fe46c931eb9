//! Ledgers, battles as rows and totals, and the whole of history as tables.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use holdfast_world::text::quoted;
use holdfast_world::{Path, Span};
use serde::{Deserialize, Serialize};
use utoipa::openapi::{KnownFormat, ObjectBuilder, RefOr, Schema, SchemaFormat, Type};
use utoipa::{IntoParams, PartialSchema, ToSchema};

use super::api::Api;
use super::caller::{Caller, Operator};
use super::fault::{Fault, Result};
use super::input::{HowMany, Params, Tail};
use super::past::{locate, scene};
use super::reading::Lane;
use crate::history::{
    self, BattleFilter, BattleRow, BattleTotals, Grouping, Ledger, LedgerOptions, Moment, Table,
    engine_named,
};

type EntryCount = HowMany<1000, 10_000>;
type RowCount = HowMany<100, 1000>;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct LedgerQuery {
    /// The moment of the opening: a record number, a world time or a date. The founding if absent.
    from: Option<String>,
    /// The moment of the closing. Now if absent.
    to: Option<String>,
    /// `counterparty` adds the sums by counterparty to those by `reason`.
    by: Option<String>,
    /// Whether to list the movements.
    #[serde(default)]
    entries: bool,
    /// How many movements.
    #[serde(default)]
    #[param(inline)]
    limit: EntryCount,
    /// The lord whose ledger the operator wants to see as they would.
    #[serde(rename = "as")]
    viewer: Option<String>,
}

/// Read a ledger
///
/// Where gold, goods, men or Renown came from and went. A lord gets only what they held, while they
/// held it.
#[utoipa::path(get, path = "/v1/ledger/{path}",
    params(("path" = String, Path, description = "Such as `lords/alice/gold`"), LedgerQuery),
    responses((status = 200, description = "What `holdfast ledger --json` prints", body = Ledger)),
)]
pub(super) async fn ledger(
    State(api): State<Arc<Api>>,
    caller: Caller,
    Tail(path): Tail,
    Params(query): Params<LedgerQuery>,
) -> Result<Response> {
    let path: Path = path.parse()?;
    let by_counterparty = match query.by.as_deref().map(str::to_ascii_lowercase).as_deref() {
        None | Some("reason") => false,
        Some("counterparty") => true,
        Some(by) => {
            return Err(Fault::invalid(format!(
                "by: give reason or counterparty, not {}",
                quoted(by)
            )));
        }
    };
    if query.limit.is_given() && !query.entries {
        return Err(Fault::invalid("limit: it counts entries, so give entries=true"));
    }
    let entries = query.entries.then_some(query.limit.check("limit")?);
    api.read_long(&caller, move |api, caller| {
        let viewer = viewer(api, caller, query.viewer.as_deref())?;
        let opening = scene(api, Some(query.from.as_deref().unwrap_or("1")))?;
        let closing = scene(api, query.to.as_deref())?;
        let options = LedgerOptions { by_counterparty, entries, viewer };
        Ok(closing.history().ledger_between(&path, [&opening, &closing], &options)?)
    })
    .await
}

/// The name of the lord through whose eyes a request is answered.
fn viewer(api: &Api, caller: &Caller, asked: Option<&str>) -> Result<Option<String>> {
    let world = api.shard.live().world;
    Ok(caller.viewer(&world, asked)?.and_then(|lord| world.name_of(lord)).map(ToString::to_string))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct BattlesQuery {
    /// Only those that this lord fought.
    lord: Option<String>,
    /// Only those of this engine: `castle`, `field`, `fort` or `skirmish`.
    engine: Option<String>,
    /// Only those of this occasion, such as `raid`.
    occasion: Option<String>,
    /// Only those from this moment on: a record number, a world time or a date.
    from: Option<String>,
    /// Only those up to this moment.
    to: Option<String>,
    /// Totals in place of rows: by `lord`, `engine`, `occasion`, `time` or `unit`.
    by: Option<String>,
    /// The stretch of each total by time; `1d` if absent.
    every: Option<String>,
    /// Only those of a higher number.
    #[serde(default)]
    after: u64,
    /// How many rows.
    #[serde(default)]
    #[param(inline)]
    limit: RowCount,
    /// The lord whose view the operator wants.
    #[serde(rename = "as")]
    viewer: Option<String>,
}

/// A page of battles, or totals over them.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
pub(super) enum Battles {
    Page {
        /// Oldest first.
        battles: Vec<BattleRow>,
        /// The `after` of the next page, or null if this is the last.
        #[schema(required)]
        after: Option<u64>,
    },
    Totals(BattleTotals),
}

/// List or sum battles
///
/// A lord gets only those that they fought.
#[utoipa::path(get, path = "/v1/battles", params(BattlesQuery), responses(
    (status = 200, description = "Rows, or with `by` totals", body = Battles),
))]
pub(super) async fn battles(
    State(api): State<Arc<Api>>,
    caller: Caller,
    Params(query): Params<BattlesQuery>,
) -> Result<Response> {
    let every = query.every.as_deref().map(str::parse::<Span>).transpose();
    let every = every.map_err(|fault| Fault::invalid(format!("every: {fault}")))?;
    let grouping = Grouping::named(query.by.as_deref(), every)?;
    if query.limit.is_given() && grouping.is_some() {
        return Err(Fault::invalid("limit: it counts rows, and totals are given whole"));
    }
    let limit = query.limit.check("limit")?;
    api.read_long(&caller, move |api, caller| {
        let BattlesQuery { lord, occasion, after, .. } = query;
        let (history, to, _) = locate(api, query.to.as_deref())?;
        let first = query.from.as_deref().map_or(Ok(1), |from| first_record(api, from, to))?;
        let engine = query.engine.as_deref().map(engine_named).transpose()?;
        let viewer = viewer(api, caller, query.viewer.as_deref())?;
        let filter =
            BattleFilter { records: first..=to.seq, after, lord, viewer, engine, occasion };
        if let Some(grouping) = grouping {
            return Ok(Battles::Totals(history.battle_totals(&filter, grouping)?));
        }
        let mut rows = history.battles(&filter)?;
        let battles: Vec<_> = rows.by_ref().take(limit).collect::<history::Result<_>>()?;
        let after = rows.next().and(battles.last()).map(|last| last.number);
        Ok(Battles::Page { battles, after })
    })
    .await
}

/// The first record at or after the moment `from`, unless that is past `to`.
fn first_record(api: &Api, from: &str, to: history::Point) -> Result<u64> {
    let ((history, start, _), moment) = (locate(api, Some(from))?, from.parse()?);
    if start.time > to.time || matches!(moment, Moment::Record(seq) if seq > to.seq) {
        return Err(Fault::invalid(format!("from is {start}, which is after to, {to}")));
    }
    // The shard's clock runs ahead of what the log shows.
    if start.time > history.end()?.time {
        Ok(start.seq + 1)
    } else {
        Ok(history.first_record_from(&moment)?)
    }
}

/// The bytes of a Parquet file.
struct Parquet;

impl PartialSchema for Parquet {
    fn schema() -> RefOr<Schema> {
        let format = SchemaFormat::KnownFormat(KnownFormat::Binary);
        ObjectBuilder::new().schema_type(Type::String).format(Some(format)).into()
    }
}

impl ToSchema for Parquet {}

/// Download a table of all history (operator)
#[utoipa::path(get, path = "/v1/tables/{table}",
    params(("table" = String, Path, description = "`records`, `orders`, `battles` or `movements`")),
    responses((status = 200, description = "The file that `holdfast export --tables` writes",
        body = Parquet, content_type = "application/vnd.apache.parquet")),
)]
pub(super) async fn table(
    State(api): State<Arc<Api>>,
    Operator(caller): Operator,
    Tail(name): Tail,
) -> Result<Response> {
    let table: Table = name.parse().map_err(Fault::not_found)?;
    // It is written whole before any is sent, so that a failure has its status.
    let write = move |api: &Api, _: &Caller| {
        let mut file = tempfile::tempfile().map_err(Fault::internal)?;
        let written = api.history(u64::MAX)?.write_table(table, &mut file)?;
        written.and_then(|_| file.rewind()).map(|()| file).map_err(Fault::internal)
    };
    let file = api.aside(&caller, Lane::Long, write).await?;
    let pieces = futures_util::stream::try_unfold(file, |file| async move {
        tokio::task::spawn_blocking(|| next_piece(file)).await?
    });
    let kind = [(header::CONTENT_TYPE, "application/vnd.apache.parquet")];
    Ok((kind, Body::from_stream(pieces)).into_response())
}

fn next_piece(mut file: File) -> io::Result<Option<(Vec<u8>, File)>> {
    let mut piece = Vec::new();
    file.by_ref().take(1 << 20).read_to_end(&mut piece)?;
    Ok((!piece.is_empty()).then_some((piece, file)))
}
