//! Real processes that take over from one another, while players keep sending orders.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::time::Duration;
use std::{fs, thread};

use holdfast::folder::Archive;

use super::rig::*;

const PLAYERS: usize = 4;
const DIRS: [&str; 2] = ["a", "b"];

#[derive(Clone, Copy)]
enum Harm {
    /// The writer is woken once it has been replaced.
    Freeze,
    Kill,
    Wipe,
    Stop,
}

#[test]
fn no_order_is_lost_or_doubled_over_take_overs_on_a_second_disk() {
    trial(&Rig::on_disk(), 4);
}

#[test]
fn no_order_is_lost_or_doubled_over_twenty_take_overs_on_seaweedfs() {
    match std::env::var("HOLDFAST_TEST_S3") {
        Ok(endpoint) => trial(&Rig::on_s3(&endpoint), 20),
        Err(_) => {
            let how = "run it with `.ci/with-seaweedfs cargo test seaweedfs`";
            // The test harness hides what `eprintln!` prints, and not this.
            writeln!(io::stderr(), "\nSKIPPED the test against SeaweedFS: {how}").unwrap();
        }
    }
}

/// Players who send each order, numbered by its gold, to either shard until one answers.
#[derive(Default)]
struct Players {
    urls: Mutex<[String; 2]>,
    sent: AtomicU64,
    /// The record that each order was answered with.
    answers: Mutex<BTreeMap<u64, u64>>,
    are_done: AtomicBool,
    have_failed: AtomicBool,
}

impl Players {
    fn play(&self, token: &str) {
        let (agent, mut shard) = (agent(Duration::from_millis(1500)), 0);
        while !self.are_done.load(SeqCst) {
            let order = self.sent.fetch_add(1, SeqCst) + 1;
            while !self.have_failed.load(SeqCst) {
                let url = self.urls.lock().unwrap()[shard].clone();
                let (status, reply) = ask(&agent, &url, token, "/v1/commands", Some(&grant(order)));
                thread::sleep(Duration::from_millis(if status == 200 { 5 } else { 40 }));
                if status == 200 {
                    self.answers.lock().unwrap().insert(order, reply["seq"].as_u64().unwrap());
                    break;
                }
                assert!(matches!(status, 0 | 503), "{status} {reply}");
                shard = 1 - shard;
            }
        }
    }

    fn await_answers(&self, count: usize) {
        let answered = || self.answers.lock().unwrap().len();
        let goal = answered() + count;
        eventually(|| answered() >= goal);
    }
}

/// Ends the players' threads, even if the test fails.
struct Dismissal<'a>(&'a Players);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.have_failed.store(thread::panicking(), SeqCst);
        self.0.are_done.store(true, SeqCst);
    }
}

fn trial(rig: &Rig, take_overs: usize) {
    let first = rig.writer("a", &["--take-over-after", "1s", "--poll-every", "50ms"]);
    let (operator, players) = (rig.operator("a"), Players::default());
    let alice = token_in(&first.order(&operator, new_token()));
    let mut nodes = [Some(first), Some(rig.standby("b"))];
    let url_of = |node: &Option<Node>| node.as_ref().unwrap().url.clone();
    *players.urls.lock().unwrap() = nodes.each_ref().map(url_of);

    thread::scope(|scope| {
        let _dismissal = Dismissal(&players);
        (0..PLAYERS).for_each(|_| _ = scope.spawn(|| players.play(&operator)));
        let harms = [Harm::Freeze, Harm::Kill, Harm::Stop, Harm::Wipe, Harm::Freeze];
        for harm in harms.into_iter().cycle().take(take_overs) {
            players.await_answers(120);
            let mut writer = None;
            eventually(|| {
                writer = nodes.iter().flatten().position(Node::is_writer);
                writer.is_some()
            });
            let old = writer.unwrap();
            let (victim, heir) = (nodes[old].take().unwrap(), nodes[1 - old].as_ref().unwrap());
            nodes[old] = Some(replace(rig, harm, (victim, DIRS[old]), heir, &players, &operator));
            *players.urls.lock().unwrap() = nodes.each_ref().map(url_of);
        }
        players.await_answers(20);
    });

    let answers = players.answers.into_inner().unwrap();
    let gold: u64 = answers.keys().sum();
    assert_eq!(answers.len() as u64, players.sent.into_inner());
    for node in nodes.iter().flatten() {
        eventually(|| node.gold(&alice) == gold);
        assert!(node.metric(&operator, "bucket_epoch") > take_overs as f64);
        assert!(!node.said().contains("set aside"), "{}", node.said());
    }
    drop(nodes);
    rig.run(&["restore", "URL", "restored"]).ok();
    assert_eq!(logged(rig, "restored"), answers);
    assert_eq!(DIRS.map(|dir| rig.chain(dir)), [rig.chain("restored"), rig.chain("restored")]);
}

/// Harms the writer, sees its heir take over, and returns the shard that then stands by.
fn replace(
    rig: &Rig,
    harm: Harm,
    (victim, dir): (Node, &str),
    heir: &Node,
    players: &Players,
    operator: &str,
) -> Node {
    match harm {
        Harm::Freeze => {
            victim.signal("STOP");
            eventually(|| heir.is_writer());
            players.await_answers(20);
            // An order that is waiting when the old writer wakes must not be taken by it.
            let (stray, url) = (grant(1 << 20), victim.url.clone());
            let heard = thread::scope(|scope| {
                let patient = agent(Duration::from_secs(60));
                let asking = scope
                    .spawn(move || ask(&patient, &url, operator, "/v1/commands", Some(&stray)));
                thread::sleep(Duration::from_millis(50));
                victim.signal("CONT");
                asking.join().unwrap()
            });
            assert!(matches!(heard.0, 0 | 503), "two writers answer: {heard:?}");
            eventually(|| victim.role() == "standby");
            return victim;
        }
        Harm::Stop => victim.stop(),
        Harm::Kill => drop(victim),
        Harm::Wipe => {
            drop(victim);
            fs::remove_dir_all(rig.sandbox.path(dir)).unwrap();
        }
    }
    eventually(|| heir.is_writer());
    rig.standby(dir)
}

/// The record of each grant in a world. None may be there twice.
fn logged(rig: &Rig, dir: &str) -> BTreeMap<u64, u64> {
    let mut logged = BTreeMap::new();
    for record in Archive::open(rig.sandbox.path(dir)).unwrap().records(..).unwrap() {
        let record = record.unwrap();
        let gold = record.order().and_then(|order| order.unwrap().to_json()["gold"].as_u64());
        if let Some(gold) = gold {
            assert_eq!(logged.insert(gold, record.seq()), None, "order {gold} is doubled");
        }
    }
    logged
}
