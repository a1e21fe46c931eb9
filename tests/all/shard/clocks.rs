//! Speed, pause, downtime, and a system clock that jumps.

use std::time::Duration;

use holdfast::shard::{Clock, Downtime};
use serde_json::json;

use super::rig::*;

const DAY_MS: i64 = 86_400_000;

fn province(rig: &Rig) -> serde_json::Value {
    value(&rig.folder(), "armies/first/province")
}

/// Starts the march, and returns how many seconds of world time it takes.
fn set_out(shard: &mut holdfast::shard::Shard) -> f64 {
    let reply = send(shard, march());
    (reply["arrives"].as_f64().unwrap() - reply["time"].as_f64().unwrap()) / 1000.0
}

#[test]
#[should_panic(expected = "a speed must be in")]
fn a_shard_cannot_start_at_no_speed() {
    Rig::valley().open().start(Some(0.0), Downtime::Pause);
}

#[test]
fn a_change_of_speed_rescales_a_march_under_way() {
    let rig = Rig::valley();
    let mut shard = rig.open();
    let takes = set_out(&mut shard);
    // Half the way in 10 seconds, and the other half, five times as fast, in 2.
    shard.start(Some(takes / 20.0), Downtime::Pause);
    rig.pass(&mut shard, 10);
    assert_eq!(
        send(&mut shard, json!({ "command": "set_speed", "speed": takes / 4.0 }))["ok"],
        true
    );
    assert_eq!(shard.wait().unwrap().as_millis(), 2000);
    rig.pass(&mut shard, 1);
    assert_eq!(province(&rig), "Ash");
    rig.pass(&mut shard, 1);
    assert_eq!(province(&rig), "Birch");
}

#[test]
fn a_timer_that_is_pending_across_restarts_fires_once_and_on_time() {
    let rig = Rig::valley();
    let mut shard = rig.start(None, Downtime::Pause);
    let takes = set_out(&mut shard) as u64;
    rig.pass(&mut shard, takes - 1);
    shard.close().unwrap();
    rig.clock.pass(Duration::from_secs(3 * 86_400));

    let mut shard = rig.start(None, Downtime::Pause);
    assert_eq!((shard.now().millis(), province(&rig)), ((takes - 1) * 1000, json!("Ash")));
    rig.pass(&mut shard, 1);
    let arrived = shard.world().seq();
    assert_eq!((shard.world().time().millis(), province(&rig)), (takes * 1000, json!("Birch")));
    rig.crash(shard);
    let mut shard = rig.start(None, Downtime::Pause);
    rig.pass(&mut shard, 1);
    assert_eq!(shard.world().seq(), arrived);
}

#[test]
fn pause_and_speed_outlast_a_restart_and_a_paused_world_takes_orders() {
    let rig = Rig::valley();
    let mut shard = rig.open();
    send(&mut shard, json!({ "command": "set_speed", "speed": 60 }));
    shard.close().unwrap();
    let mut shard = rig.start(None, Downtime::Pause);
    rig.pass(&mut shard, 5);
    send(&mut shard, json!({ "command": "pause" }));
    assert_eq!(shard.wait(), None);
    rig.crash(shard);
    rig.clock.pass(Duration::from_secs(1000));

    let mut shard = rig.start(None, Downtime::CatchUp);
    rig.pass(&mut shard, 1000);
    assert_eq!(send(&mut shard, grant(1))["time"], 5 * 60_000);
    send(&mut shard, json!({ "command": "resume" }));
    rig.pass(&mut shard, 2);
    assert_eq!(shard.now(), time("7m"));
}

#[test]
fn a_system_clock_that_jumps_does_not_move_a_running_world() {
    let rig = Rig::valley();
    let mut shard = rig.start(None, Downtime::Pause);
    for jump in [400 * DAY_MS, -800 * DAY_MS] {
        rig.clock.jump(jump);
        rig.pass(&mut shard, 90);
    }
    assert_eq!(shard.now(), time("3m"));
    shard.close().unwrap();

    rig.clock.jump(-DAY_MS);
    assert_eq!(rig.start(None, Downtime::CatchUp).now(), time("3m"));
}

#[test]
fn a_shard_that_catches_up_plays_the_time_for_which_its_machine_slept() {
    const NIGHT_MS: i64 = DAY_MS / 3;
    let rig = Rig::valley();
    let mut shard = rig.start(Some(2.0), Downtime::CatchUp);
    set_out(&mut shard);
    let dusk = rig.clock.wall();
    rig.clock.jump(NIGHT_MS);
    assert_eq!(send(&mut shard, grant(1))["time"], 2 * NIGHT_MS);
    assert_eq!(province(&rig), "Birch");
    let midnight = dusk + Duration::from_secs(4 * 3600);
    assert_eq!(rig.archive().at_real_time(midnight.into()).unwrap().unwrap().1, time("8h"));

    // Neither a date that is set back and put right, nor a sleep while paused, is played.
    for jump in [-DAY_MS, DAY_MS] {
        rig.clock.jump(jump);
        rig.pass(&mut shard, 30);
    }
    send(&mut shard, json!({ "command": "pause" }));
    rig.clock.jump(NIGHT_MS);
    send(&mut shard, json!({ "command": "resume" }));
    rig.pass(&mut shard, 30);
    assert_eq!(shard.now(), time("16h3m"));
    rig.crash(shard);
    assert_eq!(rig.start(None, Downtime::CatchUp).now(), time("16h3m"));
}

#[test]
fn a_crash_takes_back_less_than_a_minute_of_idle_time() {
    let rig = Rig::valley();
    let mut shard = rig.start(None, Downtime::Pause);
    for _ in 0..5 {
        assert_eq!(shard.wait(), Some(Duration::from_secs(60)));
        rig.pass(&mut shard, 60);
    }
    rig.pass(&mut shard, 59);
    rig.crash(shard);
    assert_eq!(rig.open().now(), time("5m"));
}

#[test]
fn catching_up_comes_before_orders_and_survives_offline_orders_and_interruptions() {
    let rig = Rig::valley();
    rig.start(Some(2.0), Downtime::Pause).close().unwrap();
    rig.clock.pass(Duration::from_secs(3 * 86_400));
    let mut shard = rig.open();
    assert_eq!(send(&mut shard, grant(1))["time"], 0);
    shard.start(None, Downtime::CatchUp);
    shard.close().unwrap();

    // The missed time runs at the old speed, whatever the new one.
    let mut shard = rig.open();
    shard.start(Some(50.0), Downtime::CatchUp);
    assert_eq!(send(&mut shard, grant(2))["time"], 6 * DAY_MS);
}

#[test]
fn a_real_date_tells_apart_orders_given_while_the_clock_stood_still() {
    let rig = Rig::valley();
    let mut dates = Vec::new();
    for id in 0..3 {
        rig.clock.pass(Duration::from_secs(10));
        let seq = send(&mut rig.open(), grant(id))["seq"].as_u64().unwrap();
        dates.push((rig.clock.wall() + Duration::from_secs(5), seq));
    }
    for (date, seq) in dates {
        assert_eq!(rig.archive().at_real_time(date.into()).unwrap(), Some((seq, time("0s"))));
    }
}
