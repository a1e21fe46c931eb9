//! Asking beside a running shard.

use chrono::{DateTime, TimeDelta, Utc};
use holdfast::folder::{Mark, MarkKind, NewWorld};
use holdfast::history::History;
use holdfast_world::WorldTime;

use super::*;
use crate::shard::process::Process;

#[test]
fn a_followed_log_tells_what_a_running_shard_adds() {
    let sandbox = tuesday();
    let mut shard = Process::start(&sandbox, &["run", "w", "--listen", "0", "--quiet"]);
    let mut announced = shard.lines();
    announced.next().unwrap();
    let mut log = Process::start(&sandbox, &["log", "w", "--about", "lords/bob", "-f", "--json"]);
    let mut told = log.lines().map(|line| serde_json::from_str::<Value>(&line).unwrap());
    assert_eq!(told.next().unwrap()["seq"], 1);
    for lord in ["alice", "bob"] {
        sandbox
            .feed(&["send", "w"], format!(r#"{{"command":"grant","lord":"{lord}","gold":5}}"#))
            .ok();
    }
    let grant = told.find(|record| record["order"]["command"] == "grant").unwrap();
    assert_eq!(grant["order"]["lord"], "bob");
    assert_eq!(ask(&sandbox, &["why", "w", "lords/bob/gold"])["seq"], grant["seq"]);
    assert_eq!(ask(&sandbox, &["verify", "w"])["verdict"], "passed");
    assert_eq!(log.signal("INT").0, Some(0));
}

#[test]
fn a_real_date_is_found_across_a_pause_and_a_change_of_speed() {
    let sandbox = tuesday();
    let history = History::open(sandbox.path("w")).unwrap();
    let noon: DateTime<Utc> = "2020-03-03T12:00:00Z".parse().unwrap();
    let mut records = history.records(1..=u64::MAX).unwrap().map(Result::unwrap).peekable();
    let mut new = NewWorld::begin(sandbox.path("dated")).unwrap();
    // Real hours after noon, world hours, speed and pause.
    for (real, world, speed, paused) in
        [(0, 0, 12.0, false), (1, 12, 12.0, true), (5, 12, 2.0, false), (35, 72, 2.0, true)]
    {
        let time = WorldTime::from_millis(world * HOUR);
        while let Some(record) = records.next_if(|record| record.time() <= time) {
            new.add([&record]).unwrap();
        }
        let mut mark = Mark::stopped(time, noon + TimeDelta::hours(real));
        (mark.kind, mark.speed, mark.paused) = (MarkKind::Running, speed, paused);
        new.mark(mark);
    }
    new.publish().unwrap();
    // 0.5 x 12; paused; 12 + 6.25 x 2.
    for (real, world) in [("12:30", 6 * HOUR), ("15:00", 12 * HOUR), ("23:15", DAY + 30 * MINUTE)] {
        let at = format!("2020-03-03T{real}:00Z");
        assert_eq!(ask(&sandbox, &["status", "dated", "--at", &at])["time"], world);
    }
    let mut state =
        sandbox.command(&["state", "dated", "armies/first/province", "--at", "2020-03-04 01:15"]);
    assert_eq!(state.env("TZ", "EET-2").output().unwrap().stdout, b"Birch\n");
    let why = ask(&sandbox, &["why", "dated", "armies/first/lord", "--at", "1d"]);
    assert_eq!(why["chain"][0]["real"], "2020-03-03T23:00:00.000Z");
}
