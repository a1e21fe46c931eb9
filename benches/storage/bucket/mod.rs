//! What a bucket costs and gives: orders, take-overs, followers, and requests to be paid for.
//!
//! Under `.ci/with-seaweedfs` it measures that server as well as a folder.

mod shards;

use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use holdfast_world::{Order, Span};
use serde_json::{Value, json};

use self::shards::{GRANT, Shard, Store};
use crate::serving::{LASTS, load, order_request};
use crate::{found, play, row, seconds};

const LORDS: u32 = 500;
const ROUNDS: u32 = 3;
const MONTH: f64 = 30.0 * 86_400.0;

/// Founds `w`: a day of the bots' war, with one player.
fn prepare(folder: &Path) -> Vec<Store> {
    let mut shard = found(&folder.join("w"), LORDS);
    play(&mut shard, Span::DAY);
    let join = Order::from_json(json!({ "command": "join", "lord": "alice" })).unwrap();
    shard.turn([&join]).and_then(|_| shard.close()).unwrap();
    Store::all(folder)
}

/// Orders with a bucket and without. The shards take turns.
pub fn orders(folder: &Path) {
    let stores = prepare(folder);
    let (dir, _) = stores[0].copy();
    let mut shards = vec![(String::new(), stores[0].start(&dir, &["run", &dir]))];
    for (store, ack) in stores.iter().flat_map(|store| [(store, "bucket"), (store, "local")]) {
        shards.push((format!("{}, `--ack {ack}`", store.name), store.writer(&["--ack", ack]).0));
    }
    for clients in [1, 256] {
        let mut waits = vec![Vec::new(); shards.len()];
        for _ in 0..ROUNDS {
            for ((_, shard), waits) in shards.iter().zip(&mut waits) {
                let address = shard.url.trim_start_matches("http://");
                waits.extend(load(address, &order_request(address, &shard.operator), clients));
            }
        }
        waits.iter_mut().for_each(|waits| waits.sort());
        let tell = |waits: &[Duration]| {
            let rate = waits.len() as f64 / (LASTS * ROUNDS).as_secs_f64();
            format!("{rate:.0}/s, {}", spread(waits))
        };
        for ((name, _), with) in shards.iter().zip(&waits).skip(1) {
            let (work, ratio) = (format!("Orders from {clients}, {name}"), with.len() as f64);
            let baseline = format!("No bucket: {}", tell(&waits[0]));
            row(&work, tell(with), baseline, ratio / waits[0].len() as f64, "None");
        }
    }
}

/// A follower's lag, a take-over's time, and the players that a follower adds.
pub fn followers(folder: &Path) {
    let stores = prepare(folder);
    let store = &stores[stores.len() - 1];
    lag(store);
    take_overs(store);
    players(store);
}

fn lag(store: &Store) {
    let (writer, url) = store.writer(&[]);
    let follower = store.follower(&url, &[]);
    let sample = |number: u64| {
        // Orders come at every phase of the follower's poll.
        thread::sleep(Duration::from_millis(number * 83 % 200));
        let seq = writer.json("/v1/commands", GRANT)["seq"].as_u64();
        let answered = Instant::now();
        while follower.json("/v1/time", "")["seq"].as_u64() < seq {
            thread::sleep(Duration::from_millis(2));
        }
        answered.elapsed()
    };
    let mut lags = Vec::from_iter((0..51).map(sample).skip(1));
    lags.sort();
    let work = format!("From an order's answer until a follower shows it, {}", store.name);
    row(&work, spread(&lags), "Its poll: 200ms".into(), lags[25].as_secs_f64() / 0.2, "None");
}

fn take_overs(store: &Store) {
    for (signal, what, patience) in [("TERM", "a clean stop", 10), ("KILL", "`kill -9`", 3)] {
        let (after, (mut writer, url)) =
            (format!("--take-over-after={patience}s"), store.writer(&[]));
        let mut times = Vec::new();
        for _ in 0..ROUNDS {
            let standby = store.follower(&url, &[&after]);
            // Long enough for the writer to hear that it has a standby.
            thread::sleep(Duration::from_millis(2500));
            writer.await_answer();
            writer.signal(signal);
            times.push(seconds(|| standby.await_answer()));
            writer = standby;
        }
        times.sort_by(f64::total_cmp);
        let (work, time) = (format!("From {what} to the standby's first answer"), times[1]);
        let baseline = format!("`--take-over-after {patience}s`");
        row(&work, format!("{time:.2} s"), baseline, time / f64::from(patience), "None");
    }
}

/// The shards share the cores with each other and with the players, so what is compared is how many
/// players the busier of them would serve with a core to itself.
fn players(store: &Store) {
    const THREADS: usize = 8;
    const SECONDS: u32 = 10;
    let (writer, url) = store.writer(&[]);
    let lords = writer.json("/v1/state/lords", "");
    let ask = |lord| format!("{}\n", json!({ "command": "new_token", "lord": lord }));
    let asks: String = lords.as_object().unwrap().keys().map(ask).collect();
    let replies = writer.ask(&writer.operator, "/v1/batch", &asks).unwrap();
    let token = |reply: &str| reply.parse::<Value>().unwrap()["token"].as_str().unwrap().to_owned();
    let tokens = Vec::from_iter(replies.lines().map(token));

    // Each player reads the realm every two seconds, and gives an order every minute.
    let serve = |shards: &[&Shard]| {
        let (before, began) =
            (Vec::from_iter(shards.iter().map(|it| it.cpu_seconds())), Instant::now());
        let reads = tokens.len() * SECONDS as usize / 2;
        let read = |number: usize| {
            let due =
                began + Duration::from_secs(SECONDS.into()).mul_f64(number as f64 / reads as f64);
            thread::sleep(due.saturating_duration_since(Instant::now()));
            let player = number % tokens.len();
            shards[player % shards.len()].ask(&tokens[player], "/v1/realm", "").unwrap();
            if number.is_multiple_of(30) {
                writer.json("/v1/commands", GRANT);
            }
        };
        thread::scope(|scope| {
            for first in 0..THREADS {
                scope.spawn(move || (first..reads).step_by(THREADS).for_each(read));
            }
        });
        let used = shards.iter().zip(before).map(|(shard, before)| shard.cpu_seconds() - before);
        tokens.len() as f64 * f64::from(SECONDS) / used.fold(0.0, f64::max)
    };
    let alone = serve(&[&writer]);
    let shared = serve(&[&writer, &store.follower(&url, &[])]);
    let work = "Players for a core of the busier shard, half of them on a follower";
    row(
        work,
        format!("{shared:.0}"),
        format!("The writer alone: {alone:.0}"),
        shared / alone,
        "None",
    );
}

/// The requests that a month would take, from a minute of each way of running.
pub fn requests(folder: &Path) {
    let store = &prepare(folder)[0];
    let start = |work: &'static str, has_standby: bool, options: &[&str]| {
        let (writer, url) = store.writer(options);
        let standby = has_standby.then(|| store.follower(&url, &["--take-over-after=10s"]));
        (work, Vec::from_iter([writer].into_iter().chain(standby)))
    };
    let still = ["--speed=0.001", "--no-bots"];
    let runs = [
        start("an idle world", false, &still),
        start("an idle world with a standby", true, &still),
        start("500 bots at speed 1, with a standby", true, &[]),
        start("those and 20 orders a second", true, &[]),
        start("the same with `--ack local`", true, &["--ack=local"]),
    ];
    let count = |shards: &[Shard]| {
        shards
            .iter()
            .map(Shard::requests)
            .fold([0.0; 2], |sum, more| [sum[0] + more[0], sum[1] + more[1]])
    };
    // A follower slows down once the world has been idle for ten seconds.
    thread::sleep(Duration::from_secs(12));
    let (before, began) = (runs.each_ref().map(|(_, shards)| count(shards)), Instant::now());
    for tick in 1..=1200 {
        runs[3..].iter().for_each(|(_, shards)| shards[0].await_answer());
        let due = began + Duration::from_millis(50) * tick;
        thread::sleep(due.saturating_duration_since(Instant::now()));
    }
    let scale = MONTH / began.elapsed().as_secs_f64() / 1e6;
    let monthly = Vec::from_iter(runs.iter().zip(before).map(|((_, shards), before)| {
        let after = count(shards);
        [0, 1].map(|kind| (after[kind] - before[kind]) * scale)
    }));
    for ((work, _), [writes, reads]) in runs.iter().zip(&monthly) {
        let measured = format!("{writes:.2} million writes, {reads:.1} million reads");
        let baseline = "A write a second: 2.59 million".into();
        row(
            &format!("Requests a month for {work}"),
            measured,
            baseline,
            writes * 1e6 / MONTH,
            "None",
        );
    }
}

fn spread(sorted: &[Duration]) -> String {
    let [p50, p99] = [50, 99].map(|percent| sorted[sorted.len() * percent / 100]);
    format!("p50 {p50:.1?}, p99 {p99:.1?}")
}
