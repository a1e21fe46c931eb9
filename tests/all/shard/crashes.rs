//! Whatever was answered is there afterwards, exactly once.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::Duration;

use holdfast::folder::Archive;
use holdfast::shard::{Downtime, Shard};
use holdfast_persistence::Step;
use serde_json::{Value, json};

use super::process::{Process, valley};
use super::rig::*;
use super::sending::replies;
use crate::binary::Sandbox;

/// Checks that no id is logged twice, that each of `answered` is logged where its reply said, and
/// that alice has one gold for each. Returns how many are logged.
fn assert_exactly_once(folder: &Path, answered: &BTreeMap<u64, Value>) -> u64 {
    let mut logged = BTreeMap::new();
    for record in Archive::open(folder).unwrap().records(..).unwrap().map(Result::unwrap) {
        let order = record.order().map(|order| order.unwrap().to_json());
        if let Some(id) = order.and_then(|order| order["id"].as_str()?.parse::<u64>().ok()) {
            assert_eq!(logged.insert(id, record.seq()), None, "order {id} is there twice");
        }
    }
    for (id, reply) in answered {
        assert_eq!(logged.get(id).copied(), reply["seq"].as_u64(), "order {id}");
    }
    assert_eq!(value(folder, "lords/alice/gold"), logged.len());
    logged.len() as u64
}

/// Kills `send` under load. Each life begins again from the first order that had no reply.
fn kill_while_sending(kills: u64) {
    let (sandbox, mut answered) = (valley(), BTreeMap::new());
    for kill in 0..kills {
        let first = answered.len() as u64;
        let mut send = Process::start(&sandbox, &["send", "w"]);
        let (mut stdin, stdout) = (send.0.stdin.take().unwrap(), send.0.stdout.take().unwrap());
        thread::scope(|scope| {
            // No more are in flight than the window of ids remembers.
            scope.spawn(move || {
                (first..first + 5000).try_for_each(|id| {
                    thread::sleep(Duration::from_micros(if id % 16 == 0 { 200 } else { 0 }));
                    stdin.write_all(format!("{}\n", grant(id)).as_bytes())
                })
            });
            let mut stdout = BufReader::new(stdout);
            // One kill in four comes while the last is still being recovered from.
            if kill % 4 != 3 {
                stdout.fill_buf().unwrap();
            }
            thread::sleep(Duration::from_micros(kill * 7919 % 40_000));
            send.0.kill().unwrap();
            let whole = stdout.lines().map_while(|line| serde_json::from_str(&line.ok()?).ok());
            answered.extend((first..).zip(whole));
        });
        drop(send);
        if kill % 10 == 9 || kill + 1 == kills {
            let logged = assert_exactly_once(&sandbox.path("w"), &answered);
            println!("{} kills: {} answered, {logged} logged", kill + 1, answered.len());
        }
    }
    assert!(!answered.is_empty());
}

/// Kills a world of bots again and again. It must end as one that was left alone.
fn kill_while_running(kills: u64) {
    let sandbox = Sandbox::new();
    for name in ["killed", "spared"] {
        sandbox.run(&["init", name, "--seed", "5", "--lords", "4"]).ok();
    }
    for kill in 0..kills {
        let mut shard =
            Process::start(&sandbox, &["run", "killed", "--listen=0", "--speed=200000"]);
        let mut news = shard.lines();
        assert!(news.any(|line| line.contains("m  ")));
        thread::sleep(Duration::from_micros(kill * 7919 % 40_000));
        drop(shard);
    }
    let killed = fingerprint(&sandbox.path("killed"));
    sandbox.run(&["simulate", "spared", "--for", &killed.0.to_string()]).ok();
    assert_eq!(killed, fingerprint(&sandbox.path("spared")));
    println!("{kills} kills in {} of world time", killed.0);
}

#[test]
fn a_few_kills_lose_no_order() {
    kill_while_sending(5);
}

#[test]
fn a_few_kills_lose_no_timer_and_fire_none_twice() {
    kill_while_running(4);
}

#[test]
#[ignore = "takes minutes"]
fn hundreds_of_kills_lose_nothing() {
    kill_while_sending(200);
    kill_while_running(100);
}

/// Opens the valley, sends three grants while a march ends, and closes. Returns the replies.
fn live_a_little(rig: &Rig) -> BTreeMap<u64, Value> {
    let mut options = rig.options();
    (options.snapshot_spacing, options.log.volume_bytes) = (1, 600);
    let Ok(mut shard) = Shard::open(rig.folder(), options) else { return BTreeMap::new() };
    shard.start(Some(3600.0), Downtime::Pause);
    let mut answered = BTreeMap::new();
    for id in 0..3 {
        rig.clock.pass(Duration::from_secs(12));
        let Ok(turn) = shard.turn([&order(grant(id))]) else { break };
        answered.insert(id, json!(turn.outcomes[0].reply));
    }
    let _ = shard.close();
    answered
}

#[test]
fn a_failure_at_any_step_and_then_a_power_cut_loses_nothing() {
    let mut failed = Vec::new();
    for steps in 0.. {
        let rig = Rig::valley();
        send(&mut rig.open(), march());
        rig.disk.fail_after(steps);
        let answered = live_a_little(&rig);
        let Some(step) = rig.disk.failed_at() else { break };
        failed.push(step);
        rig.disk.power_cut().unwrap();

        assert_exactly_once(&rig.folder(), &answered);
        let again = live_a_little(&rig);
        assert!(answered.iter().all(|(id, reply)| again[id] == *reply), "{step:?} at {steps}");
        assert_eq!(assert_exactly_once(&rig.folder(), &again), 3);
        assert_eq!(value(&rig.folder(), "armies/first/province"), "Birch");
    }
    println!("{} steps", failed.len());
    use Step::*;
    let every_kind = [OpenSled, Insert, Flush, Write, SyncFile, SyncFolder, Rename, Remove];
    assert_eq!(BTreeSet::from_iter(failed), every_kind.into());
}

#[test]
fn a_failed_commit_under_two_threads_takes_nothing_after_it_into_the_log() {
    let (rig, undisturbed) = (Rig::bots(), Rig::bots());
    let mut shard = rig.open();
    let founded = shard.world().seq();
    rig.disk.fail_after(0);
    let failure = shard.play_until(time("1d"), |_| panic!("nothing was committed")).unwrap_err();
    assert!(failure.to_string().contains(&format!("records 1 to {founded})")), "{failure}");
    assert!(shard.close().is_err());
    rig.disk.power_cut().unwrap();
    assert_eq!(rig.archive().last_seq(), founded);

    for rig in [&rig, &undisturbed] {
        let mut shard = rig.open();
        shard.play_until(time("1d"), |_| true).and_then(|()| shard.close()).unwrap();
    }
    assert_eq!(fingerprint(&rig.folder()), fingerprint(&undisturbed.folder()));
}

#[test]
fn a_reply_follows_the_sync_and_without_the_sync_this_would_fail() {
    for (skips_syncs, gold) in [(false, 1), (true, 0)] {
        let rig = Rig::valley();
        let mut shard = rig.open();
        rig.disk.skip_syncs(skips_syncs);
        assert_eq!(send(&mut shard, grant(1))["ok"], true);
        rig.crash(shard);
        assert_eq!(value(&rig.folder(), "lords/alice/gold"), gold);
    }
}

#[test]
fn a_full_disk_stops_the_shard_with_one_line_and_it_restarts_whole() {
    let sandbox = valley();
    sandbox.write("orders", (0..9000).map(|id| format!("{}\n", grant(id))).collect::<String>());
    let first = sandbox.feed(&["send", "w"], grant(0).to_string()).json();
    // No file may pass 1,200 blocks of 512 bytes.
    let holdfast = sandbox.command(&[]).get_program().to_owned();
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -f 1200 && exec \"$0\" send w orders"]).arg(holdfast);
    let output = limited.current_dir(sandbox.path("")).env_remove("RUST_LOG").output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), said.lines().count()), (Some(2), 1), "{said}");
    assert!(
        said.contains("(os error ") && said.contains("every order that it answered is safe"),
        "{said}"
    );

    let answered = replies(&String::from_utf8(output.stdout).unwrap());
    assert_exactly_once(&sandbox.path("w"), &(0..).zip(answered).collect());
    let all = replies(&sandbox.run(&["send", "w", "orders"]).ok());
    assert_eq!(all[0], first);
    assert_eq!(assert_exactly_once(&sandbox.path("w"), &(0..).zip(all).collect()), 9000);
}
