//! Whether a proxy should send requests here.

use std::sync::Arc;

use axum::Json;
use axum::extract::{RawQuery, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa::openapi::{ObjectBuilder, Type};

use super::api::Api;
use super::fault::Fault;
use crate::shard::{Role, Unavailable};

/// How a shard is. Only one with a bucket has a `role`, an `epoch` and `lag_seconds`.
#[derive(Default, Serialize, ToSchema)]
pub(super) struct Health {
    ok: bool,
    /// If it is not ok, what an order would be told: `follower` or `bucket_away`.
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(schema_with = role_schema)]
    role: Option<&'static str>,
    /// How many writers the bucket has had.
    #[serde(skip_serializing_if = "Option::is_none")]
    epoch: Option<u64>,
    /// How far the bucket is behind the writer, or any other shard behind the bucket.
    #[serde(skip_serializing_if = "Option::is_none")]
    lag_seconds: Option<f64>,
}

fn role_schema() -> ObjectBuilder {
    ObjectBuilder::new().schema_type(Type::String).enum_values(Some(Role::ALL.map(Role::name)))
}

/// Check that the shard takes orders
///
/// A shard that cannot commit stops listening.
#[utoipa::path(get, path = "/healthz", security(()),
    params(("for" = Option<String>, Query, description = "With `reads`, any shard that serves reads is healthy")),
    responses(
        (status = 200, description = "It does", body = Health),
        (status = 503, description = "It is a follower, or its bucket is away", body = Health),
    ),
)]
pub(super) async fn health(State(api): State<Arc<Api>>, RawQuery(query): RawQuery) -> Response {
    let Some(standing) = api.shard.standing() else {
        return Json(Health { ok: true, ..Health::default() }).into_response();
    };
    let is_for_reads = query.is_some_and(|query| query.split('&').any(|pair| pair == "for=reads"));
    // A writer that has slept does not yet know whether it has been replaced.
    let refusal = standing.refusal().or((!standing.is_sure).then_some(Unavailable::BucketAway));
    let fault = refusal.filter(|_| !is_for_reads).map(Fault::from);
    let ok = fault.is_none();
    let (code, message) = fault.map(|fault| (fault.code, fault.message)).unzip();
    let (role, epoch) = (Some(standing.role.name()), Some(standing.epoch));
    let lag_seconds = Some(standing.lag.as_secs_f64());
    let status = if ok { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    (status, Json(Health { ok, code, message, role, epoch, lag_seconds })).into_response()
}
