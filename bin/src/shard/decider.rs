//! The half of a shard that plays time and decides orders. It never touches the disk.

use std::time::Duration;

use holdfast_world::{Order, WorldTime};

use super::play::Play;
use super::timekeeper::Timekeeper;
use super::{Counters, Outcome, Result};

/// A turn plays no further instant once it has made this many bytes, or taken this long.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slice {
    bytes: usize,
    time: Duration,
}

impl Slice {
    /// For when orders may be waiting.
    pub const SHORT: Slice = Slice { bytes: 1 << 20, time: Duration::from_millis(50) };
    /// After each commit, whatever changes in the state is first copied, so fewer are quicker.
    pub const LONG: Slice = Slice { bytes: 2 << 20, time: Duration::from_millis(500) };
}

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
        slice: Slice,
        orders: impl IntoIterator<Item = &'a Order>,
    ) -> Result<Vec<Outcome>> {
        let mut orders = orders.into_iter().peekable();
        let has_orders = orders.peek().is_some();
        // Nobody gives orders in the past of a world that is catching up.
        let must_arrive = has_orders && self.time.is_catching_up();
        self.play_slice(slice, must_arrive)?;
        if has_orders {
            self.play.mark(self.time.mark_before_orders(self.now()));
        }
        let outcomes = orders.map(|order| self.decide(order)).collect();
        self.play.mark(self.time.mark_after_turn(self.now()));
        Ok(outcomes)
    }

    fn play_slice(&mut self, slice: Slice, must_arrive: bool) -> Result<()> {
        let (goal, began) = (self.time.goal(), self.time.clock.steady());
        if let Some(due) = self.play.game.next_due().filter(|due| *due <= goal) {
            self.counters.timer_lag = self.time.lateness(due);
        }
        while self.play.step(goal)? {
            let is_spent =
                self.play.bytes() >= slice.bytes || self.time.clock.steady() >= began + slice.time;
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
