//! Turning OpenAPI's components into the definitions of a schema for TOML files.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use utoipa::ToSchema;

const PLACE: &str = "#/definitions/";

/// Schemas by name. A document gets only those that it reaches.
#[derive(Default)]
pub(super) struct Definitions(BTreeMap<String, Value>);

pub(super) fn reference(name: &str) -> Value {
    json!({ "$ref": format!("{PLACE}{name}") })
}

/// The name of the definition that `schema` refers to.
pub(super) fn referred(schema: &Value) -> Option<String> {
    Some(schema.get("$ref")?.as_str()?.rsplit('/').next()?.to_owned())
}

impl Definitions {
    /// The schema of `T`. What it refers to is defined.
    pub fn of<T: ToSchema>(&mut self) -> Value {
        let mut components = Vec::new();
        T::schemas(&mut components);
        let components = components.into_iter().map(|(name, schema)| (name, json!(schema)));
        self.add((json!(T::schema()), components.collect()))
    }

    /// Defines the `components` that are new, and returns the `schema` that refers to them.
    pub fn add(&mut self, (schema, components): (Value, Vec<(String, Value)>)) -> Value {
        let tidied = |mut schema: Value| {
            tidy(&mut schema);
            schema
        };
        for (name, component) in components {
            self.0.entry(name).or_insert_with(|| tidied(component));
        }
        tidied(schema)
    }

    pub fn define(&mut self, name: &str, schema: Value) {
        self.0.insert(name.to_owned(), schema);
    }

    /// Takes a definition out, to be changed and defined again.
    pub fn take(&mut self, name: &str) -> Option<Value> {
        self.0.remove(name)
    }

    /// The whole schema of a file whose top table is `root`.
    pub fn document(&self, title: &str, mut root: Value) -> Value {
        let mut reached = BTreeMap::new();
        self.gather(&mut root, &mut reached);
        let mut whole =
            json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": title });
        for (keyword, value) in root.as_object().into_iter().flatten() {
            whole[keyword] = value.clone();
        }
        whole["definitions"] = reached.into_iter().collect();
        whole
    }

    /// Copies into `reached` all that `schema` refers to. In draft 7 a reference hides the keywords
    /// beside it, so one that has any is written out, or put under `allOf` if it has `properties`.
    /// Taplo overflows its stack on an `allOf` of anything else.
    fn gather(&self, schema: &mut Value, reached: &mut BTreeMap<String, Value>) {
        if let (Some(name), Some(keywords)) = (referred(schema), schema.as_object_mut()) {
            let mut target = self.0.get(&name).expect("every reference is defined").clone();
            if keywords.len() > 1 {
                keywords.shift_remove("$ref");
                if target.get("properties").is_some() {
                    keywords.insert("allOf".into(), json!([reference(&name)]));
                } else {
                    add_missing(schema, target);
                }
            } else if !reached.contains_key(&name) {
                reached.insert(name.clone(), Value::Null);
                self.gather(&mut target, reached);
                reached.insert(name, target);
            }
        }
        parts(schema).into_iter().for_each(|part| self.gather(part, reached));
        // Taplo looks for the keys of a table in a list one `items` too deep. Of a table, that
        // keyword checks nothing.
        if let Some(name) = schema.get("items").and_then(referred)
            && let Some(row) = reached.get_mut(&name).filter(|row| row["type"] == "object")
        {
            row["items"] = reference(&name);
        }
    }
}

/// The schemas directly inside `schema`.
fn parts(schema: &mut Value) -> Vec<&mut Value> {
    let mut parts = Vec::new();
    for (keyword, value) in schema.as_object_mut().into_iter().flatten() {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(table)) => parts.extend(table.values_mut()),
            ("oneOf" | "anyOf" | "allOf" | "prefixItems" | "items", Value::Array(list)) => {
                parts.extend(list.iter_mut())
            }
            ("items" | "additionalProperties" | "propertyNames" | "then" | "else", one) => {
                parts.push(one);
            }
            _ => {}
        }
    }
    parts
}

fn add_missing(schema: &mut Value, more: Value) {
    if let (Value::Object(keywords), Value::Object(more)) = (schema, more) {
        for (keyword, value) in more {
            keywords.entry(keyword).or_insert(value);
        }
    }
}

/// Drops null, which TOML has not got, and whatever tells an editor nothing. Every table of known
/// keys is closed, since the reader refuses any other.
fn tidy(schema: &mut Value) {
    parts(schema).into_iter().for_each(tidy);
    if let Some(name) = referred(schema) {
        schema["$ref"] = format!("{PLACE}{name}").into();
    }
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.retain(|keyword, value| match keyword.as_str() {
        "format" => false,
        "default" => value.is_string() || value.is_number() || value.is_boolean(),
        "propertyNames" => *value != json!({ "type": "string" }),
        _ => true,
    });
    if let Some(Value::String(text)) = keywords.get_mut("description") {
        *text = text.replace('\n', " ").replace("[`", "`").replace("`]", "`");
    }
    if let Some(Value::Array(types)) = keywords.get_mut("type") {
        types.retain(|kind| kind != "null");
        if types.len() == 1 {
            let only = types.remove(0);
            keywords.insert("type".into(), only);
        }
    }
    if let Some(tuple) = keywords.shift_remove("prefixItems") {
        let rest = keywords.insert("items".into(), tuple);
        keywords.extend(rest.map(|rest| ("additionalItems".to_owned(), rest)));
    }
    if keywords.contains_key("properties") {
        keywords.entry("additionalProperties").or_insert(false.into());
    }
    if let Some(Value::Array(choices)) = keywords.get_mut("oneOf") {
        choices.retain(|choice| choice["type"] != "null");
        if let Some(joined) = as_one(choices) {
            keywords.shift_remove("oneOf");
            add_missing(schema, joined);
        }
    }
}

/// One schema that means the same as a choice among these, if their types alone tell them apart.
/// An editor then offers the key once, and says plainly which types it takes.
fn as_one(choices: &[Value]) -> Option<Value> {
    if let [only] = choices {
        return Some(only.clone());
    }
    let mut types = Vec::new();
    for choice in choices {
        let kind = choice["type"].as_str()?;
        if types.contains(&kind)
            || ["object", "number"].contains(&kind)
            || choice["enum"].is_array()
        {
            return None;
        }
        types.push(kind);
    }
    let mut joined = json!({ "type": types });
    choices.iter().for_each(|choice| add_missing(&mut joined, choice.clone()));
    Some(joined)
}
