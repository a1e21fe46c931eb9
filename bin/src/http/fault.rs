//! How a request fails: in the same JSON as a refused order.

use std::time::Duration;

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use holdfast_world::text::cut_short;
use holdfast_world::{PathError, Refusal};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa::openapi::{ObjectBuilder, Type};

use crate::shard::Unavailable;
use crate::{folder, history};

pub(super) type Result<T> = std::result::Result<T, Fault>;

/// Why a request failed.
#[derive(Debug, Serialize, ToSchema)]
pub(super) struct Fault {
    #[schema(schema_with = never_ok)]
    ok: bool,
    /// The reason for programs, such as `rate_limited`.
    pub code: String,
    /// The reason for people.
    pub message: String,
    /// With `unauthorized`, what is wrong with the token.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<BadToken>,
    #[serde(skip)]
    status: StatusCode,
    #[serde(skip)]
    wait: Duration,
}

fn never_ok() -> ObjectBuilder {
    ObjectBuilder::new().schema_type(Type::Boolean).enum_values(Some([false]))
}

#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum BadToken {
    Missing,
    Unknown,
    Revoked,
}

impl Fault {
    pub fn new(status: StatusCode, code: &str, message: impl ToString) -> Fault {
        let (code, message) = (code.into(), cut_short(message.to_string()));
        Fault { ok: false, code, message, reason: None, status, wait: Duration::ZERO }
    }

    pub fn invalid(message: impl ToString) -> Fault {
        Fault::new(StatusCode::BAD_REQUEST, "invalid", message)
    }

    /// The request was understood, and the rules refuse it.
    pub fn refused(refusal: Refusal) -> Fault {
        Fault::new(status_of(&refusal), refusal.code(), refusal.message())
    }

    pub fn unauthorized(reason: BadToken) -> Fault {
        let message = match reason {
            BadToken::Missing => "send a token, as `Authorization: Bearer TOKEN`",
            BadToken::Unknown => {
                "this token is unknown here; check that it is whole, and this world's"
            }
            BadToken::Revoked => {
                "this token has been revoked; sign in by a link from another of your devices, or \
                 ask the operator for one"
            }
        };
        let fault = Fault::new(StatusCode::UNAUTHORIZED, "unauthorized", message);
        Fault { reason: Some(reason), ..fault }
    }

    pub fn not_yours(message: impl ToString) -> Fault {
        Fault::new(StatusCode::FORBIDDEN, "not_yours", message)
    }

    pub fn not_found(message: impl ToString) -> Fault {
        Fault::new(StatusCode::NOT_FOUND, "not_found", message)
    }

    pub fn too_large(message: String) -> Fault {
        Fault::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", message)
    }

    pub fn too_many(code: &str, message: String, wait: Duration) -> Fault {
        Fault::new(StatusCode::TOO_MANY_REQUESTS, code, message).retry_in(wait)
    }

    pub fn retry_in(self, wait: Duration) -> Fault {
        Fault { wait, ..self }
    }

    /// How long to wait, if that is all that it asks.
    pub fn into_wait(self) -> Result<Duration> {
        if self.status == StatusCode::TOO_MANY_REQUESTS { Ok(self.wait) } else { Err(self) }
    }

    /// The cause goes to the operator's log alone, since it may name files and secrets.
    pub fn internal(cause: impl std::fmt::Display) -> Fault {
        tracing::error!("a request failed: {cause}");
        let message = "the shard could not answer; its operator will find the cause in its output";
        Fault::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", message)
    }
}

/// The status that goes with a refusal by the rules.
pub(super) fn status_of(refusal: &Refusal) -> StatusCode {
    match refusal.code() {
        "not_yours" => StatusCode::FORBIDDEN,
        _ => StatusCode::UNPROCESSABLE_ENTITY,
    }
}

impl IntoResponse for Fault {
    fn into_response(self) -> Response {
        let mut response = (self.status, Json(&self)).into_response();
        let headers = response.headers_mut();
        match self.status {
            StatusCode::UNAUTHORIZED => {
                headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))
            }
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                headers.insert(header::RETRY_AFTER, (self.wait.as_secs() + 1).into())
            }
            _ => None,
        };
        response
    }
}

impl From<Unavailable> for Fault {
    fn from(cause: Unavailable) -> Fault {
        match cause {
            Unavailable::Busy => Fault::new(StatusCode::SERVICE_UNAVAILABLE, "busy", cause),
            Unavailable::Following => {
                Fault::new(StatusCode::SERVICE_UNAVAILABLE, "follower", cause)
            }
            Unavailable::BucketAway => {
                Fault::new(StatusCode::SERVICE_UNAVAILABLE, "bucket_away", cause)
            }
            _ => Fault::new(StatusCode::SERVICE_UNAVAILABLE, "stopped", cause),
        }
    }
}

impl From<Refusal> for Fault {
    fn from(refusal: Refusal) -> Fault {
        Fault::new(StatusCode::BAD_REQUEST, refusal.code(), refusal.message())
    }
}

/// What is hidden and what is not there get the same answer.
impl From<PathError> for Fault {
    fn from(error: PathError) -> Fault {
        Fault::not_found(error)
    }
}

impl From<history::Error> for Fault {
    fn from(error: history::Error) -> Fault {
        match error {
            history::Error::Path(error) => error.into(),
            history::Error::Outside(message) | history::Error::Invalid(message) => {
                Fault::invalid(message)
            }
            error => Fault::internal(error),
        }
    }
}

impl From<folder::Error> for Fault {
    fn from(error: folder::Error) -> Fault {
        Fault::internal(error)
    }
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Fault {
        Fault::internal(error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_queue_is_503_and_says_when_to_retry() {
        let fault = Fault::from(Unavailable::Busy);
        assert_eq!(fault.code, "busy");
        let response = fault.into_response();
        assert_eq!(response.status(), 503);
        assert_eq!(response.headers()["retry-after"], "1");
    }
}
