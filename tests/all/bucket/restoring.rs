//! Worlds from a bucket alone.

use std::fs;

use serde_json::{Value, json};

use super::rig::*;
use crate::binary::in_repository;

/// A bucket that has had grants of 1, 2 and 4, an object each. Gives their records, and a token.
fn filled() -> (Rig, [String; 3], String) {
    let rig = Rig::on_disk();
    let (writer, operator) = (rig.writer("a", &[]), rig.operator("a"));
    let alice = token_in(&writer.order(&operator, new_token()));
    let seqs = [1, 2, 4].map(|gold| writer.order(&operator, grant(gold))["seq"].to_string());
    // Killed, so that the last grant is the last object.
    drop(writer);
    (rig, seqs, alice)
}

#[test]
fn a_world_is_restored_whole_or_as_it_was_with_its_lords_tokens() {
    let (rig, seqs, alice) = filled();
    assert_eq!(rig.run(&["restore", "URL", "whole", "--json"]).json()["chain"], rig.chain("a"));
    rig.run(&["restore", "URL", "then", "--at", &seqs[1]]).ok();
    for (dir, gold) in [("whole", 7), ("then", 3)] {
        rig.run(&["verify", dir]).ok();
        assert_eq!(rig.start(&["run", dir]).gold(&alice), gold);
    }
    rig.run(&["restore", "URL", "whole"]).fails(2, &["never overwritten"]);
    rig.run(&["restore", "URL", "new", "--at", "900d"]).fails(2, &["out of range"]);
    assert!(!rig.sandbox.path("new").exists());
    let run = ["run", "then", "--replicate", "URL", "--take-over-after=1h", "--listen=0"];
    rig.run(&run).fails(2, &["another world", "same founding"]);
}

#[test]
fn a_gap_or_a_damaged_object_is_named_and_refused() {
    let (rig, seqs, _) = filled();
    let second_grant = rig.objects("log").into_iter().nth_back(1).unwrap();
    for path in [&second_grant, &rig.objects("history")[0], &rig.objects("checkpoints")[0]] {
        let (sound, name) = (fs::read(path).unwrap(), path.file_name().unwrap().to_str().unwrap());
        let (mut flipped, mut newer) = (sound.clone(), sound.clone());
        *flipped.last_mut().unwrap() ^= 1;
        newer[3] += 1;
        let other = fs::read(&rig.objects("log")[0]).unwrap();
        for (bytes, phrase) in
            [(flipped, "damaged"), (vec![], "damaged"), (other, "damaged"), (newer, "newer")]
        {
            fs::write(path, bytes).unwrap();
            rig.run(&["restore", "URL", "new"]).fails(2, &[name, phrase]);
        }
        fs::remove_file(path).unwrap();
        let name =
            if path.parent().unwrap().ends_with("checkpoints") { "checkpoints/" } else { name };
        rig.run(&["restore", "URL", "new"]).fails(2, &[name, "gap"]);
        rig.run(&["run", "a", "--replicate", "URL", "--listen=0"]).fails(2, &[name, "gap"]);
        assert!(!rig.sandbox.path("new").exists());
        fs::write(path, sound).unwrap();
    }
    fs::remove_file(second_grant).unwrap();
    rig.run(&["follow", "URL", "b", "--listen=0"]).fails(2, &["gap"]);
    rig.run(&["restore", "URL", "new"]).fails(2, &[&format!("--at {}", seqs[0])]);
    rig.run(&["restore", "URL", "new", "--at", &seqs[0]]).ok();
    assert_eq!(rig.gold_in("new"), 1);
}

#[test]
fn a_checkpoint_brings_a_snapshot_and_serves_a_follower_that_is_far_behind() {
    let rig = Rig::on_disk();
    let (writer, operator) = (rig.writer("a", &[]), rig.operator("a"));
    rig.start(&["follow", "URL", "b"]).stop();
    // Over a megabyte of records, for a snapshot, and then a thousand objects, for a checkpoint.
    let one = json!({ "command": "grant", "lord": "alice", "gold": 1 });
    let long = json!({ "command": "grant", "lord": "alice", "gold": 1, "reason": "x".repeat(200) });
    rig.sandbox.feed(&["send", "a"], format!("{long}\n").repeat(3000)).ok();
    let agent = agent(std::time::Duration::from_secs(60));
    for _ in 0..1000 {
        assert_eq!(ask(&agent, &writer.url, &operator, "/v1/commands", Some(&one)).0, 200);
    }
    eventually(|| rig.objects("checkpoints").len() == 2);
    drop(writer);
    // Without the newest checkpoint, the one before it still leads to everything.
    let (newest, aside) = (rig.objects("checkpoints").remove(1), rig.sandbox.path("aside"));
    fs::rename(&newest, &aside).unwrap();
    assert_eq!(rig.run(&["restore", "URL", "older", "--json"]).json()["chain"], rig.chain("a"));
    fs::rename(aside, newest).unwrap();
    // The checkpoint stands for these, so nobody reads them.
    rig.objects("log")[1..900].iter().for_each(|path| fs::remove_file(path).unwrap());
    assert!(rig.objects("history").iter().any(|path| path.extension().unwrap() == "snapshot"));
    assert_eq!(rig.start(&["follow", "URL", "b"]).gold(&operator), 4000);
    assert_eq!(rig.run(&["restore", "URL", "new", "--json"]).json()["chain"], rig.chain("a"));
    let restored = holdfast::folder::Archive::open(rig.sandbox.path("new")).unwrap();
    assert!(restored.snapshot(restored.snapshots().unwrap()[0]).unwrap().is_some());
}

/// Two writers filled it, and granted 5 gold and then 2. It is never rewritten.
#[test]
fn a_bucket_of_format_1_is_restored_and_carried_on() {
    let (rig, golden) = (Rig::on_disk(), in_repository("tests/golden/bucket"));
    let expected: Value =
        fs::read_to_string(format!("{golden}/expected.json")).unwrap().parse().unwrap();
    rig.copy_golden("bucket/objects", "bucket");
    assert_eq!(rig.run(&["restore", "URL", "new", "--json"]).json()["chain"], expected["chain"]);
    let (writer, operator) = (rig.writer("new", &[]), rig.operator("new"));
    for gold in [5, 10] {
        writer.order(&operator, grant(gold));
    }
    assert_eq!(writer.gold(expected["alice"].as_str().unwrap()), 17);
    assert_eq!(writer.metric(&operator, "bucket_epoch"), 3.0);
}

#[test]
fn a_folder_of_format_1_is_uploaded_whole_and_is_not_converted_for_a_bucket_that_is_refused() {
    let mut rig = Rig::on_disk();
    rig.copy_golden("volumes/world", "old");
    let (head, chain) = (rig.sandbox.path("old/log/head"), rig.chain("old"));
    let (before, seq) = (
        fs::read(&head).unwrap(),
        rig.run(&["backup", "old", "copy", "--json"]).json()["seq"].to_string(),
    );
    rig.writer("a", &[]).stop();
    rig.run(&["run", "old", "--replicate", "URL", "--listen=0"]).fails(2, &["another world"]);
    assert_eq!(fs::read(&head).unwrap(), before);

    rig.url.push_str("-2");
    rig.writer("old", &["--no-bots"]).stop();
    assert_eq!(rig.run(&["restore", "URL", "new", "--at", &seq, "--json"]).json()["chain"], chain);
    // A backup packs the same records into other commits.
    rig.start(&["follow", "URL", "copy"]).stop();
    assert_eq!(rig.chain("copy"), rig.chain("old"));
}
