//! What bystanders wait while one lord, with an ordinary token, does their worst.

use std::net::SocketAddr;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use holdfast::battle::Dice;
use serde_json::{Value, json};
use tokio::sync::oneshot;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use crate::client::{Client, connect, request};
use crate::served::{Lord, Served};
use crate::{p99, row};

/// How many connections the rival keeps busy, and how many they leave unread.
const BUSY: usize = 32;
const UNREAD: usize = 2000;
/// The lords before this one are the bystanders, and each rival is one of those after.
const BYSTANDERS: usize = 50;

/// A route and a body.
type Ask = (String, String);

enum Plan {
    /// These, round and round.
    Repeat(Vec<Ask>),
    /// This, on each of many connections, never reading.
    Hoard(Ask),
    /// Any of these, but mostly those that have taken longest.
    Search(Vec<Ask>),
}

fn get(path: &str) -> Ask {
    (path.into(), String::new())
}

fn order(order: Value) -> Ask {
    ("commands".into(), order.to_string())
}

fn march(lord: &Lord, to: &Value) -> Value {
    json!({ "command": "march", "from": lord.village, "to": to, "troops": { "scout": 1 } })
}

fn place(lord: &Lord) -> Value {
    let tiles = (0..32).flat_map(|x| (0..32).map(move |y| [x, y]));
    let open = tiles.filter(|at| !at.iter().all(|side| (13..20).contains(side)));
    let pieces: Value = open.take(970).map(|at| json!({ "kind": "moat", "at": at })).collect();
    json!({ "command": "place", "village": lord.village, "pieces": pieces })
}

fn farthest(map: &Value, [x, y]: [i64; 2]) -> &Value {
    let far = |n: &usize| {
        (map["x"][*n].as_i64().unwrap() - x).pow(2) + (map["y"][*n].as_i64().unwrap() - y).pow(2)
    };
    &map["names"][(0..map["names"].as_array().unwrap().len()).max_by_key(far).unwrap()]
}

/// Orders and reads that might be dear.
fn candidates(lord: &Lord, map: &Value) -> Vec<Ask> {
    let (mut dice, names) = (Dice::new(1), map["names"].as_array().unwrap());
    let mut asks = vec![order(place(lord)), ("preview".into(), place(lord).to_string())];
    for _ in 0..8 {
        let march = march(lord, dice.pick(names).unwrap());
        asks.extend([("preview".into(), march.to_string()), order(march)]);
    }
    let tops = ["", "lords", "villages", "provinces", "sites", "armies", "standings", "rules"];
    asks.extend(
        tops.iter()
            .flat_map(|top| ["", "/*", "/*/name"].map(|it| get(&format!("state/{top}{it}")))),
    );
    let reads = ["map", "realm", "realm?since=0", "standings?limit=10000", "feed?limit=500"];
    asks.extend(
        reads.into_iter().chain(["headlines?limit=500", "renown", "events?after=0"]).map(get),
    );
    asks.extend(lord.orders.iter().map(|order| ("commands".into(), order.clone())));
    asks
}

pub async fn measure(shard: &Served, lasts: Duration) {
    let map = shard.read("map").await;
    let card = |card: String| order(json!({ "command": "play_card", "card": card, "id": 1 }));
    let house = [
        json!({ "command": "found_house", "house": "Noise" }),
        json!({ "command": "leave_house" }),
    ];
    type Planner<'a> = &'a dyn Fn(&Lord) -> Plan;
    let plans: [(&str, Planner); 11] = [
        ("marches scouts to the far corner", &|lord| {
            Plan::Repeat(vec![order(march(lord, farthest(&map, lord.home)))])
        }),
        ("places 970 pieces", &|lord| Plan::Repeat(vec![order(place(lord))])),
        ("plays a card of 260,000 letters", &|_| Plan::Repeat(vec![card("x".repeat(260_000))])),
        ("sends refused orders", &|_| {
            Plan::Repeat(vec![order(json!({ "command": "leave_house" }))])
        }),
        ("reads `standings/*/renown`", &|_| Plan::Repeat(vec![get("state/standings/*/renown")])),
        ("reads the whole realm", &|_| Plan::Repeat(vec![get("realm")])),
        ("reads the whole state", &|_| Plan::Repeat(vec![get("state/")])),
        ("asks on 2,000 connections and never reads", &|_| Plan::Hoard(get("realm"))),
        ("founds and leaves a house", &|_| Plan::Repeat(house.clone().map(order).into())),
        ("follows from record 0, and charts Renown", &|_| {
            Plan::Repeat(vec![get("events?after=0"), get("renown")])
        }),
        ("searches for what is dearest", &|lord| Plan::Search(candidates(lord, &map))),
    ];
    let idle = stand_by(shard, 2 * lasts).await;
    for ((deed, plan), lord) in plans.into_iter().zip(&shard.lords[BYSTANDERS..]) {
        let scouts = json!({ "command": "grant", "lord": lord.name, "troops": { "scout": 300 } });
        shard.batch([scouts].into_iter()).await;
        let (before, (stop, stopped)) = (shard.megabytes(), oneshot::channel());
        let (address, lord, plan) = (shard.address, lord.clone(), Arc::new(plan(lord)));
        let rival = thread::spawn(move || keep_at_it(address, lord, plan, stopped));
        let waits = stand_by(shard, lasts).await;
        let grown = shard.megabytes() - before;
        drop(stop);
        rival.join().unwrap();
        let ratios = [0, 1].map(|kind| waits[kind].div_duration_f64(idle[kind]));
        row(
            &format!("A bystander's p99 while a lord {deed}"),
            format!("Order {:.1?}, read {:.1?}, {grown:+.0} MB", waits[0], waits[1]),
            format!("Idle: {:.1?}, {:.1?}", idle[0], idle[1]),
            ratios[0].max(ratios[1]),
            "At most 10x",
        );
    }
}

/// The p99 of bystanders' orders, and of their reads.
async fn stand_by(shard: &Served, lasts: Duration) -> [Duration; 2] {
    let (mut client, until) = (Client::new(shard.address), Instant::now() + lasts);
    let (mut waits, mut lords) =
        ([Vec::new(), Vec::new()], shard.lords[..BYSTANDERS].iter().cycle());
    while let Some(lord) = lords.next().filter(|_| Instant::now() < until) {
        let recruit =
            json!({ "command": "recruit", "village": lord.village, "troops": { "peasant": 1 } });
        for (waits, (path, body)) in waits.iter_mut().zip([order(recruit), get(&lord.holdings[0])])
        {
            let began = Instant::now();
            let status = client.ask(&request(&lord.token, &path, &body)).await.status;
            waits.push(began.elapsed());
            assert!(matches!(status, 200 | 422), "a bystander got {status}");
        }
        sleep(Duration::from_millis(5)).await;
    }
    waits.map(|waits| p99(&waits))
}

/// The rival has a thread of their own, so that a bystander waits only for the shard.
#[tokio::main(flavor = "current_thread")]
async fn keep_at_it(
    address: SocketAddr,
    lord: Arc<Lord>,
    plan: Arc<Plan>,
    stopped: oneshot::Receiver<()>,
) {
    let act = |number| act(address, lord.clone(), plan.clone(), number);
    let _connections: JoinSet<()> = (0..BUSY).map(act).collect();
    let _ = stopped.await;
}

/// One of the rival's connections. It pays no heed to `Retry-After`.
async fn act(address: SocketAddr, lord: Arc<Lord>, plan: Arc<Plan>, number: usize) {
    let (mut client, mut dice) = (Client::new(address), Dice::new(number as u64));
    let spell = |(path, body): &Ask| request(&lord.token, path, body);
    match &*plan {
        Plan::Repeat(asks) => {
            let requests: Vec<String> = asks.iter().map(spell).collect();
            for request in requests.iter().cycle().skip(number) {
                client.ask(request).await;
            }
        }
        Plan::Hoard(ask) => {
            let (request, mut held) = (spell(ask).replace("gzip", "identity"), Vec::new());
            for _ in 0..UNREAD / BUSY {
                held.push(connect(address, &request).await);
                sleep(Duration::from_millis(20)).await;
            }
            std::future::pending().await
        }
        Plan::Search(asks) => {
            let mut dearest = (Duration::ZERO, 0);
            loop {
                let tried =
                    if dice.below(2) == 0 { dearest.1 } else { dice.below(asks.len() as u64) };
                let began = Instant::now();
                if client.ask(&spell(&asks[tried as usize])).await.status != 429 {
                    dearest = dearest.max((began.elapsed(), tried));
                }
            }
        }
    }
}
