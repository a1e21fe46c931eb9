//! Filling in a command's schema with things that the world really has.

mod words;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use holdfast_battle::Dice;
use holdfast_world::{Command, Path, Subject, View, World, WorldTime};
use serde_json::{Map, Value, json};

use super::Lore;

/// Each command's schema, and the named types that those refer to.
static SCHEMAS: LazyLock<BTreeMap<String, Value>> = LazyLock::new(|| {
    let with_types = |command: &Command| {
        let (schema, types) = command.schema();
        types.into_iter().chain([(format!("/{}", command.name()), schema)])
    };
    Command::all().iter().flat_map(with_types).collect()
});

/// A schema may refer to itself, so below this depth nothing more is made.
const DEEPEST: u32 = 8;

pub(super) struct Filling<'a> {
    world: &'a World,
    view: View<'a>,
    lore: Arc<Lore>,
    subjects: Vec<Subject>,
    dice: &'a mut Dice,
    /// The lord whose order is being made.
    lord: Option<Subject>,
    /// The first village, army or fort of theirs that it has named.
    source: Option<Path>,
    seen: BTreeMap<Path, Value>,
    command: &'static str,
}

impl<'a> Filling<'a> {
    pub fn new(world: &'a World, now: WorldTime, dice: &'a mut Dice) -> Filling<'a> {
        let (view, lore, subjects) =
            (world.view(now), Lore::of(world.rules()), world.subjects().collect());
        Filling {
            world,
            view,
            lore,
            subjects,
            dice,
            lord: None,
            source: None,
            seen: BTreeMap::new(),
            command: "",
        }
    }

    /// An order of `command`, from a lord unless it is the operator's.
    pub fn order(&mut self, command: &Command) -> Value {
        (self.lord, self.source) = (self.any_of(&["lords"], false), None);
        self.command = command.name();
        let by = self
            .lord
            .filter(|_| !command.is_for_operator())
            .and_then(|lord| self.world.name_of(lord));
        let mut order = json!({ "by": by, "command": command.name() });
        let fields = self.value("", &SCHEMAS[&format!("/{}", command.name())], 0);
        holdfast_world::text::merge(&mut order, fields);
        order
    }

    fn value(&mut self, field: &str, schema: &Value, depth: u32) -> Value {
        if depth > DEEPEST {
            return Value::Null;
        }
        if let Some(special) = self.special(field) {
            return special;
        }
        if let Some(named) = schema["$ref"].as_str().and_then(|place| place.rsplit('/').next()) {
            return match named {
                "Span" | "WorldTime" => json!(self.dice.below(20_000_000)),
                "CastleTile" => self.tile(),
                _ => self.value(field, SCHEMAS.get(named).unwrap_or(&Value::Null), depth + 1),
            };
        }
        if let Some(choices) =
            ["oneOf", "anyOf", "allOf"].iter().find_map(|key| schema[key].as_array())
        {
            let choices = Vec::from_iter(choices.iter().filter(|choice| choice["type"] != "null"));
            let choice = self.dice.pick(&choices);
            return choice.map_or(Value::Null, |choice| self.value(field, choice, depth + 1));
        }
        if let Some(words) = schema["enum"].as_array() {
            return json!(self.dice.pick(words));
        }
        match schema["type"].as_str().or(schema["type"][0].as_str()) {
            Some("object") if schema["properties"].is_object() => self.fields(schema, depth),
            Some("object") if schema["additionalProperties"]["type"] == "integer" => {
                self.counts(field)
            }
            Some("object") if schema["additionalProperties"].is_object() => {
                let unit = self.special("unit").unwrap_or_else(|| self.word("unit"));
                let value = self.value(field, &schema["additionalProperties"], depth + 1);
                Value::from_iter(unit.as_str().map(|unit| (unit, value)))
            }
            Some("array") => self.list(field, schema, depth),
            Some("string") => self.word(field),
            Some("integer") => json!(self.whole_number()),
            Some("number") => json!(self.dice.between(1, 4000) as f64 / 8.0),
            Some("boolean") => json!(self.dice.below(4) == 0),
            _ => json!({}),
        }
    }

    fn fields(&mut self, schema: &Value, depth: u32) -> Value {
        let is_required = |key: &String| {
            schema["required"].as_array().is_some_and(|keys| keys.contains(&json!(key)))
        };
        // An order sets out from a village or sends an army on, and never both.
        let shunned: &[&str] =
            if self.dice.below(3) == 0 { &["from", "troops", "name"] } else { &["army"] };
        let has_both = ["from", "army"].iter().all(|key| schema["properties"].get(key).is_some());
        let mut properties = Vec::from_iter(schema["properties"].as_object().into_iter().flatten());
        // What is taken is made after where it is taken from.
        properties.sort_by_key(|(key, _)| {
            !matches!(key.as_str(), "from" | "army" | "village" | "fort" | "match")
        });
        let mut fields = Map::new();
        for (key, schema) in properties {
            let is_given = match key.as_str() {
                _ if is_required(key) => true,
                "from" | "troops" | "army" if has_both => !shunned.contains(&key.as_str()),
                "name" if has_both && shunned.contains(&"name") => false,
                // With one of these, an order is nearly always refused.
                "route" | "hp" | "to" => self.dice.below(8) == 0,
                _ => self.dice.below(5) < 2,
            };
            if is_given {
                fields.insert(key.clone(), self.value(key, schema, depth + 1));
            }
        }
        fields.into()
    }

    fn list(&mut self, field: &str, schema: &Value, depth: u32) -> Value {
        if let Some(parts) = schema["prefixItems"].as_array() {
            return parts.iter().map(|part| self.value(field, part, depth + 1)).collect();
        }
        let least = schema["minItems"].as_u64().unwrap_or(1);
        let length =
            self.dice.between(least, schema["maxItems"].as_u64().unwrap_or(3).min(least + 2));
        (0..length).map(|_| self.value(field, &schema["items"], depth + 1)).collect()
    }

    fn whole_number(&mut self) -> u64 {
        let most = 1 << (self.dice.below(9) >> self.dice.below(3));
        self.dice.below(most + 1)
    }
}
