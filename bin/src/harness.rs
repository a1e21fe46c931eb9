//! World tests in Rust, with a virtual clock.

use std::fmt::Display;
use std::path::Path;

use holdfast_world::text::FileError;
use holdfast_world::{Record, Reply, World, WorldTime};
use serde_json::Value;

use crate::expect::Expectation;
use crate::scenario::{Scenario, Stage};

/// A world in memory, for tests. Waiting takes no real time.
///
/// Like `assert!`, its methods panic when something is amiss. As under `holdfast test`, every
/// record is also stored, decided again and checked against the invariants.
///
/// ```
/// use holdfast::{Harness, json};
///
/// let mut world = Harness::new(r#"
///     provinces = { Ash = { terrain = "plains", links = ["Birch"] }, Birch = { terrain = "plains" } }
///     lords = { alice = {} }
///     villages.Ashford = { lord = "alice", province = "Ash", troops = { militia = 20, captain = 1 } }
/// "#);
/// world.send(json!({"by": "alice", "command": "march", "from": "Ashford", "to": "Birch",
///                   "name": "first", "troops": {"militia": 15, "captain": 1}}));
/// world.wait("1h").expect("armies/first/province", "Birch");
/// assert_eq!(world.get("villages/Ashford/troops/militia"), 5);
/// ```
#[derive(Clone, Debug)]
pub struct Harness {
    stage: Stage,
}

impl Harness {
    /// The world of a scenario, in TOML or JSON, after any steps that it has.
    #[track_caller]
    pub fn new(scenario: &str) -> Harness {
        Harness::start(Scenario::parse(scenario))
    }

    /// The world of a scenario file, after any steps that it has.
    #[track_caller]
    pub fn load(path: impl AsRef<Path>) -> Harness {
        Harness::start(Scenario::load(path))
    }

    /// The world of `scenario` under another seed, after any steps that it has.
    #[track_caller]
    pub fn seeded(scenario: &Scenario, seed: u64) -> Harness {
        match sure(scenario.rehearse(seed)) {
            Ok(stage) => Harness { stage },
            Err(problems) => panic!("{}", problems[0]),
        }
    }

    #[track_caller]
    fn start(scenario: Result<Scenario, FileError>) -> Harness {
        let scenario = sure(scenario);
        Harness::seeded(&scenario, scenario.seed())
    }

    /// Gives an order that must be accepted.
    #[track_caller]
    pub fn send(&mut self, order: Value) -> Reply {
        let reply = self.try_send(order);
        if let Some(refusal) = reply.refusal() {
            panic!("the order was refused ({}): {refusal}", refusal.code());
        }
        reply
    }

    /// Gives an order that may be refused.
    #[track_caller]
    pub fn try_send(&mut self, order: Value) -> Reply {
        let reply = self.stage.send(order);
        sure(self.stage.audit());
        reply
    }

    /// Lets world time pass: a [`Span`](holdfast_world::Span), or text such as `"1d 2h"`.
    #[track_caller]
    pub fn wait(&mut self, duration: impl Display) -> &mut Harness {
        sure(self.stage.wait(sure(duration.to_string().parse())));
        sure(self.stage.audit());
        self
    }

    /// The value at `path`, or null if that thing does not exist now. A mistyped path panics.
    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        sure(self.stage.look(path, None)).unwrap_or_default()
    }

    /// Checks the value at `path` as a scenario would: against a value, or conditions such as
    /// `json!({"min": 5})`. A failure says why the value is what it is.
    #[track_caller]
    pub fn expect(&self, path: &str, wanted: impl Into<Value>) -> &Harness {
        let expectation = sure(Expectation::read(path, &wanted.into()));
        if let Some(problem) = sure(self.stage.check(&expectation, None)) {
            panic!("{problem}");
        }
        self
    }

    /// The time on the virtual clock.
    pub fn now(&self) -> WorldTime {
        self.stage.game.now()
    }

    /// The state now.
    pub fn world(&self) -> &World {
        self.stage.game.world()
    }

    /// The log so far, from the founding.
    pub fn records(&self) -> &[Record] {
        &self.stage.records
    }
}

#[track_caller]
fn sure<T>(result: Result<T, impl Display>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}
