//! The half of a shard that plays time and decides orders. It never touches the disk.

use std::time::Duration;

use holdfast_world::{Order, WorldTime};

use super::play::Play;
use super::timekeeper::Timekeeper;
use super::{Counters, Outcome, Result};

/// A turn plays no further instant once it has made this many records, or taken this long.
const SLICE_RECORDS: u64 = 4096;
const SLICE_TIME: Duration = Duration::from_millis(50);

#[derive(Debug)]
pub(super) struct Decider {
    pub play: Play,
    pub time: Timekeeper,
    /// All but those of commits.
    pub counters: Counters,
}

impl Decider {
    pub fn now(&self) -> WorldTime {
        self.play.game.now()
    }

    /// Plays a slice of what is due, and decides `orders`. It all joins the play's batch.
    pub fn turn<'a>(
        &mut self,
        orders: impl IntoIterator<Item = &'a Order>,
    ) -> Result<Vec<Outcome>> {
        let mut orders = orders.into_iter().peekable();
        let has_orders = orders.peek().is_some();
        // Nobody gives orders in the past of a world that is catching up.
        let must_arrive = has_orders && self.time.is_catching_up();
        self.play_slice(must_arrive)?;
        if has_orders {
            self.play.mark(self.time.mark_before_orders(self.now()));
        }
        let outcomes = orders.map(|order| self.decide(order)).collect();
        self.play.mark(self.time.mark_after_turn(self.now()));
        Ok(outcomes)
    }

    fn play_slice(&mut self, must_arrive: bool) -> Result<()> {
        let (goal, began) = (self.time.goal(), self.time.clock.steady());
        if let Some(due) = self.play.game.next_due().filter(|due| *due <= goal) {
            self.counters.timer_lag = self.time.lateness(due);
        }
        let most = self.play.game.world().seq() + SLICE_RECORDS;
        while self.play.step(goal)? {
            let is_spent = self.play.game.world().seq() >= most
                || self.time.clock.steady() >= began + SLICE_TIME;
            if is_spent && !must_arrive {
                return Ok(());
            }
        }
        self.play.mark(self.time.arrive(self.now()));
        Ok(())
    }

    fn decide(&mut self, order: &Order) -> Outcome {
        let outcome = self.play.send(order);
        for effect in &outcome.effects {
            self.time.obey(effect, self.play.game.now());
        }
        let Counters { accepted, refused, .. } = &mut self.counters;
        *if outcome.reply.is_ok() { accepted } else { refused } += 1;
        outcome
    }
}
