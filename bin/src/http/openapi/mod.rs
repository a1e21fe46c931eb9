//! The OpenAPI document, put together from the routes' and the orders' own types.

mod orders;
mod sides;

use std::sync::{Arc, LazyLock};

use axum::http::HeaderMap;
use axum::response::Response;
use serde_json::{Map, Value, json};
use utoipa::OpenApi;

pub(super) use self::orders::{Accepted, AnyOrder, OrderReply, Refused};
use super::encoding::{Piece, Wishes};
use super::fault::Fault;
use super::{battles, books, events, feed, metrics, odds, questions, reads, realm, renown};

const SCHEMAS: &str = "#/components/schemas/";

#[derive(OpenApi)]
#[openapi(
    info(title = "Holdfast", description = "One shard of a persistent medieval war game."),
    paths(
        super::orders::command,
        super::orders::batch,
        super::orders::preview,
        odds::odds,
        super::positions::positions,
        reads::me,
        super::invitations::invite,
        super::invitations::invitations,
        super::invitations::revoke_invitation,
        super::joining::join,
        super::joining::check_invitation,
        super::devices::link,
        super::devices::sign_in,
        super::devices::list_tokens,
        super::devices::revoke_token,
        reads::time,
        reads::step,
        reads::state,
        reads::rules,
        super::guide::rulebook,
        super::guide::counsel,
        realm::map,
        realm::realm,
        realm::standings,
        renown::renown,
        events::events,
        feed::feed,
        feed::headlines,
        battles::reports,
        battles::replay,
        questions::why,
        questions::series,
        questions::find,
        questions::log,
        super::lookup::names,
        super::lookup::story,
        super::lookup::moment,
        super::lookup::kinds,
        books::ledger,
        books::battles,
        books::table,
        metrics::metrics,
        super::health::health,
        document,
    ),
    components(schemas(Fault, events::Heartbeat))
)]
struct Routes;

/// Read this document
#[utoipa::path(get, path = "/v1/openapi.json", security(()), responses(
    (status = 200, description = "OpenAPI 3.1", body = Object),
))]
pub(super) async fn document(asked: HeaderMap) -> Response {
    static DOCUMENT: LazyLock<[Arc<Piece>; 1]> =
        LazyLock::new(|| [Piece::new(assemble().to_string())]);
    Wishes::of(&asked).json(&*DOCUMENT, None)
}

fn assemble() -> Value {
    let mut document = json!(Routes::openapi());
    document["servers"] = json!([{ "url": "/", "description": "The shard that serves this" }]);
    document["components"]["securitySchemes"] =
        json!({ "token": { "type": "http", "scheme": "bearer" } });
    document["security"] = json!([{ "token": [] }]);
    let fault = json!({
        "description": "400 malformed, 401 no good token, 403 not allowed, 404 absent or hidden, \
            408, 413 or 429 past a limit, 503 busy, short of disk or stopping",
        "content": { "application/json": { "schema": reference("Fault") } },
    });
    for operation in operations(&mut document["paths"]) {
        operation["responses"]["default"] = fault.clone();
        operation["tags"] = json!([]);
    }
    orders::add(&mut document["components"]["schemas"]);
    sides::part(&mut document);
    document
}

fn operations(paths: &mut Value) -> impl Iterator<Item = &mut Value> {
    values(paths).flat_map(values)
}

/// Those of an object. Anything else has none.
fn values(object: &mut Value) -> impl Iterator<Item = &mut Value> {
    object.as_object_mut().into_iter().flat_map(Map::values_mut)
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("{SCHEMAS}{name}") })
}
