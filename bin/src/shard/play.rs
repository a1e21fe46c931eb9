//! The game between two commits, kept safe from a fault in the rules.

use holdfast_world::{Game, Order, Record, Refusal, Reply, World, WorldTime};
use serde_json::Value;

use super::{Error, Result};
use crate::panics;

#[derive(Debug)]
pub(super) struct Play {
    pub game: Game,
    /// The world as of the last commit.
    pub committed: World,
    /// The records since.
    pub records: Vec<Record>,
    bots_play: bool,
}

/// A call into the game that panicked, and was undone.
struct Mishap {
    timer: Option<Value>,
    at: WorldTime,
    cause: String,
}

impl Play {
    pub fn resume(world: World, now: WorldTime, bots_play: bool) -> Play {
        let mut game = Game::resume(world.clone(), now);
        game.let_bots_play(bots_play);
        Play { game, committed: world, records: Vec::new(), bots_play }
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
    pub fn send(&mut self, order: &Order) -> Reply {
        self.whole_or_not_at_all(|game, log| game.send(order, log)).unwrap_or_else(|mishap| {
            tracing::error!("the order {} cannot be decided: {}", order.to_json(), mishap.cause);
            let message = "a fault in holdfast kept this order from being decided; nothing changed";
            Refusal::new("internal", message).into()
        })
    }

    /// Hands over the records since the last commit, which have just been committed.
    pub fn settle(&mut self) -> Vec<Record> {
        if !self.records.is_empty() {
            self.committed = self.game.world().clone();
        }
        std::mem::take(&mut self.records)
    }

    /// Keeping a copy of the world for each call would make every change copy its part of the
    /// state, so a failed call is undone by folding the sound records again.
    fn whole_or_not_at_all<T>(
        &mut self,
        call: impl FnOnce(&mut Game, &mut Vec<Record>) -> T,
    ) -> Result<T, Mishap> {
        let (sound, now) = (self.records.len(), self.game.now());
        panics::catch(|| call(&mut self.game, &mut self.records)).map_err(|cause| {
            let (timer, at) = (self.game.failed_timer(), self.game.now());
            self.records.truncate(sound);
            let mut world = self.committed.clone();
            self.records.iter().for_each(|record| world.apply(record));
            self.game = Play::resume(world, now, self.bots_play).game;
            Mishap { timer, at, cause }
        })
    }
}
