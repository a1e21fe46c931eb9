//! The JSON Schemas in `docs/schemas`.

use std::fs;
use std::path::PathBuf;

use holdfast::files;
use holdfast::suite::find_files;
use holdfast::world::Ruleset;
use serde_json::{Map, json};

use crate::binary::{Sandbox, in_repository};
use crate::client::node;

#[test]
fn the_published_schemas_are_current() {
    let sandbox = Sandbox::new();
    for kind in ["rules", "scenario", "setup"] {
        let file = format!("docs/schemas/{kind}.json");
        let published = fs::read_to_string(in_repository(&file)).unwrap();
        let is_current = published == sandbox.run(&["schema", kind]).ok();
        assert!(is_current, "{file} is out of date: run `cargo run -- schema {kind} > {file}`");
    }
}

#[test]
fn every_file_fits_its_schema_and_a_slip_does_not() {
    let Some(mut node) = node() else { return };
    let places = ["tests/cases", "docs/examples", "world/rules", "battle/rules"];
    let mut paths = find_files(&places.map(|place| PathBuf::from(in_repository(place)))).unwrap();
    // The example client has JSON files of its own.
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    let read =
        |path: &PathBuf| (path.display().to_string(), files::read(path).unwrap().value().clone());
    let mut all: Map<_, _> = paths.iter().map(read).collect();
    all.insert("the latest rules".into(), Ruleset::latest().to_json());

    let sandbox = Sandbox::new();
    sandbox.write("files.json", json!(all).to_string());
    let ran = node.arg("check/files.js").arg(sandbox.path("files.json")).output().unwrap();
    let said = String::from_utf8_lossy(&ran.stdout) + String::from_utf8_lossy(&ran.stderr);
    assert!(
        ran.status.success() && said.contains(&format!("{} files checked", all.len())),
        "{said}"
    );
}

#[test]
fn a_json_file_may_name_its_schema() {
    let sandbox = Sandbox::new();
    let write = |name: &str, mut keys: serde_json::Value| {
        keys["$schema"] = "./schema.json".into();
        sandbox.write(name, keys.to_string());
    };
    write("rules.json", json!({"time": {"turn": "2h"}}));
    let changed = sandbox.run(&["rules", "rules.json", "--changed", "--json"]).json();
    assert_eq!(changed, json!({"edition": 1, "time": {"turn": "2h"}}));

    let step = json!({"expect": {"lords/alice/gold": 5}});
    write("tests/world.json", json!({"lords": {"alice": {"gold": 5}}, "steps": [step]}));
    let unopposed = json!({
        "engine": "field",
        "attacker": {"companies": [{"unit": "knight"}]},
        "defender": {"companies": []},
        "expect": {"winner": "attacker"},
    });
    write("tests/battle.json", unopposed);
    sandbox.write("tests/node_modules/other.json", "[]");
    assert_eq!(sandbox.run(&["test", "tests", "--json"]).json()["passed"], 2);
}
