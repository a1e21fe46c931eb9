//! `verify`, on logs and snapshots that have been tampered with.

use holdfast::folder::Archive;
use holdfast_persistence::Snapshots;
use holdfast_world::RULES_REVISION;
use serde_json::json;

use super::*;

/// Makes the world `t` from the export of `w`, with `was` replaced.
fn tamper(sandbox: &Sandbox, was: &str, now: &str) {
    let export = sandbox.run(&["export", "w"]).ok();
    assert!(export.contains(was), "{export}");
    sandbox.feed(&["import", "t", "--edited"], export.replacen(was, now, 1)).ok();
}

fn divergence(sandbox: &Sandbox, world: &str) -> Value {
    let ran = sandbox.run(&["verify", world, "--json"]);
    assert_eq!(ran.code, Some(1), "{ran:?}");
    serde_json::from_str::<Value>(&ran.stdout).unwrap()["divergence"].take()
}

/// Stores the state of `source` after record `seq` as a snapshot of `w`.
fn plant_snapshot(sandbox: &Sandbox, source: &str, seq: u64) {
    let open = |world| Archive::open(sandbox.path(world)).unwrap();
    let (hash, world) =
        (open("w").log().position(seq).unwrap().hash, open(source).world_at(seq).unwrap());
    Snapshots::of(&sandbox.path("w")).write(seq, hash, &world.snapshot()).unwrap();
}

#[test]
fn a_changed_event_is_named_with_its_record_and_field() {
    let sandbox = tuesday();
    assert_eq!(ask(&sandbox, &["verify", "w"])["verdict"], "passed");
    let why = ask(&sandbox, &["why", "w", "lords/bob/renown"]);
    tamper(&sandbox, &format!("\"change\":{}", why["after"]), "\"change\":9000");
    let found = divergence(&sandbox, "t");
    assert_eq!([&found["seq"], &found["expected"]], [&why["seq"], &why["after"]]);
    assert_eq!([&found["kind"], &found["field"]], ["lords.renown", "change"]);
    assert_eq!(found["stored"], 9000);
    sandbox.run(&["verify", "t"]).fails(1, &["lords.renown", "change", "9000"]);

    let seq = why["seq"].as_u64().unwrap();
    plant_snapshot(&sandbox, "w", seq - 1);
    assert_eq!(ask(&sandbox, &["verify", "w"])["snapshots"], json!([seq - 1]));
    plant_snapshot(&sandbox, "t", seq);
    let found = divergence(&sandbox, "w");
    assert_eq!([&found["seq"], &found["field"]], [&why["seq"], &json!("lords/bob/renown")]);

    std::fs::write(Snapshots::of(&sandbox.path("w")).path(seq), "torn").unwrap();
    assert_eq!(ask(&sandbox, &["verify", "w"])["snapshots_skipped"], json!([seq]));
}

#[test]
fn a_snapshot_that_differs_where_no_path_looks_still_has_its_field_named() {
    let sandbox = tuesday();
    tamper(&sandbox, "\"seed\":7", "\"seed\":8");
    plant_snapshot(&sandbox, "t", 1);
    assert_eq!(divergence(&sandbox, "w")["field"], "seed");
}

#[test]
fn another_revision_is_readable_but_neither_passed_nor_corrupt() {
    let sandbox = tuesday();
    tamper(&sandbox, &format!("\"revision\":{RULES_REVISION}"), "\"revision\":900");
    let last = ask(&sandbox, &["status", "t"])["seq"].take();
    sandbox.feed(&["send", "t"], r#"{"command":"grant","lord":"bob","gold":1}"#).ok();
    let report = ask(&sandbox, &["verify", "t"]);
    assert_eq!(report["verdict"], "partly_checked");
    assert_eq!(report["other_revisions"], json!([{ "from": 1, "to": last, "revision": 900 }]));
    // The upgrade and the grant.
    assert_eq!(report["decided_again"], 2);
    assert!(sandbox.run(&["battle", "t", "1"]).ok().contains("under rules revision 900"));
}
