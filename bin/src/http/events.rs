//! The stream of committed records.
//!
//! A stream keeps the number of the last record that it has dealt with. It takes what follows from
//! the shard's broadcast when that is next in line, and from the mirror when it is not, so there
//! is never a gap or a repeat, and nothing is queued for a slow reader.

use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use holdfast_world::{LordId, Record};
use serde::Deserialize;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{Instant, sleep_until, timeout_at};
use utoipa::IntoParams;

use super::api::Api;
use super::caller::{Caller, bearer};
use super::fault::{Fault, Result};
use super::input::Params;
use super::limits::STREAMS;
use super::metrics::Entered;
use super::openapi::ToldRecord;
use crate::shard::{Commits, Gap};

/// A quiet stream sends a comment this often, which keeps proxies from closing it.
const KEEP_ALIVE: Duration = Duration::from_secs(15);
/// A stream wakes no more often than this, however many commits there are.
const PACE: Duration = Duration::from_millis(20);
/// One read of the mirror ends after this many records, or this many bytes of frames.
const READ_RECORDS: u64 = 8192;
const READ_BYTES: usize = 128 << 10;
/// A commit with more events than this is put into words off the runtime.
const INLINE_EVENTS: usize = 512;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Following {
    /// The last record that you have. If absent, the stream starts with the next. A
    /// `Last-Event-ID` header overrides it.
    after: Option<u64>,
    /// Only the news, without orders, replies or events' data.
    brief: Option<bool>,
    /// The lord whose stream the operator wants.
    #[serde(rename = "as")]
    lord: Option<String>,
    /// The token, for a browser's `EventSource`, which cannot set a header.
    token: Option<String>,
}

/// Follow the log
///
/// Server-sent events: one for each committed record that the caller may see, with its `seq` as
/// the id. The stream ends when the shard stops, the token is revoked or the client stops reading.
#[utoipa::path(get, path = "/v1/events", params(Following), responses(
    (status = 200, description = "The stream", body = ToldRecord, content_type = "text/event-stream"),
))]
pub(super) async fn events(
    State(api): State<Arc<Api>>,
    headers: HeaderMap,
    query: Result<Params<Following>>,
) -> Result<Response> {
    let in_query = query.as_ref().ok().and_then(|query| query.0.token.as_deref());
    let caller = Caller::admit(&api, bearer(&headers).or(in_query))?;
    let Params(query) = query?;
    let place = caller.account.streams.clone().try_acquire_owned().map_err(|_| {
        let message = format!("a token may have {STREAMS} event streams open; close one first");
        Fault::too_many("too_many_streams", message, Duration::ZERO)
    })?;
    // Subscribing comes first, so that each commit is in `world` or is still to be broadcast.
    let (commits, world) = (api.shard.subscribe(), api.shard.live().world);
    let viewer = caller.viewer(&world, query.lord.as_deref())?;
    let committed = world.seq();
    let done = last_event_id(&headers)?.or(query.after).unwrap_or(committed);
    if done > committed {
        return Err(Fault::invalid(format!(
            "after: there is no record {done}; the last is {committed}"
        )));
    }
    let telling = Telling { viewer, brief: query.brief.unwrap_or(false) };
    let _held = (place, api.traffic.streams.enter());
    let stream = Stream { api, caller, telling, commits, done, committed, woke: None, _held };
    let frames = futures_util::stream::unfold(stream, async |mut stream| {
        let frames = stream.next().await.transpose()?;
        Some((frames.map_err(|_| "the log could not be read"), stream))
    });
    let kind = [(header::CONTENT_TYPE.as_str(), "text/event-stream"), ("x-accel-buffering", "no")];
    Ok((kind, Body::from_stream(frames)).into_response())
}

fn last_event_id(headers: &HeaderMap) -> Result<Option<u64>> {
    let Some(id) = headers.get("last-event-id").filter(|id| !id.is_empty()) else {
        return Ok(None);
    };
    let seq = id.to_str().ok().and_then(|id| id.parse().ok());
    seq.map(Some).ok_or_else(|| Fault::invalid("Last-Event-ID: give the number of a record"))
}

#[derive(Clone, Copy)]
struct Telling {
    viewer: Option<LordId>,
    brief: bool,
}

impl Telling {
    fn add_frame(self, record: &Record, frames: &mut String) {
        let tell = if self.brief { Record::bulletin } else { Record::describe };
        if let Some(told) = tell(record, self.viewer) {
            let _ = write!(frames, "id: {}\ndata: {told}\n\n", record.seq());
        }
    }
}

struct Stream {
    api: Arc<Api>,
    caller: Caller,
    telling: Telling,
    commits: Commits,
    /// The last record that has been sent or passed over.
    done: u64,
    /// The last record known to be committed.
    committed: u64,
    woke: Option<Instant>,
    _held: (OwnedSemaphorePermit, Entered),
}

impl Stream {
    /// The next frames, or none if the stream is over.
    async fn next(&mut self) -> Result<Option<String>> {
        let quiet_until = Instant::now() + KEEP_ALIVE;
        loop {
            let frames = if self.done < self.committed {
                self.read_mirror().await?
            } else {
                self.rest().await;
                match timeout_at(quiet_until, self.commits.recv()).await {
                    Ok(Ok(records)) => self.tell(&records),
                    Ok(Err(Gap::Lagged)) => self.start_afresh(),
                    Ok(Err(Gap::Stopped)) => return Ok(None),
                    Err(_) => String::new(),
                }
            };
            if self.caller.is_revoked(&self.api) {
                return Ok(None);
            } else if !frames.is_empty() {
                return Ok(Some(frames));
            } else if Instant::now() >= quiet_until {
                return Ok(Some(":\n\n".into()));
            }
        }
    }

    /// Lets commits gather, once those that had gathered are dealt with.
    async fn rest(&mut self) {
        if self.commits.is_empty() {
            if let Some(woke) = self.woke {
                sleep_until(woke + PACE).await;
            }
            self.woke = Some(Instant::now());
        }
    }

    /// The frames of a commit. One that is large, or not next in line, is left to the mirror.
    fn tell(&mut self, records: &[Record]) -> String {
        let mut frames = String::new();
        let new = &records[records.partition_point(|record| record.seq() <= self.done)..];
        let (Some(first), Some(last)) = (new.first(), new.last()) else { return frames };
        self.committed = last.seq();
        let events: usize = new.iter().map(|record| record.event_count().max(1)).sum();
        if first.seq() == self.done + 1 && events <= INLINE_EVENTS {
            new.iter().for_each(|record| self.telling.add_frame(record, &mut frames));
            self.done = last.seq();
        }
        frames
    }

    fn start_afresh(&mut self) -> String {
        self.commits = self.api.shard.subscribe();
        self.committed = self.api.shard.peek(|world| world.seq());
        String::new()
    }

    async fn read_mirror(&mut self) -> Result<String> {
        let (telling, first) = (self.telling, self.done + 1);
        let last = self.committed.min(self.done + READ_RECORDS);
        let read = self.api.aside(&self.caller, move |api, _| {
            let (mut frames, mut done) = (String::new(), None);
            for record in api.archive(last)?.records(first..=last)? {
                let record = record?;
                telling.add_frame(&record, &mut frames);
                done = Some(record.seq());
                if frames.len() >= READ_BYTES {
                    break;
                }
            }
            let missing = || Fault::internal(format!("the mirror lacks record {first}"));
            Ok((frames, done.ok_or_else(missing)?))
        });
        let (frames, done) = read.await?;
        self.done = done;
        Ok(frames)
    }
}
