//! The table of routes, and the headers that every response has.

use std::sync::Arc;

use axum::Router;
use axum::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use axum::http::{Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use holdfast_world::text::quoted;

use super::api::Api;
use super::caller::Caller;
use super::fault::Fault;
use super::{
    battles, books, console, devices, events, feed, guide, health, invitations, joining, lookup,
    metrics, odds, openapi, orders, questions, reads, realm, renown,
};

/// Each route asks for its own token, by taking a [`Caller`] or an `Operator`.
pub(super) fn router(api: Arc<Api>) -> Router {
    Router::new()
        .route("/v1/commands", post(orders::command))
        .route("/v1/batch", post(orders::batch))
        .route("/v1/preview", post(orders::preview))
        .route("/v1/odds", post(odds::odds))
        .route("/v1/positions", post(super::positions::positions))
        .route("/v1/me", get(reads::me))
        .route("/v1/invitations", get(invitations::invitations).post(invitations::invite))
        .route("/v1/invitations/{id}/revoke", post(invitations::revoke_invitation))
        .route("/v1/join", post(joining::join))
        .route("/v1/join/check", post(joining::check_invitation))
        .route("/v1/devices/link", post(devices::link))
        .route("/v1/devices/sign_in", post(devices::sign_in))
        .route("/v1/tokens", get(devices::list_tokens))
        .route("/v1/tokens/{id}/revoke", post(devices::revoke_token))
        .route("/v1/time", get(reads::time))
        .route("/v1/state", get(reads::state))
        .route("/v1/state/", get(reads::state))
        .route("/v1/state/{*path}", get(reads::state))
        .route("/v1/rules", get(reads::rules))
        .route("/v1/rulebook", get(guide::rulebook))
        .route("/v1/counsel", get(guide::counsel))
        .route("/v1/map", get(realm::map))
        .route("/v1/realm", get(realm::realm))
        .route("/v1/standings", get(realm::standings))
        .route("/v1/renown", get(renown::renown))
        .route("/v1/events", get(events::events))
        .route("/v1/feed", get(feed::feed))
        .route("/v1/headlines", get(feed::headlines))
        .route("/v1/reports", get(battles::reports))
        .route("/v1/battles/{number}/replay", get(battles::replay))
        .route("/v1/why/{*path}", get(questions::why))
        .route("/v1/series/{*path}", get(questions::series))
        .route("/v1/find", get(questions::find))
        .route("/v1/log", get(questions::log))
        .route("/v1/names", get(lookup::names))
        .route("/v1/story/{*path}", get(lookup::story))
        .route("/v1/moment", get(lookup::moment))
        .route("/v1/kinds", get(lookup::kinds))
        .route("/v1/ledger/{*path}", get(books::ledger))
        .route("/v1/battles", get(books::battles))
        .route("/v1/tables/{table}", get(books::table))
        .route("/v1/step", post(reads::step))
        .route("/v1/openapi.json", get(openapi::document))
        .route("/metrics", get(metrics::metrics))
        .route("/healthz", get(health::health))
        .merge(console::routes())
        .method_not_allowed_fallback(wrong_method)
        .fallback(no_route)
        .with_state(api)
}

async fn no_route(_: Caller, uri: Uri) -> Fault {
    Fault::not_found(format!(
        "there is no route {}; /v1/openapi.json lists them",
        quoted(uri.path())
    ))
}

async fn wrong_method(method: Method) -> Fault {
    let message = format!("this route does not take {method}; the Allow header says what it takes");
    Fault::new(StatusCode::METHOD_NOT_ALLOWED, "wrong_method", message)
}

/// Any page may call the API: a token is never a cookie, so a page has only the one it was given.
pub(super) fn add_common_headers(headers: &mut HeaderMap) {
    const COMMON: [(HeaderName, &str); 4] = [
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
        (header::ACCESS_CONTROL_EXPOSE_HEADERS, "*"),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    for (name, value) in COMMON {
        headers.entry(name).or_insert(HeaderValue::from_static(value));
    }
}

/// The answer to a browser that asks whether it may call.
pub(super) fn preflight() -> Response {
    let allowed = [
        (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST"),
        (header::ACCESS_CONTROL_ALLOW_HEADERS, "authorization, *"),
        (header::ACCESS_CONTROL_MAX_AGE, "86400"),
    ];
    (StatusCode::NO_CONTENT, allowed).into_response()
}
