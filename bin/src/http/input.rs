//! Reading a request's query, path and body, within the limits.

use std::borrow::Cow;
use std::sync::Arc;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{FromRequestParts, Query, RawPathParams};
use axum::http::StatusCode;
use axum::http::request::Parts;
use futures_util::StreamExt;
use holdfast_world::Refusal;
use holdfast_world::text::{self, parse_json, quoted};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use utoipa::openapi::{ObjectBuilder, RefOr, Schema, Type};
use utoipa::{PartialSchema, ToSchema};

use super::api::Api;
use super::budget::Budget;
use super::caller::Caller;
use super::fault::{Fault, Result};
use super::limits::{BYTES_A_REQUEST, LORDS_BODY, LORDS_TEXT, OPERATORS_BODY, STRANGERS_BODY};
use super::reading::Lane;

/// A longer body from a lord is parsed off the runtime, under their budget for reading.
const INLINE_BYTES: usize = 4096;

/// A query string.
pub(super) struct Params<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Params<T> {
    type Rejection = Fault;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Params<T>> {
        let query = Query::try_from_uri(&parts.uri).map_err(|rejection| {
            let told = rejection.body_text();
            let cause = told.split_once(": ").map_or(&*told, |(_, cause)| cause);
            Fault::invalid(format!("in the query: {cause}"))
        });
        Ok(Params(query?.0))
    }
}

/// The variable part of a route's path, decoded. It is empty if the route has none.
pub(super) struct Tail(pub String);

impl<S: Send + Sync> FromRequestParts<S> for Tail {
    type Rejection = Fault;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Tail> {
        let params = RawPathParams::from_request_parts(parts, state).await;
        let params = params.map_err(|_| Fault::invalid("the path is not UTF-8"))?;
        Ok(Tail(params.iter().map(|(_, value)| value).collect()))
    }
}

/// How many of something a request asks for: from 1 to `MOST`, or `USUAL` if it does not say.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(transparent)]
pub(super) struct HowMany<const USUAL: usize, const MOST: usize>(Option<usize>);

impl<const USUAL: usize, const MOST: usize> HowMany<USUAL, MOST> {
    pub fn is_given(self) -> bool {
        self.0.is_some()
    }

    /// The number, or a failure that names the `field`.
    pub fn check(self, field: &str) -> Result<usize> {
        let count = Some(self.0.unwrap_or(USUAL)).filter(|count| (1..=MOST).contains(count));
        count.ok_or_else(|| Fault::invalid(format!("{field}: give 1 to {MOST}")))
    }
}

impl<const USUAL: usize, const MOST: usize> PartialSchema for HowMany<USUAL, MOST> {
    fn schema() -> RefOr<Schema> {
        let count = ObjectBuilder::new().schema_type(Type::Integer).default(Some(USUAL.into()));
        count.minimum(Some(1)).maximum(Some(MOST)).into()
    }
}

impl<const USUAL: usize, const MOST: usize> ToSchema for HowMany<USUAL, MOST> {}

/// A body of up to `most` bytes.
pub(super) async fn bytes(api: &Api, body: Body, most: usize) -> Result<Bytes> {
    let too_large = || Fault::too_large(format!("a body may have {most} bytes at most"));
    if body.size_hint().lower() > most as u64 {
        return Err(too_large());
    }
    let whole = async {
        let (mut chunks, mut whole) = (body.into_data_stream(), Vec::new());
        while let Some(chunk) = chunks.next().await {
            let chunk =
                chunk.map_err(|error| Fault::invalid(format!("the body broke off: {error}")))?;
            if whole.len() + chunk.len() > most {
                return Err(too_large());
            }
            whole.extend_from_slice(&chunk);
        }
        Ok(whole.into())
    };
    tokio::time::timeout(api.limits.patience, whole).await.unwrap_or_else(|_| {
        let message = format!("the body did not arrive within {:?}", api.limits.patience);
        Err(Fault::new(StatusCode::REQUEST_TIMEOUT, "too_slow", message))
    })
}

/// A body as JSON, whatever its stated type.
async fn json(api: &Arc<Api>, caller: &Caller, body: Body) -> Result<Value> {
    parsed(api, caller, body, |text| Ok(parse_json(text)?)).await
}

/// What `parse` makes of a body's text. An empty one is an empty object.
pub(super) async fn parsed<T: Send + 'static>(
    api: &Arc<Api>,
    caller: &Caller,
    body: Body,
    parse: fn(&str) -> std::result::Result<T, Refusal>,
) -> Result<T> {
    let most = if caller.lord.is_some() { LORDS_BODY } else { OPERATORS_BODY };
    let bytes = bytes(api, body, most).await?;
    if bytes.len() >= BYTES_A_REQUEST {
        caller.account.charge(Budget::Requests, (bytes.len() / BYTES_A_REQUEST) as f64);
    }
    let (is_lords, length) = (caller.lord.is_some(), bytes.len());
    let read = move || {
        let text = text_of(&bytes)?;
        let text = if text.trim().is_empty() { "{}" } else { &text };
        if is_lords && text.len() > LORDS_TEXT {
            check_texts("the body", &parse_json(text).map_err(Refusal::from)?)?;
        }
        Ok(parse(text)?)
    };
    if is_lords && length > INLINE_BYTES {
        return api.aside(caller, Lane::Quick, move |_, _| read()).await;
    }
    read()
}

fn text_of(bytes: &[u8]) -> Result<Cow<'_, str>> {
    text::decode(bytes).map_err(|_| Fault::invalid("the body is not UTF-8"))
}

/// Refuses a text or a key that is too long, anywhere in `value`, which stands `under` a key.
fn check_texts(under: &str, value: &Value) -> Result<()> {
    let check = |text: &str| match text.len() {
        ..=LORDS_TEXT => Ok(()),
        length => Err(Fault::invalid(format!(
            "{under}: {} has {length} bytes, and a text may have {LORDS_TEXT} at most",
            quoted(text)
        ))),
    };
    match value {
        Value::String(text) => check(text),
        Value::Array(items) => items.iter().try_for_each(|item| check_texts(under, item)),
        Value::Object(table) => table
            .iter()
            .try_for_each(|(key, value)| check(key).and_then(|()| check_texts(key, value))),
        _ => Ok(()),
    }
}

/// A body as a `T`.
pub(super) async fn typed<T: DeserializeOwned>(
    api: &Arc<Api>,
    caller: &Caller,
    body: Body,
) -> Result<T> {
    Ok(text::read(&json(api, caller, body).await?).map_err(Refusal::from)?)
}

/// The same from someone who has no token, and so no budget.
pub(super) async fn from_stranger<T: DeserializeOwned>(api: &Api, body: Body) -> Result<T> {
    let json = parse_json(&text_of(&bytes(api, body, STRANGERS_BODY).await?)?);
    Ok(text::read(&json.map_err(Refusal::from)?).map_err(Refusal::from)?)
}
