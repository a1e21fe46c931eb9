//! The half of a shard that plays time and decides orders. It never touches the disk.

use std::sync::Arc;
use std::time::Duration;

use holdfast_world::{Order, Record, Reply, Span, Steering, World, WorldTime};

use super::batch::Batch;
use super::pace::Pace;
use super::play::Play;
use super::timekeeper::Timekeeper;
use super::{Clock, Counters, Downtime, Outcome, Result};
use crate::outside::Stage;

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
    play: Play,
    time: Timekeeper,
    /// All but those of commits.
    counters: Counters,
}

/// Where a decider stands between two turns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Status {
    pub now: WorldTime,
    pub pace: Pace,
    pub next_due: Option<WorldTime>,
    pub is_catching_up: bool,
    /// All but those of commits.
    pub counters: Counters,
}

impl Decider {
    /// Its first batch logs this build's rules revision, if the world ran under another.
    pub fn new(mut play: Play, time: Timekeeper) -> Decider {
        play.upgrade();
        Decider { play, time, counters: Counters::default() }
    }

    pub fn now(&self) -> WorldTime {
        self.play.now()
    }

    /// The time that the next turns will play up to.
    pub fn goal(&self) -> WorldTime {
        self.time.goal()
    }

    pub fn clock(&self) -> Arc<dyn Clock> {
        self.time.clock.clone()
    }

    pub fn is_leaping(&self) -> bool {
        self.time.is_leaping()
    }

    pub fn is_catching_up(&self) -> bool {
        self.time.is_catching_up()
    }

    /// Whether the batch is as large as one that orders wait for should be.
    pub fn is_full(&self) -> bool {
        self.play.bytes() >= Slice::SHORT.bytes
    }

    pub fn status(&mut self) -> Status {
        Status {
            now: self.now(),
            pace: self.time.pace,
            next_due: self.play.next_due(),
            is_catching_up: self.is_catching_up(),
            counters: self.counters,
        }
    }

    /// How much real time may pass before the next turn.
    pub fn wait(&mut self) -> Option<Duration> {
        self.time.wait_for(self.play.next_due())
    }

    pub fn start(&mut self, speed: Option<f64>, downtime: Downtime) {
        let downtime = if self.play.is_over() { Downtime::Pause } else { downtime };
        self.time.start(self.now(), speed, downtime);
    }

    pub fn skip_to(&mut self, time: WorldTime) {
        self.time.skip_to(time);
    }

    /// Has the next turns play `span` more at once; with none, the next instant that has anything.
    pub fn step(&mut self, span: Option<Span>) {
        let until = span.map(|span| self.goal() + span).or_else(|| self.play.next_due());
        self.skip_to(until.unwrap_or_default());
    }

    pub fn steer_bots(&mut self, steering: Steering) {
        self.play.steer_bots(steering);
    }

    /// Whether batches hold each record as more than bytes.
    pub fn keep_records(&mut self, keeps: bool) {
        self.play.keeps_records = keeps;
    }

    /// Hands over all since the last batch, to be committed.
    pub fn take_batch(&mut self) -> Batch {
        self.play.take_batch()
    }

    /// Adds the mark with which a shard closes.
    pub fn mark_closing(&mut self) {
        self.play.mark(self.time.closing_mark(self.now()));
    }

    /// Plays a slice of what is due, and decides `orders`. It all joins the play's batch.
    pub fn turn<'a>(
        &mut self,
        slice: Slice,
        orders: impl IntoIterator<Item = &'a Order>,
    ) -> Result<Vec<Outcome>> {
        let mut orders = orders.into_iter().peekable();
        let has_orders = orders.peek().is_some();
        self.time.make_up_for_sleep();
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
        if let Some(due) = self.play.next_due().filter(|due| *due <= goal) {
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
        // Real time that passes after the season's end is not owed to an extension.
        if self.play.is_over() {
            self.time.go_on_from(self.now());
        }
        Ok(())
    }

    fn decide(&mut self, order: &Order) -> Outcome {
        let began = order.by().map(|_| self.time.clock.steady());
        let mut outcome = self.play.send(order);
        outcome.cost.time = began.map_or(Duration::ZERO, |began| self.time.clock.steady() - began);
        for effect in &outcome.effects {
            self.time.obey(effect, self.play.now());
        }
        let Counters { accepted, refused, .. } = &mut self.counters;
        *if outcome.reply.is_ok() { accepted } else { refused } += 1;
        outcome
    }
}

/// An outside bot is part of the play, as any other bot is, so its replies wait for no commit.
impl Stage for Decider {
    fn world(&self) -> &World {
        self.play.world()
    }

    fn now(&self) -> WorldTime {
        self.play.now()
    }

    fn send(&mut self, order: &Order) -> Reply {
        self.decide(order).reply
    }

    fn unheard(&self) -> &[Record] {
        self.play.records()
    }
}
