//! Parting what a shard sends from what it reads.
//!
//! A Rust type has one schema, which allows all that may be read: a time as text, and null for a
//! field that is left out. A shard sends neither. So each schema that a reply reaches is narrowed,
//! and if a request reaches it too, the request keeps the wider one as `NAMEInput`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{SCHEMAS, operations, reference, values};

type Names = BTreeSet<String>;

/// What a shard sends back in the form in which it was given.
const AS_WRITTEN: [&str; 2] = ["Order", "Ruleset"];

const TIMES: [(&str, &str); 2] = [
    ("WorldTime", "An instant, in milliseconds of world time since the founding."),
    ("Span", "A length of time, in milliseconds."),
];

pub(super) fn part(document: &mut Value) {
    let mut schemas = document["components"]["schemas"].take();
    let paths = &mut document["paths"];
    let mut replies: Vec<_> = responses(paths).map(|body| body.clone()).collect();
    let names = schemas.as_object().into_iter().flat_map(|all| all.keys());
    replies.extend(names.filter(|name| name.starts_with("reply.")).map(|name| reference(name)));
    let sent = reached(replies, &schemas, |name| !AS_WRITTEN.contains(&name));
    let written = requests(paths).map(|body| body.clone()).chain(AS_WRITTEN.map(reference));
    let read = reached(written.collect(), &schemas, |_| true);

    let twofold = with_times(&sent & &read, &schemas);
    let widen = &mut |schema: &mut Value| {
        if let Some(name) = target(schema).filter(|name| twofold.contains(*name)) {
            schema["$ref"] = format!("{SCHEMAS}{name}Input").into();
        }
        // Generators take a field with a default for one that is always there.
        if let Some(default) = schema.as_object_mut().and_then(|it| it.shift_remove("default")) {
            schema["x-default"] = default;
        }
    };
    requests(paths).for_each(|body| visit(body, widen));
    for name in &read {
        let mut schema = schemas[name].clone();
        visit(&mut schema, widen);
        let suffix = if twofold.contains(name) { "Input" } else { "" };
        schemas[format!("{name}{suffix}")] = schema;
    }

    for name in &sent - &read {
        visit(&mut schemas[name], &mut forbid_null_where_optional);
    }
    for (name, about) in TIMES.into_iter().filter(|(name, _)| sent.contains(*name)) {
        schemas[name] = json!({ "type": "integer", "minimum": 0, "description": about });
    }
    document["components"]["schemas"] = schemas;
}

fn requests(paths: &mut Value) -> impl Iterator<Item = &mut Value> {
    operations(paths).filter_map(|operation| operation.get_mut("requestBody")).flat_map(bodies)
}

fn responses(paths: &mut Value) -> impl Iterator<Item = &mut Value> {
    operations(paths).flat_map(|operation| values(&mut operation["responses"])).flat_map(bodies)
}

/// The schemas of a request's or a response's content.
fn bodies(message: &mut Value) -> impl Iterator<Item = &mut Value> {
    let content = message.get_mut("content").into_iter().flat_map(values);
    content.filter_map(|kind| kind.get_mut("schema"))
}

/// The names that `open` refers to, at any remove, by way of those that are `followed`.
fn reached(mut open: Vec<Value>, schemas: &Value, followed: fn(&str) -> bool) -> Names {
    let mut names = Names::new();
    while let Some(mut schema) = open.pop() {
        visit(&mut schema, &mut |part| {
            let name = target(part).filter(|name| followed(name) && names.insert((*name).into()));
            open.extend(name.map(|name| schemas[name].clone()));
        });
    }
    names
}

/// Those of `names` that are a time or hold one.
fn with_times(mut names: Names, schemas: &Value) -> Names {
    names.retain(|name| {
        let held = reached(vec![reference(name)], schemas, |_| true);
        TIMES.iter().any(|(time, _)| held.contains(*time))
    });
    names
}

/// The name of the schema that this one refers to.
fn target(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix(SCHEMAS)
}

/// Calls `each` on a schema and on every schema that is written inside it.
fn visit(schema: &mut Value, each: &mut dyn FnMut(&mut Value)) {
    each(schema);
    for (keyword, value) in schema.as_object_mut().into_iter().flatten() {
        match (keyword.as_str(), value) {
            ("items" | "additionalProperties" | "propertyNames", inner) => visit(inner, each),
            ("properties", fields) => values(fields).for_each(|inner| visit(inner, each)),
            ("oneOf" | "anyOf" | "allOf" | "prefixItems", Value::Array(list)) => {
                list.iter_mut().for_each(|inner| visit(inner, each));
            }
            _ => {}
        }
    }
}

/// A field that a reply may leave out is never null, unless its description has "or null". One
/// that is always sent, and may be null, is marked `#[schema(required)]`.
fn forbid_null_where_optional(schema: &mut Value) {
    let required = schema["required"].as_array().cloned().unwrap_or_default();
    let fields = schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten();
    for (_, field) in fields.filter(|(name, _)| !required.iter().any(|it| it == name.as_str())) {
        if field["description"].as_str().is_some_and(|about| about.contains("or null")) {
            continue;
        }
        if let Some(Value::Array(types)) = field.get_mut("type") {
            types.retain(|it| it != "null");
            if let [only] = &types[..] {
                field["type"] = only.clone();
            }
        }
        if let Some(Value::Array(choices)) = field.get_mut("oneOf") {
            choices.retain(|it| it["type"] != "null");
        }
    }
}
