//! One seed gives one history, however it is played.

use std::fs;

use holdfast::shard::{Downtime, Shard};

use super::rig::*;
use crate::binary::Sandbox;

fn skip(mut shard: Shard, until: &str) {
    shard.skip_to(time(until));
    settle(&mut shard);
    shard.close().unwrap();
}

#[test]
fn in_one_go_or_in_pieces_with_snapshots_or_without() {
    let sandbox = Sandbox::new();
    for name in ["whole", "pieces"] {
        sandbox.run(&["init", name, "--seed", "7", "--lords", "4"]).ok();
    }
    let whole = sandbox.run(&["simulate", "whole", "--for", "2d", "--json"]).json();
    for span in ["0s", "1ms", "23h 59m 59s 999ms"] {
        sandbox.run(&["simulate", "pieces", "--for", span]).ok();
    }
    let last = ["simulate", "pieces", "--for", "1 day", "--json", "--no-snapshots"];
    assert_eq!(sandbox.run(&last).json(), whole);
    assert_eq!(fingerprint(&sandbox.path("pieces")), fingerprint(&sandbox.path("whole")));
    assert_eq!(whole["time"], 2 * 86_400_000);
    assert!(whole["battles"].as_u64() > Some(0));
}

#[test]
fn paced_with_crashes_and_downtime_or_flat_out() {
    let (flat_out, paced) = (Rig::bots(), Rig::bots());
    skip(flat_out.open(), "2d");

    // 4 x 3 + 10 + 2 = 24 seconds at two hours a second.
    let mut shard = paced.start(Some(7200.0), Downtime::Pause);
    for _ in 0..4 {
        paced.pass(&mut shard, 1);
        paced.pass(&mut shard, 2);
        paced.crash(shard);
        shard = paced.start(None, Downtime::CatchUp);
    }
    shard.close().unwrap();
    paced.clock.pass(std::time::Duration::from_secs(10));
    shard = paced.start(None, Downtime::CatchUp);
    paced.pass(&mut shard, 2);
    shard.close().unwrap();
    assert_eq!(fingerprint(&paced.folder()), fingerprint(&flat_out.folder()));
}

#[test]
fn snapshots_are_evenly_spaced_caches() {
    let rig = Rig::valley();
    let mut options = rig.options();
    options.snapshot_spacing = 1;
    let mut shard = Shard::open(rig.folder(), options.clone()).unwrap();
    for batch in 0..60 {
        let unnumbered = |_| order(serde_json::json!({ "command": "new_token", "lord": "alice" }));
        let orders: Vec<_> = (0..100).map(unnumbered).chain([order(grant(batch))]).collect();
        shard.turn(&orders).unwrap();
    }
    shard.close().unwrap();

    let (archive, folder) = (rig.archive(), rig.folder().join("snapshots"));
    let taken = archive.snapshots().unwrap();
    assert!(taken.len() >= 3, "{taken:?}");
    for &seq in &taken {
        let replayed = archive.clone().using_snapshots(false).world_at(seq).unwrap();
        assert!(archive.snapshot(seq).unwrap().unwrap().snapshot() == replayed.snapshot());
    }
    // Each but the last is followed by seven eighths of its state in records.
    let state = |&seq: &u64| archive.snapshot(seq).unwrap().unwrap().snapshot().len() as u64;
    let states: u64 = taken.iter().rev().skip(1).map(state).sum();
    assert!(states * 7 / 8 <= archive.log().end().bytes);

    let before = fingerprint(&rig.folder());
    fs::remove_dir_all(&folder).unwrap();
    assert_eq!(fingerprint(&rig.folder()), before);
    Shard::open(rig.folder(), options).unwrap().close().unwrap();
    assert!(archive.snapshots().unwrap().len() >= 3, "opening takes them again");
}
