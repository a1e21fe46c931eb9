//! Older golden worlds may be decided otherwise, and their snapshots skipped. One must not be.

use std::fs;
use std::path::PathBuf;

use holdfast::folder::Archive;
use holdfast::world::RULES_REVISION;
use holdfast_persistence::Snapshots;
use serde_json::json;

use super::worlds::{golden_worlds, sandbox_with};

fn at_the_present_revision() -> Vec<PathBuf> {
    let founded = json!({ "revised": { "revision": RULES_REVISION } }).to_string();
    let is_present = |golden: &PathBuf| {
        let export = fs::read_to_string(golden.join("export.jsonl")).unwrap();
        export.lines().nth(1).unwrap().contains(&founded)
    };
    let worlds: Vec<_> = golden_worlds().into_iter().filter(is_present).collect();
    assert!(!worlds.is_empty(), "add a golden world of rules revision {RULES_REVISION}");
    worlds
}

#[test]
fn a_world_of_the_present_revision_passes_outright_with_a_snapshot() {
    let mut snapshots = 0;
    for golden in at_the_present_revision() {
        let sandbox = sandbox_with(&golden);
        let found = sandbox.run(&["verify", "world", "--json"]).json();
        assert_eq!(found["verdict"], "passed", "{golden:?}: raise RULES_REVISION");
        assert_eq!(found["decided_again"], found["records"]);
        snapshots += found["snapshots"].as_array().unwrap().len();
        if snapshots == 0 && std::env::var_os("HOLDFAST_FREEZE").is_some() {
            let archive = Archive::open(sandbox.path("world")).unwrap();
            let seq = archive.last_seq() / 2;
            let (hash, world) =
                (archive.log().position(seq).unwrap().hash, archive.world_at(seq).unwrap());
            Snapshots::of(&golden.join("world")).write(seq, hash, &world.snapshot()).unwrap();
            snapshots += 1;
        }
    }
    assert!(snapshots > 0, "no snapshot is of this layout: keep one with HOLDFAST_FREEZE=1");
}
