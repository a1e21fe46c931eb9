//! The OpenAPI document, put together from the routes' and the orders' own types.

use std::sync::{Arc, LazyLock};

use axum::http::HeaderMap;
use axum::response::Response;
use holdfast_world::text::{Name, merge};
use holdfast_world::{Command, WorldTime};
use serde_json::{Map, Value, json};
use utoipa::{OpenApi, ToSchema};

use super::encoding::{Piece, Wishes};
use super::fault::Fault;
use super::{battles, books, events, feed, metrics, odds, orders, questions, reads, realm, renown};

#[derive(OpenApi)]
#[openapi(
    info(title = "Holdfast", description = "One shard of a persistent medieval war game."),
    paths(
        orders::command,
        orders::batch,
        orders::preview,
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
    components(schemas(Fault))
)]
struct Routes;

/// Stands for the commands, which [`add_orders`] puts in its place.
#[derive(ToSchema)]
#[schema(as = Order)]
pub(super) struct AnyOrder {}

/// The reply to an order. An accepted one has further fields of its own, such as `arrives`.
#[derive(ToSchema)]
#[schema(as = Reply)]
#[expect(dead_code, reason = "the world writes replies; a test holds them to this")]
pub(super) struct OrderReply {
    ok: bool,
    /// The order's record. A preview and a malformed order have none.
    seq: Option<u64>,
    time: Option<WorldTime>,
    /// Why it was refused, for programs.
    code: Option<String>,
    /// Why it was refused, for people.
    message: Option<String>,
    /// In a preview, what the order would cost that cannot be had back.
    warnings: Option<Vec<String>>,
    /// The same without the path of the field at fault, if `message` begins with one.
    text: Option<String>,
    /// The token that the order issued. Only the first reply has it.
    token: Option<String>,
    /// Why the token could not be stored. The order stands.
    token_error: Option<String>,
}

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
    add_orders(&mut document["components"]["schemas"]);
    document["components"]["securitySchemes"] =
        json!({ "token": { "type": "http", "scheme": "bearer" } });
    document["security"] = json!([{ "token": [] }]);
    let fault = json!({
        "description": "400 malformed, 401 no good token, 403 not allowed, 404 absent or hidden, \
            408, 413 or 429 past a limit, 503 busy, short of disk or stopping",
        "content": { "application/json": { "schema": reference("Fault") } },
    });
    let paths = document["paths"].as_object_mut().into_iter().flat_map(Map::values_mut);
    for operation in paths.filter_map(Value::as_object_mut).flat_map(Map::values_mut) {
        operation["responses"]["default"] = fault.clone();
        operation["tags"] = json!([]);
    }
    document
}

/// Adds a schema for each command, and `Order` as the choice among them.
fn add_orders(schemas: &mut Value) {
    let mut mapping = Map::new();
    for command in Command::all() {
        let (own, components) = command.schema();
        components.into_iter().for_each(|(name, schema)| schemas[name] = schema);
        let name = format!("order.{}", command.name());
        mapping.insert(command.name().into(), reference(&name)["$ref"].take());
        schemas[name] = whole_order(command, own);
    }
    let choices: Vec<_> = mapping.values().map(|path| json!({ "$ref": path })).collect();
    let discriminator = json!({ "propertyName": "command", "mapping": mapping });
    schemas["Order"] = json!({ "oneOf": choices, "discriminator": discriminator });
}

/// A command's own fields, with those that every order has.
fn whole_order(command: &Command, own: Value) -> Value {
    let id = "The same id from the same sender gets the first reply again, and does nothing.";
    let mut order = json!({ "properties": {
        "command": { "type": "string", "enum": [command.name()] },
        "id": { "type": ["string", "number"], "description": id },
    }});
    if !command.is_for_operator() {
        order["properties"]["by"] = reference(&Name::name());
    }
    let required = own["required"].as_array().into_iter().flatten().cloned();
    let required: Value = [json!("command")].into_iter().chain(required).collect();
    merge(&mut order, own);
    order["required"] = required;
    order["x-given-by"] = if command.is_for_operator() { "operator" } else { "lord" }.into();
    order
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/components/schemas/{name}") })
}
