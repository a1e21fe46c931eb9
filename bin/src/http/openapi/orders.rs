//! The schemas of the orders and of their replies, from the table of commands.

use holdfast_world::text::{Name, merge};
use holdfast_world::{Command, WorldTime};
use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use super::reference;

// A route names one of these four, and `add` puts the real schema in its place.

#[derive(ToSchema)]
#[schema(as = Order)]
pub(in crate::http) struct AnyOrder {}

#[derive(ToSchema)]
#[schema(as = Reply)]
pub(in crate::http) struct OrderReply {}

#[derive(ToSchema)]
pub(in crate::http) struct Accepted {}

#[derive(ToSchema)]
pub(in crate::http) struct Refused {}

/// Adds `order.NAME` and `reply.NAME` for each command, and the schemas that stand for any command.
pub(super) fn add(schemas: &mut Value) {
    let (mut mapping, mut details) = (Map::new(), Map::new());
    for command in Command::all() {
        let ((order, in_order), (reply, in_reply)) = (command.schema(), command.reply_schema());
        for (name, schema) in in_order.into_iter().chain(in_reply) {
            let known = &mut schemas[&name];
            assert!(known.is_null() || *known == schema, "two types have the schema name {name}");
            *known = schema;
        }
        for (key, detail) in reply["properties"].as_object().into_iter().flatten() {
            // A field has one type in every reply, but not always one meaning.
            let known = details.entry(key).or_insert_with(|| detail.clone());
            if let Some(known) =
                known.as_object_mut().filter(|it| Some(&**it) != detail.as_object())
            {
                known.shift_remove("description");
            }
        }
        let name = format!("order.{}", command.name());
        mapping.insert(command.name().into(), reference(&name)["$ref"].take());
        schemas[name] = whole_order(command, order);
        schemas[format!("reply.{}", command.name())] =
            extended(acceptance(command.is_for_operator()), reply);
    }
    let choices: Vec<_> = mapping.values().map(|path| json!({ "$ref": path })).collect();
    let discriminator = json!({ "propertyName": "command", "mapping": mapping });
    schemas["Order"] = json!({ "oneOf": choices, "discriminator": discriminator });

    let about = "The reply to any accepted order. `reply.NAME` has only one command's fields.";
    let accepted =
        extended(acceptance(true), json!({ "description": about, "properties": details }));
    let mut either = accepted.clone();
    merge(&mut either, refusal());
    either["description"] = "The reply to an order: `Accepted` or `Refused`.".into();
    either["properties"]["ok"] = json!({ "type": "boolean" });
    either["required"] = json!(["ok"]);
    either["oneOf"] = json!([reference("Accepted"), reference("Refused")]);
    (schemas["Accepted"], schemas["Refused"], schemas["Reply"]) = (accepted, refusal(), either);
}

/// A command's own fields, with those that every order has.
fn whole_order(command: &Command, own: Value) -> Value {
    let id = "The same id from the same sender gets the first reply again, and does nothing.";
    let mut order = json!({
        "properties": {
            "command": { "type": "string", "enum": [command.name()] },
            "id": { "type": ["string", "number"], "description": id },
        },
        "required": ["command"],
        "x-given-by": if command.is_for_operator() { "operator" } else { "lord" },
    });
    if !command.is_for_operator() {
        order["properties"]["by"] = reference(&Name::name());
    }
    extended(order, own)
}

/// What every reply has.
fn reply(ok: bool) -> Value {
    let seq = "The order's record. A preview and a malformed order have none, and no `time`.";
    let warnings = "In a preview, a sentence for each thing that could not be had back.";
    json!({
        "type": "object",
        "properties": {
            "ok": { "type": "boolean", "enum": [ok] },
            "seq": { "type": "integer", "minimum": 0, "description": seq },
            "time": reference(&WorldTime::name()),
            "warnings": { "type": "array", "items": { "type": "string" }, "description": warnings },
        },
        "required": ["ok"],
    })
}

/// What an accepted order's reply has, whatever its command. Only the operator's issue tokens.
fn acceptance(is_operators: bool) -> Value {
    let tokens = json!({ "properties": {
        "token": text("The token that the order issued, if any. Only the first reply has it."),
        "token_error": text("Why that token could not be stored. The order stands."),
    }});
    if is_operators { extended(reply(true), tokens) } else { reply(true) }
}

fn refusal() -> Value {
    let own = json!({
        "description": "The reply to a refused order, which changes nothing.",
        "properties": {
            "code": text("Why it was refused, for programs. Expect new ones."),
            "message": text("Why it was refused, for people."),
            "text": text("The same without the path of a field, if `message` begins with one."),
        },
        "required": ["code", "message"],
    });
    extended(reply(false), own)
}

fn text(description: &str) -> Value {
    json!({ "type": "string", "description": description })
}

/// An object's schema with the fields of both.
fn extended(mut base: Value, more: Value) -> Value {
    let required = [&base, &more].into_iter().filter_map(|it| it["required"].as_array());
    let required: Value = required.flatten().cloned().collect();
    merge(&mut base, more);
    base["required"] = required;
    base
}
