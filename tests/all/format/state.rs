//! A `[state]` table names the fields of the state, and a founding record keeps that table.

use std::collections::BTreeSet;

use holdfast::world::{Founding, Game, Record, Ruleset, World};
use serde_json::{Value, json};

use super::shape::{self, Part};
use crate::binary::in_repository;

fn found(state: Value) -> Result<Vec<Record>, String> {
    let world = json!({
        "provinces": { "Ash": {} },
        "lords": { "alice": {} },
        "villages": { "Ashford": { "lord": "alice", "province": "Ash" } },
        "state": state,
    });
    let mut log = Vec::new();
    let game = Game::found(&Founding::stated(1, Ruleset::default(), &world), &mut log);
    game.map(|_| log).map_err(|fault| fault.to_string())
}

/// Every part of the state that a table can name. Fields and variants are found by name there, so
/// their places are dropped. Timers are records too, so `shape.txt` keeps their names.
fn statable() -> BTreeSet<Part> {
    let by_name =
        |label: &String| label.split_once(' ').map_or(&**label, |(_, name)| name).to_owned();
    let mut parts: BTreeSet<Part> =
        shape::of::<World>().iter().map(|part| part.iter().map(by_name).collect()).collect();
    let follows = |field: &String| {
        found(json!({ field: 0 })).is_err_and(|fault| fault.contains("follows from the rest"))
    };
    let fields: BTreeSet<String> = parts.iter().map(|part| part[0].clone()).collect();
    let stated: Vec<_> =
        fields.iter().filter(|field| *field != "timers" && !follows(field)).collect();
    parts.retain(|part| {
        stated.contains(&&part[0]) && !(part[0] == "skips" && part.len() > 2 && part[1] == "key")
    });
    parts
}

#[test]
fn the_state_keeps_every_name_that_a_table_can_use() {
    let file = in_repository("tests/golden/state.txt");
    let (frozen, now) = (shape::read(&std::fs::read_to_string(&file).unwrap()), statable());
    let lost: Vec<_> = frozen.difference(&now).take(10).map(|part| part.join(" > ")).collect();
    assert!(
        lost.is_empty(),
        "stored [state] tables can name these; see docs/format.md:\n{lost:#?}"
    );
    if std::env::var_os("HOLDFAST_FREEZE").is_some() {
        return std::fs::write(file, shape::write(&now)).unwrap();
    }
    assert!(frozen == now, "the state has new parts: freeze them with HOLDFAST_FREEZE=1");
}

#[test]
#[should_panic(expected = "cannot apply the founding's state.lords.alice")]
fn a_stored_table_that_cannot_be_read_stops_the_replay() {
    let log = found(json!({ "lords": { "alice": { "armies_raised": 3 } } })).unwrap();
    let edited = json!(log[0]).to_string().replace("armies_raised", "hosts_raised");
    World::default().apply(&serde_json::from_str(&edited).unwrap());
}

#[test]
fn a_table_that_would_make_an_unsound_world_is_refused() {
    let garrison = |troops: Value| json!({ "troops": { "village/Ashford": troops } });
    for (state, why) in [
        (garrison(json!({ "companies": [{ "unit": "ogre", "men": 1 }] })), "ogre"),
        (garrison(json!({ "companies": [{ "unit": "captain", "men": 1 }] })), "no soldier"),
        (garrison(json!({ "companies": [{ "unit": "militia", "men": 101 }] })), "101 men"),
        (
            garrison(json!({ "leaders": [{ "id": 9, "name": "Odo", "unit": "militia" }] })),
            "no commander",
        ),
        (json!({ "provinces": { "Ash": { "owner": "#3" } } }), "#3"),
        (json!({ "lords": { "alice": { "armies": ["#3"] } } }), "\"#3\" is one that no longer"),
        (json!({ "provinces": { "Ash": { "fort": "#4" } } }), "\"#4\" is one that no longer"),
        (json!({ "sky_seed": 1 }), "follows from the rest"),
    ] {
        let fault = found(state).unwrap_err();
        assert!(fault.contains(why), "{fault}");
    }
}
