//! A world in a temporary folder, on a clock and a disk that the test controls.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use holdfast::folder::{Archive, Mark, NewWorld};
use holdfast::shard::{Clock, Downtime, ManualClock, Options, Shard};
use holdfast_persistence::SimulatedDisk;
use holdfast_world::{Founding, Game, Order, Ruleset, Span, WorldTime};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Two plains cost 3 + 3 to cross, so a march from Ashford to Birch is one leg.
pub const VALLEY: &str = r#"
[provinces]
Ash = { terrain = "plains", owner = "alice", links = ["Birch"] }
Birch = { terrain = "plains" }

[lords]
alice = { gold = 0 }

[villages]
Ashford = { lord = "alice", province = "Ash", troops = { swordsman = 200, captain = 10 } }

[sites]
Den = { kind = "wolf_den", province = "Birch" }
"#;

pub struct Rig {
    root: TempDir,
    pub clock: Arc<ManualClock>,
    pub disk: Arc<SimulatedDisk>,
}

impl Rig {
    /// A generated world of bots.
    pub fn bots() -> Rig {
        Rig::of(&Founding::generated(7, Ruleset::default(), 4))
    }

    /// The world of [`VALLEY`].
    pub fn valley() -> Rig {
        let world = holdfast_world::text::Document::parse(VALLEY.as_bytes(), "valley.toml");
        Rig::of(&Founding::stated(1, Ruleset::default(), world.unwrap().value()))
    }

    fn of(founding: &Founding) -> Rig {
        let (root, mut records) = (TempDir::new().unwrap(), Vec::new());
        let clock = Arc::new(ManualClock::at(UNIX_EPOCH + Duration::from_secs(1_800_000_000)));
        Game::found(founding, &mut records).unwrap();
        let mut new = NewWorld::begin(root.path().join("world")).unwrap();
        new.add(&records).unwrap();
        new.mark(Mark::stopped(WorldTime::ZERO, clock.wall()));
        new.publish().unwrap();
        Rig { disk: Arc::new(SimulatedDisk::new(root.path()).unwrap()), root, clock }
    }

    pub fn folder(&self) -> PathBuf {
        self.root.path().join("world")
    }

    pub fn options(&self) -> Options {
        Options::on(self.clock.clone(), self.disk.clone())
    }

    pub fn open(&self) -> Shard {
        Shard::open(self.folder(), self.options()).unwrap()
    }

    /// Opens the world, starts its clock, and lets it catch up.
    pub fn start(&self, speed: Option<f64>, downtime: Downtime) -> Shard {
        let mut shard = self.open();
        shard.start(speed, downtime);
        settle(&mut shard);
        shard
    }

    /// Lets real time pass, and has the shard play it.
    pub fn pass(&self, shard: &mut Shard, seconds: u64) {
        self.clock.pass(Duration::from_secs(seconds));
        settle(shard);
    }

    /// Ends a shard as a power cut would.
    pub fn crash(&self, shard: Shard) {
        self.disk.fail_after(0);
        drop(shard);
        self.disk.power_cut().unwrap();
    }

    pub fn archive(&self) -> Archive {
        Archive::open(self.folder()).unwrap()
    }
}

/// Takes turns until the shard has nothing to do but wait.
pub fn settle(shard: &mut Shard) {
    shard.turn([]).unwrap();
    while shard.wait() == Some(Duration::ZERO) {
        shard.turn([]).unwrap();
    }
}

pub fn time(text: &str) -> WorldTime {
    WorldTime::ZERO + text.parse::<Span>().unwrap()
}

pub fn order(json: Value) -> Order {
    Order::from_json(json).unwrap()
}

/// Sends one order, and returns its reply.
pub fn send(shard: &mut Shard, json: Value) -> Value {
    json!(shard.turn([&order(json)]).unwrap().outcomes[0].reply)
}

/// One gold for alice, under an id.
pub fn grant(id: u64) -> Value {
    json!({ "command": "grant", "lord": "alice", "gold": 1, "id": id })
}

/// Sends an army from Ashford to stand in Birch.
pub fn march() -> Value {
    json!({ "by": "alice", "command": "march", "from": "Ashford", "to": "Birch", "name": "first",
            "troops": { "swordsman": 20, "captain": 1 } })
}

/// The value at a path, as the folder has it.
pub fn value(folder: &Path, path: &str) -> Value {
    let archive = Archive::open(folder).unwrap();
    let world = archive.world().unwrap();
    world.view(archive.now().unwrap()).get(&path.parse().unwrap()).unwrap()
}

/// What two logs must share to be the same history: the time, the chain and the digest.
pub fn fingerprint(folder: &Path) -> (WorldTime, String, String) {
    let archive = Archive::open(folder).unwrap();
    let chain = archive.log().check_chain().unwrap().to_string();
    (archive.now().unwrap(), chain, archive.world().unwrap().digest())
}
