//! The step that releases an edition.

use std::fs;
use std::process::Command;

use holdfast::shard::{Options, Shard};
use holdfast::world::{Ruleset, Span, WorldTime};
use serde_json::json;

use super::editions::{check_the_frozen, numbers_of};
use crate::binary::{PROGRAM, Sandbox, in_repository};

/// Keeps its numbers, and a day of its bots in a folder as this build writes one. The volumes are
/// small and the snapshots close, so that the folder has every kind of file.
#[test]
#[ignore = "writes to tests/golden, once for each edition"]
fn freeze_the_latest_edition() {
    let name = format!("edition-{}", Ruleset::LATEST_EDITION);
    assert!(!numbers_of(Ruleset::LATEST_EDITION).exists(), "{name} is frozen already");
    check_the_frozen();

    let sandbox = Sandbox::new();
    let rules =
        json!({ "edition": Ruleset::LATEST_EDITION, "generator": { "least_spare_seats": 1 } });
    sandbox.write("rules.json", rules.to_string());
    sandbox.run(&["init", "world", "--seed", "1", "--lords", "4", "--rules", "rules.json"]).ok();
    let mut options = Options::default();
    (options.snapshot_spacing, options.log.volume_bytes) = (1, 20_000);
    let mut shard = Shard::open(sandbox.path("world"), options).unwrap();
    for hour in 1..=24 {
        shard.skip_to(WorldTime::ZERO + Span::HOUR.times(hour));
        while shard.is_leaping() {
            shard.turn([]).unwrap();
        }
    }
    shard.close().unwrap();
    sandbox.run(&["index", "world"]).ok();
    assert!(sandbox.path("world/log/sealed/000002.vol").exists());

    let mut add = Command::new(in_repository("tests/golden/add"));
    add.env("HOLDFAST", PROGRAM).arg(&name).arg(sandbox.path("world")).args(["12h", "1d"]);
    assert!(add.status().unwrap().success());

    // Earlier editions gain the keys that are new, whose values there are now promised too.
    for edition in 1..=Ruleset::LATEST_EDITION {
        let rules = Ruleset::of_edition(edition).unwrap().to_json();
        let tables = rules.as_object().unwrap().iter().map(|(key, it)| format!("{key:?}:{it}"));
        let text = format!("{{\n{}\n}}\n", Vec::from_iter(tables).join(",\n"));
        fs::write(numbers_of(edition), text).unwrap();
    }
}
