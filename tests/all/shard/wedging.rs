//! A fault in the rules must not wedge a shard.

use holdfast::folder::Archive;
use serde_json::{Value, json};

use super::process::valley;
use super::rig::*;
use super::sending::replies;
use crate::binary::Sandbox;

/// Copies `w` to a world `cursed` in which no battle at the Den can be set up: its kind is unknown.
fn curse(sandbox: &Sandbox) {
    let export = sandbox.run(&["export", "w"]).ok();
    let cursed = export.replace(r#""kind":"wolf_den""#, r#""kind":"dragon_den""#);
    assert!(cursed != export);
    sandbox.feed(&["import", "cursed", "--edited"], cursed).ok();
}

fn raid() -> Value {
    json!({ "by": "alice", "command": "raid", "from": "Ashford", "target": "Den", "name": "hunt",
            "troops": { "swordsman": 20, "captain": 1 } })
}

#[test]
fn a_bad_battle_stops_the_shard_uncommitted_and_names_the_way_past() {
    let sandbox = valley();
    let arrives = sandbox.feed(&["send", "w"], raid().to_string()).json()["arrives"].clone();
    curse(&sandbox);
    let before = fingerprint(&sandbox.path("cursed"));
    let ran = sandbox.run(&["simulate", "cursed", "--for", "1d"]);
    assert_eq!((ran.code, ran.stderr.lines().count()), (Some(2), 1), "{}", ran.stderr);
    sandbox
        .run(&["run", "cursed", "--speed", "1e6", "--listen", "0"])
        .fails(2, &["cannot be decided", "skip_timer"]);
    let after = fingerprint(&sandbox.path("cursed"));
    assert!(Some(after.0.millis()) < arrives.as_u64());
    assert_eq!((after.1, after.2), (before.1, before.2));

    let way_past = &ran.stderr[ran.stderr.find(r#"{"command""#).unwrap()..];
    let skip = sandbox.feed(&["send", "cursed"], way_past).json()["seq"].as_u64().unwrap();
    let end = sandbox.run(&["simulate", "cursed", "--for", "1d", "--json"]).json();
    assert_eq!(end["battles"], 0);
    assert_eq!(value(&sandbox.path("cursed"), "villages/Ashford/troops/swordsman"), 200);

    // The skip is part of history: each record is decided again to the same events.
    let archive = Archive::open(sandbox.path("cursed")).unwrap();
    let mut world = archive.world_at(skip - 1).unwrap();
    for record in archive.records(skip..).unwrap().map(Result::unwrap) {
        assert_eq!(world.decide_again(&record).as_ref(), Ok(&record));
        world.apply(&record);
        world.check_invariants().unwrap();
    }
}

#[test]
fn an_order_that_meets_a_fault_is_refused_and_its_neighbours_stand() {
    let sandbox = valley();
    curse(&sandbox);
    let orders = format!("{}\n{}\n{}", grant(1), raid(), grant(2));
    let replies = replies(&sandbox.feed(&["send", "cursed"], orders).ok());
    assert_eq!(replies[1]["code"], "internal");
    assert_eq!(replies[2]["seq"].as_u64(), replies[0]["seq"].as_u64().map(|seq| seq + 1));
    assert_eq!(value(&sandbox.path("cursed"), "lords/alice/gold"), 2);
    assert_eq!(value(&sandbox.path("cursed"), "villages/Ashford/troops/swordsman"), 200);
}

#[test]
fn a_skipped_leg_halts_its_army_and_the_skip_is_used_up() {
    let rig = Rig::valley();
    let mut shard = rig.open();
    let records = shard.turn([&order(march())]).unwrap().records;
    let army = records[0].subjects().find(|(_, name)| name.as_str() == "first").unwrap().0;
    let timer = json!({ "march": { "leg_ends": army.to_string() } });
    send(&mut shard, json!({ "command": "skip_timer", "timer": timer }));
    for (day, province) in [("1d", "Ash"), ("2d", "Birch")] {
        shard.skip_to(time(day));
        settle(&mut shard);
        assert_eq!(value(&rig.folder(), "armies/first/province"), province);
        shard.world().check_invariants().unwrap();
        send(
            &mut shard,
            json!({ "by": "alice", "command": "march", "army": "first", "to": "Birch" }),
        );
    }
}
