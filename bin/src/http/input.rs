//! Reading a request's query, path and body, within the limits.

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{FromRequestParts, Query, RawPathParams};
use axum::http::StatusCode;
use axum::http::request::Parts;
use futures_util::StreamExt;
use holdfast_world::Refusal;
use holdfast_world::text::{self, parse_json};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::api::{Api, locked};
use super::caller::Caller;
use super::fault::{Fault, Result};
use super::limits::{BYTES_A_REQUEST, LORDS_BODY, OPERATORS_BODY};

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

/// How many entries a list is to have.
pub(super) fn limit(asked: Option<usize>, usual: usize, most: usize) -> Result<usize> {
    let limit = Some(asked.unwrap_or(usual)).filter(|limit| (1..=most).contains(limit));
    limit.ok_or_else(|| Fault::invalid(format!("limit: give 1 to {most}")))
}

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
pub(super) async fn json(api: &Api, caller: &Caller, body: Body) -> Result<Value> {
    parsed(api, caller, body, |text| Ok(parse_json(text)?)).await
}

/// What `parse` makes of a body's text. An empty one is an empty object.
pub(super) async fn parsed<T>(
    api: &Api,
    caller: &Caller,
    body: Body,
    parse: fn(&str) -> std::result::Result<T, Refusal>,
) -> Result<T> {
    let most = if caller.lord.is_some() { LORDS_BODY } else { OPERATORS_BODY };
    let bytes = bytes(api, body, most).await?;
    if bytes.len() >= BYTES_A_REQUEST {
        locked(&caller.account.allowance).surcharge(bytes.len() / BYTES_A_REQUEST);
    }
    let text = text::decode(&bytes).map_err(|_| Fault::invalid("the body is not UTF-8"))?;
    Ok(parse(if text.trim().is_empty() { "{}" } else { &text })?)
}

/// A body as a `T`.
pub(super) async fn typed<T: DeserializeOwned>(
    api: &Api,
    caller: &Caller,
    body: Body,
) -> Result<T> {
    Ok(text::read(&json(api, caller, body).await?).map_err(Refusal::from)?)
}
