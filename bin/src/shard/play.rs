//! The game between two commits, kept safe from a fault in the rules.

use holdfast_world::{Game, Order, Record, Refusal, Steering, World, WorldTime};
use serde_json::Value;

use super::batch::Batch;
use super::{Cost, Error, Outcome, Result};
use crate::folder::Mark;
use crate::panics;

#[derive(Debug)]
pub(super) struct Play {
    game: Game,
    /// Whether a batch holds each record as more than bytes. One that is dropped as soon as it is
    /// encoded leaves its memory to the next, still in the processor's cache.
    pub keeps_records: bool,
    settled: World,
    batch: Batch,
    /// The records of the call in hand.
    fresh: Vec<Record>,
    bots_play: bool,
    steering: Steering,
}

/// A call into the game that panicked, and was undone.
struct Mishap {
    timer: Option<Value>,
    at: WorldTime,
    cause: String,
}

impl Play {
    pub fn resume(world: World, now: WorldTime, bots_play: bool) -> Play {
        let game = game_in(world, now, bots_play);
        Play {
            settled: game.world().clone(),
            game,
            keeps_records: true,
            batch: Batch::default(),
            fresh: Vec::new(),
            bots_play,
            steering: Steering::default(),
        }
    }

    pub fn steer_bots(&mut self, steering: Steering) {
        self.game.steer_bots(steering.clone());
        self.steering = steering;
    }

    /// The world with all that has been decided, which may never be committed.
    pub fn world(&self) -> &World {
        self.game.world()
    }

    /// Those that the batch so far has kept.
    pub fn records(&self) -> &[Record] {
        &self.batch.records
    }

    /// The world as of the last batch.
    pub fn settled(&self) -> &World {
        &self.settled
    }

    pub fn now(&self) -> WorldTime {
        self.game.now()
    }

    pub fn is_over(&self) -> bool {
        self.game.world().is_over()
    }

    pub fn next_due(&mut self) -> Option<WorldTime> {
        self.game.next_due()
    }

    /// Logs this build's rules revision, if the world ran under another.
    pub fn upgrade(&mut self) {
        self.game.upgrade(&mut self.fresh);
        self.stage();
    }

    /// Plays the next instant up to `until`, and says whether there was one.
    pub fn step(&mut self, until: WorldTime) -> Result<bool> {
        self.whole_or_not_at_all(|game, log| game.step(until, log)).map_err(|mishap| {
            let Mishap { timer, at: due, cause } = mishap;
            match timer {
                Some(timer) => Error::BadTimer { timer, due, cause },
                None => Error::BadBot { due, cause },
            }
        })
    }

    /// Gives an order. One that meets a fault is refused, so that no player can stop the shard.
    pub fn send(&mut self, order: &Order) -> Outcome {
        let (last, bytes, is_lords) = (self.game.world().seq(), self.bytes(), order.by().is_some());
        let sent = self.whole_or_not_at_all(|game, log| {
            let reply = game.send(order, log);
            Outcome {
                effects: log.iter().flat_map(Record::shard_effects).collect(),
                cost: if is_lords { Cost::following(log) } else { Cost::default() },
                is_repeat: reply.seq().is_some_and(|seq| seq <= last),
                reply,
            }
        });
        let mut outcome = sent.unwrap_or_else(|mishap| {
            tracing::error!("the order {} cannot be decided: {}", order.to_json(), mishap.cause);
            let message = "a fault in holdfast kept this order from being decided; nothing changed";
            Outcome::bare(Refusal::new("internal", message).into())
        });
        outcome.cost.bytes += if is_lords { (self.bytes() - bytes) as u64 } else { 0 };
        outcome
    }

    /// Adds a clock mark after the records so far.
    pub fn mark(&mut self, mark: Option<Mark>) {
        if let Some(mark) = mark {
            self.batch.commit.note(&mark.encode());
        }
    }

    /// The size of the batch so far.
    pub fn bytes(&self) -> usize {
        self.batch.commit.bytes()
    }

    /// Hands over all since the last batch, to be committed.
    pub fn take_batch(&mut self) -> Batch {
        if self.settled.seq() < self.game.world().seq() {
            self.settled = self.game.world().clone();
            self.batch.world = Some(self.settled.clone());
        }
        let commit = self.batch.commit.of_the_same_size();
        std::mem::replace(&mut self.batch, Batch { commit, ..Batch::default() })
    }

    /// Moves the records of the last call into the batch.
    fn stage(&mut self) {
        for record in self.fresh.drain(..) {
            self.batch.commit.record_with(record.time().millis(), |out| record.encode_into(out));
            if self.keeps_records || record.battles().next().is_some() {
                self.batch.records.push(record);
            }
        }
    }

    /// Keeping a copy of the world for each call would make every change copy its part of the
    /// state, so a failed call is undone by folding the sound records again.
    fn whole_or_not_at_all<T>(
        &mut self,
        call: impl FnOnce(&mut Game, &mut Vec<Record>) -> T,
    ) -> Result<T, Mishap> {
        let now = self.game.now();
        let called = panics::catch(|| call(&mut self.game, &mut self.fresh)).map_err(|cause| {
            let (timer, at) = (self.game.failed_timer(), self.game.now());
            self.fresh.clear();
            let mut world = self.settled.clone();
            for bytes in self.batch.commit.records() {
                world.apply(&Record::decode(bytes).expect("this build encoded it"));
            }
            self.game = game_in(world, now, self.bots_play);
            self.game.steer_bots(self.steering.clone());
            Mishap { timer, at, cause }
        });
        self.stage();
        called
    }
}

fn game_in(world: World, now: WorldTime, bots_play: bool) -> Game {
    let mut game = Game::resume(world, now);
    game.let_bots_play(bots_play);
    game.leave_replies_to_the_log();
    game
}
