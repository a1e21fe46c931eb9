//! A world of bots, and a shard on which players take their places.

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use holdfast::folder::NewWorld;
use holdfast::shard::{Options, Shard};
use holdfast_world::{Founding, Game, Ruleset, Span, World, WorldTime};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::client::{Client, request};

/// The bots play this long before the players come. What they would order in as long again is what
/// the players order.
const HOURS: u64 = 3;

pub struct Staged {
    folder: TempDir,
    lords: Vec<Lord>,
}

#[derive(Clone)]
pub struct Lord {
    pub name: String,
    pub token: String,
    pub village: String,
    /// The middle of that village's province.
    pub home: [i64; 2],
    /// What the console's first tab reads.
    pub holdings: Vec<String>,
    pub orders: Vec<String>,
}

/// `holdfast run` with its default limits, and no bots. It is killed when dropped.
pub struct Served {
    pub address: SocketAddr,
    pub operator: String,
    pub lords: Vec<Arc<Lord>>,
    child: Child,
}

impl Staged {
    pub fn new(lords: usize) -> Staged {
        let (folder, mut records) = (tempfile::tempdir().unwrap(), Vec::new());
        let founding = Founding::generated(1, Ruleset::default(), lords as u32);
        Game::found(&founding, &mut records).unwrap();
        let mut new = NewWorld::begin(folder.path().join("w")).unwrap();
        new.add(&records).and_then(|()| new.finish(WorldTime::ZERO)).unwrap();
        let mut shard = Shard::open(folder.path().join("w"), Options::default()).unwrap();
        let now = WorldTime::ZERO + Span::HOUR.times(HOURS);
        shard.play_until(now, |_| true).unwrap();
        let world = shard.world().clone();
        shard.close().unwrap();
        let mut orders = next_orders(&world, now);
        let read = |path: String| world.view(now).get(&path.parse().unwrap()).unwrap();
        let lord = |name: String| {
            let seen = read(format!("lords/{name}"));
            let own = |kind: &str| {
                let names = seen[kind].as_array().unwrap().iter().map(text);
                names.map(|name| format!("state/{kind}/{name}")).collect::<Vec<_>>()
            };
            let village = text(&seen["villages"][0]);
            let land = text(&read(format!("villages/{village}/province")));
            let land = read(format!("provinces/{land}"));
            Lord {
                token: String::new(),
                village,
                home: ["x", "y"].map(|axis| land[axis].as_i64().unwrap()),
                holdings: [vec![format!("state/lords/{name}")], own("villages"), own("armies")]
                    .concat(),
                orders: orders.remove(&name).unwrap_or_default(),
                name,
            }
        };
        let names = world.view(now).keys(&"lords".parse().unwrap()).unwrap();
        Staged { folder, lords: names.into_iter().map(lord).collect() }
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().into()
}

/// What each bot would go on to order.
fn next_orders(world: &World, now: WorldTime) -> HashMap<String, Vec<String>> {
    let (mut game, mut records) = (Game::resume(world.clone(), now), Vec::new());
    let mut orders = HashMap::<_, Vec<_>>::new();
    while game.step(now + Span::HOUR.times(HOURS), &mut records) {
        for order in records.drain(..).filter_map(|record| record.order()?.ok()) {
            let by = order.by().unwrap().to_string();
            orders.entry(by).or_default().push(order.to_json().to_string());
        }
    }
    orders
}

impl Served {
    pub async fn start(staged: &Staged) -> Served {
        let mut run = Command::new(env!("CARGO_BIN_EXE_holdfast"));
        run.args(["run", "w", "--listen=127.0.0.1:0", "--speed=1", "--no-bots", "--quiet"]);
        run.current_dir(&staged.folder).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = run.spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let address = url.trim_start_matches("http://").parse().unwrap();
        let operator = std::fs::read_to_string(staged.folder.path().join("w/operator.token"));
        let operator = operator.unwrap().trim().to_owned();
        let mut shard = Served { address, operator, lords: Vec::new(), child };
        for lords in staged.lords.chunks(4096) {
            let ask = |lord: &Lord| json!({ "command": "new_token", "lord": lord.name });
            let replies = shard.batch(lords.iter().map(ask)).await;
            let with = |(lord, reply): (&Lord, Value)| Lord {
                token: text(&reply["token"]),
                ..lord.clone()
            };
            shard.lords.extend(lords.iter().zip(replies).map(with).map(Arc::new));
        }
        // A shard that has been running has sampled its past already.
        while shard.read("renown").await["complete"] == false {
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        shard
    }

    /// Gives the operator's orders, which must be accepted.
    pub async fn batch(&self, orders: impl Iterator<Item = Value>) -> Vec<Value> {
        let body: String = orders.map(|order| format!("{order}\n")).collect();
        let heard = Client::new(self.address).ask(&request(&self.operator, "batch", &body)).await;
        let replies =
            heard.text().lines().map(|line| line.parse().unwrap()).collect::<Vec<Value>>();
        assert!(replies.iter().all(|reply| reply["ok"] == true), "{}", replies[0]);
        replies
    }

    pub async fn read(&self, path: &str) -> Value {
        Client::new(self.address).ask(&request(&self.operator, path, "")).await.json()
    }

    /// The processor's time that it has used, in seconds.
    pub fn cpu_seconds(&self) -> f64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.child.id())).unwrap();
        let after_name = stat.rsplit(") ").next().unwrap().split(' ');
        // `utime` and `stime`, in hundredths.
        after_name.skip(11).take(2).map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>() / 100.0
    }

    /// Its resident memory.
    pub fn megabytes(&self) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with("VmRSS")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() / 1024.0
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
