//! JSON Schemas for editors, made from the types that read rules, scenarios and set-ups.
//!
//! Each is of draft 7 and stands alone, since Taplo follows no reference to a file beside it.

mod comments;
mod definitions;

use holdfast_battle::{castle, field, fort, skirmish};
use holdfast_world::battles::Engine;
use holdfast_world::{Command, Founding, Name, Overlay};
use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use self::definitions::{Definitions, reference};
use crate::expect::CONDITIONS;
use crate::fight::MAX_RUNS;
use crate::scenario::WrittenStep;

/// A kind of file that people write.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(crate) enum Kind {
    /// Changes to the rules
    Rules,
    /// A world, and the steps that test it
    Scenario,
    /// One battle, of any engine
    #[value(alias = "set-up")]
    Setup,
}

impl Kind {
    pub fn schema(self) -> Value {
        let mut all = Definitions::default();
        let rules = rules(&mut all);
        all.define("Rules", rules.clone());
        all.define("Expectations", expectations());
        let (title, mut root) = match self {
            Kind::Rules => ("Holdfast rules", rules),
            Kind::Scenario => ("A Holdfast scenario", scenario(&mut all)),
            Kind::Setup => ("A Holdfast battle set-up", setup(&mut all)),
        };
        root["properties"]["$schema"] = json!({ "type": "string" });
        all.document(title, root)
    }
}

/// `schema` as text, with a line for each definition and for each key of the file.
pub(crate) fn printed(schema: &Value) -> String {
    let lines = |table: &Map<String, Value>, indent: &str, show: &dyn Fn(&Value) -> String| {
        let line =
            |(key, value): (&String, &Value)| format!("{indent}  {}: {}", json!(key), show(value));
        format!("{{\n{}\n{indent}}}", table.iter().map(line).collect::<Vec<_>>().join(",\n"))
    };
    let part = |value: &Value| match value {
        Value::Object(table) => lines(table, "  ", &|value: &Value| value.to_string()),
        other => other.to_string(),
    };
    schema.as_object().map(|top| lines(top, "", &part)).unwrap_or_default()
}

fn rules(all: &mut Definitions) -> Value {
    let mut rules = all.of::<Overlay>();
    rules["properties"]["edition"]["description"] =
        "The edition of the default rules that these are merged over; 1 if absent.".into();
    rules["properties"]["extends"] = json!({
        "description": "A file to merge first, or several in order, relative to this one.",
        "type": ["string", "array"],
        "items": { "type": "string" },
    });
    comments::describe(&mut rules, all);
    rules
}

fn expectations() -> Value {
    let conditions: Map<_, _> = CONDITIONS.iter().map(|&word| (word.into(), json!({}))).collect();
    json!({
        "description": "Paths, each with the value that should be there or a table of conditions.",
        "type": "object",
        "additionalProperties": { "properties": conditions },
    })
}

fn seed() -> Value {
    json!({ "description": "The dice.", "type": "integer", "minimum": 0, "default": 1 })
}

fn scenario(all: &mut Definitions) -> Value {
    let order = order(all);
    all.define("Order", order);

    let mut step = all.of::<WrittenStep>();
    let keys = &mut step["properties"];
    keys["refused"]["type"] = json!(["string", "boolean"]);
    keys["reply"]["$ref"] = reference("Expectations")["$ref"].take();
    keys["expect"]["$ref"] = reference("Expectations")["$ref"].take();
    keys["send"]["type"] = "object".into();
    keys["send"]["anyOf"] = offered([reference("Order")]);
    // An order that must be refused may be malformed on purpose.
    step["if"] = json!({ "required": ["refused"], "properties": { "refused": { "not": { "const": false } } } });
    step["else"] = json!({ "properties": { "send": reference("Order") } });
    all.define("Step", step);

    let mut scenario = all.add(Founding::stated_schema());
    scenario["properties"]["seed"] = seed();
    scenario["properties"]["rules"] = reference("Rules");
    scenario["properties"]["steps"] = json!({ "type": "array", "items": reference("Step") });
    scenario["description"] = "A world, and steps that send orders, wait and expect.".into();
    scenario
}

fn order(all: &mut Definitions) -> Value {
    let mut lord = all.of::<Name>();
    lord["description"] = "The lord who gives the order.".into();
    all.define("Sender", lord);
    // `set_rules` takes the same as a file does, but reads no other file.
    let changes = json!({ "allOf": [reference("Rules")], "properties": { "extends": false } });
    all.define(&Overlay::name(), changes);
    let mut orders = Vec::new();
    for command in Command::all() {
        let mut order = all.add(command.schema());
        order["properties"]["id"] = json!({ "type": ["string", "number"] });
        if !command.is_for_operator() {
            order["properties"]["by"] = reference("Sender");
            let required = order["required"].as_array().into_iter().flatten().cloned();
            order["required"] = required.chain([json!("by")]).collect();
        }
        orders.push((command.name(), order));
    }
    chosen_by("command", orders, all)
}

fn setup(all: &mut Definitions) -> Value {
    let engines = [
        (Engine::Castle, all.of::<castle::Setup>()),
        (Engine::Field, all.of::<field::Setup>()),
        (Engine::Fort, all.of::<fort::Setup>()),
        (Engine::Skirmish, skirmish_setup(all)),
    ];
    let whole = |(engine, mut setup): (Engine, Value)| {
        let keys = &mut setup["properties"];
        keys["$schema"] = json!({});
        keys["rules"] = reference("Rules");
        keys["seed"] = seed();
        keys["runs"] = json!({
            "description": "Gives the odds over this many seeds, from `seed` on.",
            "type": "integer", "minimum": 1, "maximum": MAX_RUNS,
        });
        keys["expect"] = reference("Expectations");
        (engine.name(), setup)
    };
    chosen_by("engine", engines.into_iter().map(whole).collect(), all)
}

/// In a file, a move may stand under `move`, and may have `refused` beside it.
fn skirmish_setup(all: &mut Definitions) -> Value {
    let mut setup = all.of::<skirmish::Setup>();
    let moves = all.of::<skirmish::Move>();
    let moves = moves["oneOf"].as_array().into_iter().flatten();
    let (mut keys, mut words) = (Map::new(), Vec::new());
    for play in moves {
        keys.extend(play["properties"].as_object().cloned().unwrap_or_default());
        words.extend(play["enum"].as_array().cloned().unwrap_or_default());
    }
    keys.insert("move".into(), setup["properties"]["moves"]["items"].take());
    let refused = "Part of the reason for which the move must be refused, or `true` for any.";
    keys.insert("refused".into(), json!({ "description": refused, "type": ["string", "boolean"] }));
    setup["properties"]["moves"]["items"] = json!({ "anyOf": [
        { "type": "string", "enum": words },
        { "type": "object", "properties": keys, "additionalProperties": false },
    ]});
    setup
}

/// A table that is one of `choices`, as its `tag` says. A failed `oneOf` would not say which key is
/// at fault, so each choice is checked under an `if`.
fn chosen_by(tag: &str, choices: Vec<(&str, Value)>, all: &mut Definitions) -> Value {
    let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
    let place = |name: &str| format!("{tag}.{name}");
    for (name, mut table) in choices {
        table["properties"][tag] = json!({ "const": name });
        if let Some(description) = table.get("description").cloned() {
            table["properties"][tag]["description"] = description;
        }
        table["additionalProperties"] = false.into();
        all.define(&place(name), table);
    }
    let check = |name: &&str| {
        let is_chosen = json!({ "required": [tag], "properties": { tag: { "const": name } } });
        json!({ "if": is_chosen, "then": reference(&place(name)) })
    };
    json!({
        "type": "object",
        "required": [tag],
        "properties": { tag: { "enum": names } },
        "allOf": names.iter().map(check).collect::<Vec<_>>(),
        "anyOf": offered(names.iter().map(|name| reference(&place(name)))),
    })
}

/// An `anyOf` that holds for anything. Taplo completes keys from its parts, and not from an `if`.
fn offered(schemas: impl IntoIterator<Item = Value>) -> Value {
    [json!(true)].into_iter().chain(schemas).collect()
}
