//! The stream of committed records.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::State;
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use holdfast_world::{LordId, Record, ToldRecord};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::api::Api;
use super::caller::Caller;
use super::fault::{Fault, Result};
use super::input::Params;
use super::limits::STREAMS;
use super::listening::Listening;
use super::overseeing::Overseeing;

pub(super) const KIND: &str = "text/event-stream";
/// A quiet stream sends a comment this often, which keeps proxies from closing it.
pub(super) const KEEP_ALIVE: Duration = Duration::from_secs(15);
/// A stream sends no more often than this, however many commits there are.
pub(super) const PACE: Duration = Duration::from_millis(20);
/// One read of the log ends after this many bytes of frames.
pub(super) const READ_BYTES: usize = 128 << 10;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Following {
    /// The last record that you have. If absent, the stream starts with the next. A
    /// `Last-Event-ID` header overrides it.
    after: Option<u64>,
    /// Only the news, without orders, replies or events' data.
    brief: Option<bool>,
    /// For a lord, only the records that have something for them in particular.
    own: Option<bool>,
    /// Opens the stream with an event named `heartbeat`, and sends one after each 15 quiet seconds,
    /// since a page cannot see comments. Its data is a `Heartbeat`.
    heartbeat: Option<bool>,
    /// The lord whose stream the operator wants.
    #[serde(rename = "as")]
    lord: Option<String>,
    /// The token, for a browser's `EventSource`, which cannot set a header.
    token: Option<String>,
}

/// Follow the log
///
/// Server-sent events: one for each committed record that the caller may see, with its `seq` as
/// the id. It opens with an id alone, so that a client who has had no event resumes with no gap.
/// The stream ends when the shard stops, the token is revoked or the client stops reading.
#[utoipa::path(get, path = "/v1/events",
    params(Following, ("Last-Event-ID" = Option<u64>, Header, nullable = false, description = "In place of `after`")),
    responses((status = 200, description = "The stream. This is the data of each unnamed event.",
        body = ToldRecord, content_type = "text/event-stream")),
)]
pub(super) async fn events(
    State(api): State<Arc<Api>>,
    query: Result<Params<Following>>,
    request: Parts,
) -> Result<Response> {
    let in_query = query.as_ref().ok().and_then(|query| query.0.token.as_deref());
    let caller = Caller::admit(&api, &request, in_query)?;
    let Params(query) = query?;
    let place = caller.account.streams.clone().try_acquire_owned().map_err(|_| {
        let message = format!("a lord may have {STREAMS} event streams open; close one first");
        Fault::too_many("too_many_streams", message, Duration::ZERO)
    })?;
    let world = api.shard.live().world;
    let viewer = caller.viewer(&world, query.lord.as_deref())?;
    let committed = world.seq();
    let done = last_event_id(&request.headers)?.or(query.after).unwrap_or(committed);
    if done > committed {
        return Err(Fault::invalid(format!(
            "after: there is no record {done}; the last is {committed}"
        )));
    }
    let (brief, own) = (query.brief.unwrap_or(false), query.own.unwrap_or(false));
    let (telling, held) = (Telling { viewer, brief, own }, (place, api.traffic.streams.enter()));
    let stream = match viewer {
        Some(lord) => Stream::Lords(Listening::new(api, caller, lord, telling, done)),
        None if own => return Err(Fault::invalid("own: say whose records, with `as`")),
        None => Stream::Operators(Overseeing::new(api, caller, telling, done)),
    };
    let beats = query.heartbeat.unwrap_or(false);
    let opening = if beats { heartbeat(done) } else { format!("id: {done}\n\n") };
    let frames = stream::unfold((stream, held), move |(mut stream, held)| async move {
        let frames = stream.next().await.transpose()?.map(|sent| match sent {
            Next::Frames(frames) => frames,
            Next::Nothing { through } if beats => heartbeat(through),
            Next::Nothing { .. } => ":\n\n".into(),
        });
        Some((frames.map_err(|_| "the log could not be read"), (stream, held)))
    });
    let frames = stream::iter([Ok(opening)]).chain(frames);
    let kind = [(header::CONTENT_TYPE.as_str(), KIND), ("x-accel-buffering", "no")];
    Ok((kind, Body::from_stream(frames)).into_response())
}

fn last_event_id(headers: &HeaderMap) -> Result<Option<u64>> {
    let Some(id) = headers.get("last-event-id").filter(|id| !id.is_empty()) else {
        return Ok(None);
    };
    let seq = id.to_str().ok().and_then(|id| id.parse().ok());
    seq.map(Some).ok_or_else(|| Fault::invalid("Last-Event-ID: give the number of a record"))
}

/// Who is told of records, and how much.
#[derive(Clone, Copy)]
pub(super) struct Telling {
    pub viewer: Option<LordId>,
    pub brief: bool,
    /// Records that have only what everyone is told are left out.
    pub own: bool,
}

impl Telling {
    pub fn frame(self, record: &Record) -> Option<String> {
        if self.brief {
            record.bulletin(self.viewer).map(|told| frame(record.seq(), &told))
        } else {
            record.told(self.viewer).map(|told| frame(record.seq(), &told))
        }
    }
}

pub(super) fn frame(seq: u64, told: &impl Serialize) -> String {
    let told = serde_json::to_string(told).expect("every key in a record is text");
    format!("id: {seq}\ndata: {told}\n\n")
}

/// The data of an event named `heartbeat`.
#[derive(Serialize, ToSchema)]
pub(super) struct Heartbeat {
    /// The stream has passed this record, so it is good as `after`.
    seq: u64,
}

fn heartbeat(seq: u64) -> String {
    format!("event: heartbeat\n{}", frame(seq, &Heartbeat { seq }))
}

/// What a stream has to send next.
pub(super) enum Next {
    Frames(String),
    /// It has been quiet for long, and has passed over the records up to this one.
    Nothing {
        through: u64,
    },
}

enum Stream {
    Lords(Listening),
    Operators(Overseeing),
}

impl Stream {
    /// The next frames, or none if the stream is over.
    async fn next(&mut self) -> Result<Option<Next>> {
        match self {
            Stream::Lords(stream) => stream.next().await,
            Stream::Operators(stream) => stream.next().await,
        }
    }
}
