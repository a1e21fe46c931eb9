//! The order of play: timers, then bots, then orders, instant by instant.

use super::order::Order;
use super::schedule::{Schedule, Steering};
use crate::bots::{self, Known};
use crate::model::founding::Founding;
use crate::model::log::reply::Reply;
use crate::model::{AnyTimer, Record, World};
use crate::prelude::*;
use crate::rules::RULES_REVISION;

/// No sound rule sets off this many timers in one millisecond.
const LONGEST_CASCADE: u32 = 5_000_000;

/// A world in play. It has no clock and no disk: its caller says what time it is, and stores the
/// records that each call appends to `log`. What one call appends must be committed whole.
#[derive(Clone, Debug)]
pub struct Game {
    world: World,
    now: WorldTime,
    bots: Option<Schedule>,
    deciding: Option<AnyTimer>,
}

impl Game {
    /// Founds a world.
    pub fn found(founding: &Founding, log: &mut Vec<Record>) -> Result<Game, Invalid> {
        let first = founding.decide()?;
        let mut game = Game::resume(World::default(), first.time);
        game.enter(first, log);
        game.fire_due_timers(log);
        Ok(game)
    }

    /// Carries on a world in which everything up to and including `now` has happened.
    pub fn resume(mut world: World, now: WorldTime) -> Game {
        (world.abridges_replies, world.is_unlogged, world.hindsight) = (false, false, None);
        let now = if world.is_over() { world.time } else { now.max(world.time) };
        Game { now, world, bots: Some(Schedule::default()), deciding: None }
    }

    /// Stops the bots from playing, as when their logged orders are sent again, or starts them.
    pub fn let_bots_play(&mut self, playing: bool) {
        self.bots = playing.then(Schedule::default);
    }

    /// Changes when the bots wake, if they play.
    #[doc(hidden)]
    pub fn steer_bots(&mut self, steering: Steering) {
        self.bots = self.bots.is_some().then(|| Schedule::steered(steering));
    }

    /// Leaves out of the records what only a reader of the log needs. They must never be stored.
    #[doc(hidden)]
    pub fn keep_no_log(&mut self) {
        self.world.is_unlogged = true;
    }

    /// Remembers only a little of a long reply. An order that is sent again then gets that, with the
    /// number of the record from which the caller must fetch the whole.
    #[doc(hidden)]
    pub fn leave_replies_to_the_log(&mut self) {
        self.world.abridges_replies = true;
        self.world.receipts.abridge();
    }

    /// The state after the last record.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The time up to which everything has happened.
    pub fn now(&self) -> WorldTime {
        self.now
    }

    /// Logs this build's rules revision, if the world ran under another.
    pub fn upgrade(&mut self, log: &mut Vec<Record>) {
        if self.world.revision != RULES_REVISION {
            self.enter(self.world.decide_upgrade(self.now), log);
        }
    }

    /// When the next timer falls due or the next bot wakes. Nothing does once the season is over.
    pub fn next_due(&mut self) -> Option<WorldTime> {
        if self.world.is_over() {
            return None;
        }
        let timer = self.world.timers.next().map(|(due, _)| due);
        let bot = self.bots.as_mut().and_then(|bots| bots.next_waking(&self.world, self.now));
        timer.into_iter().chain(bot).min()
    }

    /// Plays the next instant at which something is due, if that is no later than `until`.
    /// Otherwise it moves on to `until`, unless the season [is over](World::is_over), and returns
    /// false.
    pub fn step(&mut self, until: WorldTime, log: &mut Vec<Record>) -> bool {
        let Some(instant) = self.next_due().filter(|due| *due <= until) else {
            if !self.world.is_over() {
                self.now = self.now.max(until);
            }
            return false;
        };
        let is_new = instant > self.now;
        self.now = self.now.max(instant);
        self.fire_due_timers(log);
        let bots = self.bots.as_mut().filter(|_| is_new);
        for bot in bots.map(|bots| bots.waking_at(&self.world, self.now)).unwrap_or_default() {
            if self.world.is_over() || self.world.is_away(bot) {
                continue;
            }
            for habit in bots::HABITS {
                for order in bots::plan(Known::new(&self.world, bot, self.now), *habit) {
                    let order = Order::from_json(order).expect("a bot's orders are well-formed");
                    self.send(&order.given_by(self.world.lords[bot].name.clone()), log);
                }
            }
        }
        true
    }

    /// Plays everything up to and including `until`, or to the end of the season if that is sooner.
    pub fn advance(&mut self, until: WorldTime, log: &mut Vec<Record>) {
        while self.step(until, log) {}
    }

    /// Gives an order now, and plays out what follows at once from it.
    pub fn send(&mut self, order: &Order, log: &mut Vec<Record>) -> Reply {
        self.fire_due_timers(log);
        let by = match self.world.sender(order) {
            Ok(by) => by,
            Err(refusal) => return refusal.into(),
        };
        if let Some(first) = order.ticket.as_ref().and_then(|t| self.world.receipts.repeat(by, t)) {
            return first;
        }
        let record = self.world.decide_order(self.now, by, order);
        let reply = record.reply().expect("an order's record has a reply");
        self.bots.iter_mut().for_each(|bots| bots.follow(&record));
        self.enter(record, log);
        self.fire_due_timers(log);
        reply
    }

    /// The timer that was being decided when a call to this game panicked, as JSON.
    #[doc(hidden)]
    pub fn failed_timer(&self) -> Option<Value> {
        self.deciding.as_ref().map(|timer| json!(timer))
    }

    fn fire_due_timers(&mut self, log: &mut Vec<Record>) {
        for _ in 0..LONGEST_CASCADE {
            let due = self.world.timers.next().filter(|(due, _)| *due <= self.now);
            self.deciding = due.map(|(_, timer)| timer.clone());
            match due.and_then(|_| self.world.decide_next_timer()) {
                Some(record) => self.enter(record, log),
                None => return,
            }
        }
        panic!("timers keep setting one another off at {}", self.now);
    }

    fn enter(&mut self, record: Record, log: &mut Vec<Record>) {
        self.world.apply(&record);
        log.push(record);
    }
}
