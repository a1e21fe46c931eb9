//! `verify`, on logs and snapshots that have been tampered with.

use holdfast::folder::Archive;
use holdfast::shard::{Options, Shard};
use holdfast_persistence::Snapshots;
use holdfast_world::{Order, RULES_REVISION};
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

/// Makes `t` a world of revision 900, whose build worded a refusal otherwise, with any more `edits`.
fn of_another_revision(sandbox: &Sandbox, edits: &[(&str, &str)]) -> u64 {
    let revision = format!("\"revision\":{RULES_REVISION}");
    let usual = [(&*revision, "\"revision\":900"), ("there is no army", "nobody knows the army")];
    let mut export = sandbox.run(&["export", "w"]).ok();
    for (was, now) in usual.iter().chain(edits) {
        assert!(export.contains(was), "{was} is not in {export}");
        export = export.replace(was, now);
    }
    sandbox.feed(&["import", "t", "--edited"], export).ok();
    ask(sandbox, &["status", "t"])["seq"].as_u64().unwrap()
}

#[test]
fn records_of_another_revision_that_agree_pass_and_serve_every_tool() {
    let sandbox = tuesday();
    let last = of_another_revision(&sandbox, &[]);
    let fork = ask(&sandbox, &["fork", "t", "f", "--at", "1", "--replay"]);
    assert_eq!([&fork["same_world"], &fork["first_divergence"]], [&json!(true), &Value::Null]);
    assert!(sandbox.run(&["battle", "t", "1"]).ok().contains("under rules revision 900"));
    assert_eq!(ask(&sandbox, &["battle", "t", "1"])["refought"]["alike"], true);
    let scenario = sandbox.run(&["extract", "t", "lords/alice", "--from", "1d", "--to", "3d"]).ok();
    assert!(scenario.contains("unknown_name"), "{scenario}");

    sandbox.feed(&["send", "t"], r#"{"command":"grant","lord":"bob","gold":1}"#).ok();
    let report = ask(&sandbox, &["verify", "t"]);
    assert_eq!([&report["verdict"], &report["other_revisions"]], [&json!("passed"), &json!([])]);
    // The upgrade and the grant are two more.
    assert_eq!(report["decided_again"], last + 2);
}

#[test]
fn records_of_another_revision_that_differ_are_listed_and_are_no_damage() {
    let sandbox = tuesday();
    let why = ask(&sandbox, &["why", "w", "lords/bob/renown"]);
    let renown = format!("\"change\":{}", why["after"]);
    let edits = [(&*renown, "\"change\":9000"), ("unknown_name", "not_yours")];
    let last = of_another_revision(&sandbox, &edits);
    let report = ask(&sandbox, &["verify", "t"]);
    assert_eq!([&report["verdict"], &report["ok"]], [&json!("partly_checked"), &json!(true)]);
    let alone = |seq: Value| json!({ "from": seq, "to": seq, "revision": 900 });
    assert_eq!(report["other_revisions"], json!([alone(why["seq"].clone()), alone(last.into())]));
    assert_eq!(report["decided_again"], last - 2);
    let changes = &report["rule_changes"];
    assert_eq!([&changes[0]["kind"], &changes[1]["kind"]], ["lords.renown", "recall"]);
    assert_eq!(changes[0]["first"]["expected"], why["after"]);
    assert!(sandbox.run(&["verify", "t"]).ok().contains("Decided under another revision"));
}

#[test]
fn within_one_revision_a_refusal_keeps_its_wording() {
    let sandbox = tuesday();
    tamper(&sandbox, "there is no army", "nobody knows the army");
    assert_eq!(divergence(&sandbox, "t")["field"], "input/order/1/refused/message");
}

#[test]
fn a_snapshot_that_leaves_a_long_reply_to_the_log_is_sound() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "w.toml",
        r#"
        lords = { alice = {} }
        villages.Home = { lord = "alice", province = "A", troops = { captain = 1 } }
        [provinces]
        A = { terrain = "plains", links = ["B"] }
        B = { terrain = "plains", links = ["C"] }
        C = { terrain = "plains", links = ["D"] }
        D = { terrain = "plains", links = ["E"] }
        E = { terrain = "plains", links = ["F"] }
        F = { terrain = "plains" }
        "#,
    );
    sandbox.run(&["init", "w", "--from", "w.toml"]).ok();
    let mut options = Options::default();
    options.snapshot_spacing = 1;
    let mut shard = Shard::open(sandbox.path("w"), options).unwrap();
    let march = json!({
        "by": "alice", "id": "far", "command": "march",
        "from": "Home", "to": "F", "troops": { "captain": 1 },
    });
    let turn = shard.turn(&[Order::from_json(march).unwrap()]).unwrap();
    assert_eq!(json!(turn.outcomes[0].reply)["route"], json!(["B", "C", "D", "E", "F"]));
    // Enough records for another snapshot.
    let grant =
        Order::from_json(json!({ "command": "grant", "lord": "alice", "gold": 1 })).unwrap();
    shard.turn(&vec![grant; 2000]).unwrap();
    shard.close().unwrap();

    let found = ask(&sandbox, &["verify", "w"]);
    assert_eq!(found["verdict"], "passed");
    assert_eq!(found["snapshots"].as_array().unwrap().last(), Some(&found["records"]));
}
