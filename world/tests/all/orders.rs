//! The schemas of orders and of their replies.

use std::collections::{BTreeMap, BTreeSet};

use holdfast_world::{Command, Founding, Game, Order, Ruleset, World};
use serde_json::{Value, json};

fn command(name: &str) -> &'static Command {
    Command::all().iter().find(|command| command.name() == name).unwrap()
}

fn order(json: Value) -> Order {
    Order::from_json(json).unwrap()
}

fn found() -> Game {
    let world = json!({ "provinces": { "Ash": {} }, "lords": { "alice": {} } });
    Game::found(&Founding::stated(1, Ruleset::default(), &world), &mut Vec::new()).unwrap()
}

/// Whether some part of `schema` is an object of no stated shape, or anything at all. Each of
/// `named` is looked at once, when it is first referred to.
fn has_a_bare_part(schema: &Value, named: &mut BTreeMap<String, Value>) -> bool {
    if let Some(name) = schema["$ref"].as_str().and_then(|place| place.rsplit('/').next()) {
        let referred = std::mem::take(named.get_mut(name).expect(name));
        return has_a_bare_part(&referred, named);
    }
    let has = |key: &&str| schema.get(key).is_some_and(|part| *part != true);
    let is_object = schema.get("type").is_none_or(|kind| kind == "object");
    let shapes = ["oneOf", "anyOf", "allOf", "properties", "additionalProperties"];
    let is_bare = schema.is_object() && is_object && !shapes.iter().any(has);
    let lists = ["oneOf", "anyOf", "allOf", "prefixItems"].map(|key| schema[key].as_array());
    let properties = schema["properties"].as_object().into_iter().flat_map(|all| all.values());
    let single = ["items", "additionalProperties"].into_iter().filter_map(|key| schema.get(key));
    let mut parts = lists.into_iter().flatten().flatten().chain(properties).chain(single);
    is_bare || parts.any(|part| has_a_bare_part(part, named))
}

#[test]
fn no_field_of_an_order_is_a_bare_object() {
    let list = json!({ "type": "array", "items": { "$ref": "#/Bare" } });
    assert!(has_a_bare_part(&list, &mut [("Bare".into(), json!({ "type": "object" }))].into()));
    for command in Command::all() {
        let (own, named) = command.schema();
        assert!(!has_a_bare_part(&own, &mut BTreeMap::from_iter(named)), "{}", command.name());
    }
}

/// A value that one choice of the timers' schema allows.
fn instance(schema: &Value) -> Value {
    if let Some(fields) = schema["properties"].as_object() {
        fields.iter().map(|(key, field)| (key.clone(), instance(field))).collect()
    } else if let Some(parts) = schema["prefixItems"].as_array() {
        parts.iter().map(instance).collect()
    } else if let Some(pattern) = schema["pattern"].as_str() {
        pattern.trim_matches(['^', '$']).replace("[0-9]+", "7").into()
    } else if schema["type"] == "string" {
        schema["enum"][0].as_str().unwrap_or("bread").into()
    } else {
        3.into()
    }
}

#[test]
fn skip_timer_takes_each_timer_that_its_schema_allows() {
    let (game, (_, named)) = (found(), command("skip_timer").schema());
    let timers = Vec::from_iter(named[0].1["oneOf"].as_array().unwrap().iter().map(instance));
    for timer in &timers {
        let skip = order(json!({ "command": "skip_timer", "timer": timer }));
        assert_eq!(game.world().preview(game.now(), &skip).refusal(), None, "{timer}");
    }
    for expected in [
        json!({ "founding": { "seat_bot": { "number": 3, "of": 3 } } }),
        json!({ "works": { "done": ["village/7", "research"] } }),
        json!({ "upkeep": { "unfed": ["village/7", "bread"] } }),
        json!({ "forts": { "surrenders": { "fort": "fort/7" } } }),
        json!({ "season": "held" }),
        json!({ "leave": { "ends": "lord/7" } }),
    ] {
        assert_eq!(timers.iter().filter(|timer| **timer == expected).count(), 1, "{expected}");
    }
}

#[test]
fn a_reply_schema_requires_only_what_every_accepted_reply_has() {
    for (name, always, sometimes) in [
        ("recruit", "cost job done", ""),
        ("recall", "arrives", "route"),
        // A leader may disobey.
        ("march", "", "army route arrives disobeyed until"),
        ("set_rules", "under_way", "ends"),
        ("pause", "", ""),
    ] {
        let (schema, _) = command(name).reply_schema();
        let required = schema["required"].as_array().into_iter().flatten();
        assert_eq!(Vec::from_iter(required.flat_map(Value::as_str)).join(" "), always, "{name}");
        let fields = schema["properties"].as_object().into_iter().flat_map(|all| all.keys());
        assert_eq!(
            BTreeSet::from_iter(fields.map(String::as_str)),
            always.split_whitespace().chain(sometimes.split_whitespace()).collect(),
            "{name}"
        );
    }
}

#[test]
fn a_snapshot_is_the_same_whether_or_not_long_replies_were_left_to_the_log() {
    let (mut whole, mut abridging) = (found(), found());
    abridging.leave_replies_to_the_log();
    let reason = "no ".repeat(100);
    for game in [&mut whole, &mut abridging] {
        let ban = json!({ "command": "ban", "lord": "alice", "reason": reason });
        assert!(game.send(&order(ban), &mut Vec::new()).is_ok());
        let refused = json!({ "command": "leave_house", "by": "alice", "id": 1 });
        let reply = game.send(&order(refused), &mut Vec::new());
        assert!(reply.refusal().unwrap().message().len() > reason.len());
    }
    let bytes = whole.world().snapshot();
    assert!(bytes == abridging.world().snapshot());
    assert!(bytes == World::from_snapshot(&bytes).unwrap().snapshot());
}
