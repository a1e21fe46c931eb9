//! Whether a proxy should send requests here.

use std::sync::Arc;

use axum::Json;
use axum::extract::{RawQuery, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;

use super::api::Api;
use super::fault::Fault;
use crate::shard::Unavailable;

/// Check that the shard takes orders
///
/// A shard that cannot commit stops listening. One that has a bucket also gives its `role`, `epoch`
/// and `lag_seconds`.
#[utoipa::path(get, path = "/healthz", security(()),
    params(("for" = Option<String>, Query, description = "With `reads`, any shard that serves reads is healthy")),
    responses(
        (status = 200, description = "It does", body = Object, example = json!({"ok": true})),
        (status = 503, description = "It is a follower, or its bucket is away", body = Object),
    ),
)]
pub(super) async fn health(State(api): State<Arc<Api>>, RawQuery(query): RawQuery) -> Response {
    let Some(standing) = api.shard.standing() else {
        return ([(header::CONTENT_TYPE, "application/json")], r#"{"ok":true}"#).into_response();
    };
    let is_for_reads = query.is_some_and(|query| query.split('&').any(|pair| pair == "for=reads"));
    // A writer that has slept does not yet know whether it has been replaced.
    let refusal = standing.refusal().or((!standing.is_sure).then_some(Unavailable::BucketAway));
    let (status, mut body) = match refusal.filter(|_| !is_for_reads) {
        Some(refusal) => (StatusCode::SERVICE_UNAVAILABLE, json!(Fault::from(refusal))),
        None => (StatusCode::OK, json!({ "ok": true })),
    };
    body["role"] = standing.role.name().into();
    body["epoch"] = standing.epoch.into();
    body["lag_seconds"] = standing.lag.as_secs_f64().into();
    (status, Json(body)).into_response()
}
