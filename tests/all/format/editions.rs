//! An edition keeps its meaning, and so do the worlds and files that were written for it.

use std::fs;
use std::path::PathBuf;

use holdfast::world::{Founding, Game, Order, Ruleset, text};
use serde_json::{Value, json};

use crate::binary::{Sandbox, in_repository};

/// The tables that list named things. A new entry in one would appear, unlogged, in old worlds.
const CATALOGUES: &[&str] = &[
    "/goods",
    "/units",
    "/pieces",
    "/layouts",
    "/buildings",
    "/research",
    "/cards",
    "/sites",
    "/masonry/pieces",
    "/market/prices",
    "/lords/ranks",
    "/forts/kinds",
    "/forts/artillery",
    "/start/troops",
    "/start/stores",
    "/start/buildings",
    "/fort/formations",
    "/field/regiments",
    "/field/promotions",
    "/field/leader_promotions",
    "/field/attributes",
    "/field/titles",
    "/skirmish/units",
    "/skirmish/structures",
    "/bots/styles",
];

/// The editions up to this one are released.
const FROZEN: u32 = 2;

pub fn numbers_of(edition: u32) -> PathBuf {
    in_repository(&format!("tests/golden/edition-{edition}.json")).into()
}

pub fn check_the_frozen() {
    for edition in 1..=FROZEN {
        let was: Value = fs::read_to_string(numbers_of(edition)).unwrap().parse().unwrap();
        let now = Ruleset::of_edition(edition).unwrap().to_json();
        assert_eq!(text::changes(&now, &was), json!({}), "edition {edition} had these");
        for catalogue in CATALOGUES {
            let count =
                |rules: &Value| rules.pointer(catalogue).unwrap().as_object().unwrap().len();
            assert_eq!(count(&now), count(&was), "add to {catalogue} in a new edition");
        }
    }
}

#[test]
fn a_frozen_edition_keeps_its_numbers_and_gains_no_named_thing() {
    check_the_frozen();
    assert!(!numbers_of(FROZEN + 1).exists(), "raise FROZEN");
}

#[test]
fn a_stored_ruleset_takes_missing_keys_from_its_own_edition() {
    for edition in 1..=Ruleset::LATEST_EDITION {
        let stored = if edition == 1 { json!({}) } else { json!({ "edition": edition }) };
        let read: Ruleset = serde_json::from_value(stored.to_string().into()).unwrap();
        assert_eq!(read.to_json(), Ruleset::of_edition(edition).unwrap().to_json());
    }
    let later = json!({ "edition": Ruleset::LATEST_EDITION + 1 }).to_string();
    assert!(serde_json::from_value::<Ruleset>(later.into()).is_err());
}

#[test]
fn a_living_world_moves_on_with_what_its_operator_changed_and_never_back() {
    let own = json!({ "units": { "knight": { "carry": 71 } }, "time": { "turn": "73m" } });
    let founding = Founding::stated(1, Ruleset::default().merged(&own).unwrap(), &json!({}));
    let mut log = Vec::new();
    let mut game = Game::found(&founding, &mut log).unwrap();
    let mut set = |rules: Value| {
        let order = Order::from_json(json!({ "command": "set_rules", "rules": rules })).unwrap();
        game.send(&order, &mut log).refusal().map(|refusal| refusal.to_string())
    };
    assert_eq!(set(json!({ "Edition": 2, "time": { "month": "9h" } })), None);
    assert!(set(json!({ "edition": 1 })).unwrap().contains("cannot go back"));
    assert!(set(json!({ "edition": 99 })).unwrap().contains("rules.edition"));
    let changes = json!({
        "edition": 2,
        "units": { "knight": { "carry": 71 } },
        "time": { "turn": "73m", "month": "9h" },
    });
    assert_eq!(game.world().rules().changes(), changes);
}

/// The starting palisade runs round the tiles from 12 to 19, and has room for 144 men on the ground.
#[test]
fn in_edition_2_a_garrison_begins_inside_its_walls() {
    let outside = |edition| {
        let world = json!({
        "provinces": { "Ash": {} },
        "lords": { "alice": {}, "bob": {} },
        "villages": {
        "Ashford": { "lord": "alice", "province": "Ash", "layout": "village", "troops": { "archer": 16, "militia": 18, "peasant": 100, "captain": 2 } },
        "Bobton": { "lord": "bob", "province": "Ash", "troops": { "captain": 1 } },
        },
        });
        let mut log = Vec::new();
        let rules = Ruleset::of_edition(edition).unwrap();
        let mut game = Game::found(&Founding::stated(1, rules.clone(), &world), &mut log).unwrap();
        let raid = json!({ "by": "bob", "command": "raid", "from": "Bobton", "target": "Ashford", "troops": { "captain": 1 } });
        assert!(game.send(&Order::from_json(raid).unwrap(), &mut log).is_ok());
        let battle = log.iter().flat_map(|record| record.battles()).next().unwrap();
        let replay = json!(battle.setup().replay(&rules, battle.seed()).unwrap());
        let soldiers = replay["soldiers"].as_array().unwrap().iter();
        let defenders: Vec<_> = soldiers.filter(|man| man["side"] == "defender").collect();
        assert_eq!(defenders.len(), 136);
        let is_within = |man: &&&Value| {
            [0, 1].iter().all(|axis| (12..=20).contains(&man["at"][axis].as_u64().unwrap()))
        };
        defenders.len() - defenders.iter().filter(is_within).count()
    };
    assert!(outside(1) > 0);
    assert_eq!(outside(2), 0);
}

#[test]
fn a_new_world_is_of_the_latest_edition_unless_its_file_says_otherwise() {
    let sandbox = Sandbox::new();
    sandbox.write("old.toml", "time.turn = '2h'");
    sandbox.write("new.toml", "edition = 2\ntime.turn = '2h'");
    let found = |name: &str, more: &[&str]| {
        let args = [&["init", name, "--lords", "0"], more].concat();
        let said = String::from_utf8(sandbox.command(&args).output().unwrap().stderr).unwrap();
        let edition = sandbox.run(&["state", name, "rules/edition", "--json"]).json();
        (edition.as_u64().unwrap(), said.contains("old.toml names no edition, so it is edition 1"))
    };
    assert_eq!(found("plain", &[]), (Ruleset::LATEST_EDITION.into(), false));
    assert_eq!(found("old", &["--rules", "old.toml"]), (1, true));
    assert_eq!(found("new", &["--rules", "new.toml"]), (2, false));
}

#[test]
fn each_edition_is_printed_whole_under_its_own_number() {
    let sandbox = Sandbox::new();
    for edition in 1..=Ruleset::LATEST_EDITION {
        let printed = sandbox.run(&["rules", "--edition", &edition.to_string()]).ok();
        let read = text::Document::parse(printed.as_bytes(), "rules.toml").unwrap();
        assert_eq!(*read.value(), Ruleset::of_edition(edition).unwrap().to_json());
    }
    sandbox.run(&["rules", "--edition", "0"]).fails(2, &["edition"]);
}
