//! The clock at the end of a season, and after an extension.

use std::time::Duration;

use holdfast::shard::Downtime;
use serde_json::{Value, json};

use super::rig::*;
use crate::binary::Sandbox;

const WEEK: Duration = Duration::from_secs(7 * 86_400);

/// The valley, with a season of ten minutes.
fn short_season() -> Rig {
    let rig = Rig::valley();
    let mut shard = rig.open();
    let rules = json!({ "season": { "length": "10m" } });
    assert_eq!(send(&mut shard, json!({ "command": "set_rules", "rules": rules }))["ok"], true);
    shard.close().unwrap();
    rig
}

fn extension() -> Value {
    json!({ "command": "extend_season", "for": "1h" })
}

#[test]
fn real_time_after_the_end_is_not_owed_to_an_extension() {
    let rig = short_season();
    let mut shard = rig.start(None, Downtime::Pause);
    rig.pass(&mut shard, 3600);
    assert_eq!((shard.now(), shard.world().is_over()), (time("10m"), true));
    assert_eq!(send(&mut shard, march())["code"], "season_over");

    rig.clock.pass(WEEK);
    assert_eq!(send(&mut shard, extension())["ok"], true);
    rig.pass(&mut shard, 60);
    assert_eq!((shard.now(), shard.world().is_over()), (time("11m"), false));
}

#[test]
fn a_catch_up_stops_at_the_end_and_starts_from_the_extension() {
    let rig = short_season();
    rig.clock.pass(WEEK);
    rig.crash(rig.start(None, Downtime::CatchUp));
    assert_eq!(rig.archive().now().unwrap(), time("10m"));

    rig.clock.pass(WEEK);
    let mut stopped = rig.open();
    assert_eq!(send(&mut stopped, extension())["ok"], true);
    stopped.close().unwrap();
    rig.clock.pass(Duration::from_secs(60));
    assert_eq!(rig.start(None, Downtime::CatchUp).now(), time("11m"));
}

#[test]
fn an_extract_reaches_past_an_extension() {
    let sandbox = Sandbox::new();
    let story = r#"
        rules.season.length = "1h"
        forces = ["production"]
        provinces.Ash = {}
        lords.alice = {}
        villages.Ashford = { lord = "alice", province = "Ash" }
        steps = [{ wait = "1h" }, { send = { command = "extend_season", for = "1h" }, wait = "1h" }]
    "#;
    sandbox.write("w.toml", story);
    sandbox.run(&["init", "w", "--from", "w.toml"]).ok();
    let scenario = sandbox.run(&["extract", "w", "--about", "lords/alice/gold"]).ok();
    sandbox.write("extract.toml", &scenario);
    sandbox.run(&["test", "extract.toml"]).ok();
    // A village makes 150 gold a day.
    assert!(scenario.contains(r#""lords/alice/gold" = 12"#), "{scenario}");
}

#[test]
fn simulate_stops_at_the_end_and_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write("w.toml", "rules.edition = 2\nlords = { alice = {}, bob = { renown = 4 } }");
    sandbox.run(&["init", "w", "--from", "w.toml"]).ok();
    assert!(sandbox.run(&["status", "w"]).ok().contains("The season ends at 90d"));
    let ending = "The season ended at 90d 00:00: bob wins, with 4 Renown";
    assert!(sandbox.run(&["simulate", "w", "--for", "100d"]).ok().contains(ending));
    assert!(sandbox.run(&["status", "w"]).ok().contains(ending));
    let again = sandbox.run(&["simulate", "w", "--for", "1d", "--json"]).json();
    assert_eq!((&again["season_over"], &again["time"]), (&json!(true), &json!(time("90d"))));
    let why = sandbox.run(&["why", "w", "season/winner", "--json"]).json();
    assert_eq!(why["chain"][0]["text"], "The season's time is up");

    sandbox.write("short.toml", "edition = 2\nseason.length = '1d'");
    sandbox.run(&["fork", "w", "f", "--at", "1", "--rules", "short.toml", "--replay"]).ok();
    assert_eq!(sandbox.run(&["status", "f", "--json"]).json()["time"], json!(time("1d")));
}
