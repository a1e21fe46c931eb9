//! Where world time should be, and which clock marks to write.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use holdfast_world::{ShardEffect, WorldTime};

use super::pace::Pace;
use super::{Clock, Downtime};
use crate::folder::{Mark, MarkKind};

/// A running world is marked this often, so a crash takes back at most this much real time, idle.
const MARK_INTERVAL: Duration = Duration::from_secs(60);
/// Orders given while the clock stands still are dated to within this.
const DATING: Duration = Duration::from_secs(1);
/// If the date runs ahead of the steady clock by more than this, the machine has been asleep.
const SLEEP: Duration = Duration::from_secs(5);

#[derive(Debug)]
pub(super) struct Timekeeper {
    pub clock: Arc<dyn Clock>,
    pub pace: Pace,
    /// The latest mark that set the clock.
    last: Mark,
    /// When this shard last wrote a mark of any kind.
    marked_at: Option<Duration>,
    leap: Option<Leap>,
    has_changed: bool,
    /// In a shard that catches up, the date less the steady clock. It never goes back, so a date
    /// that is set back and then put right is not taken for a sleep.
    offset: Option<SystemTime>,
}

/// A stretch of world time that is played flat out.
#[derive(Clone, Copy, Debug)]
enum Leap {
    /// Up to the mark with which the shard starts, or wakes. Until that is written the mark before it
    /// stands, so a catch-up that is cut short is taken up again.
    Opening(Mark),
    Skip(WorldTime),
}

impl Timekeeper {
    /// The clock of a world that stands at `now`.
    pub fn new(clock: Arc<dyn Clock>, last: Option<Mark>, now: WorldTime) -> Timekeeper {
        let last = last.unwrap_or_else(|| Mark::stopped(now, clock.wall()));
        let Mark { speed, paused, .. } = last;
        let pace = Pace { time: now, at: clock.steady(), speed, paused, started: false };
        Timekeeper {
            clock,
            pace,
            last,
            marked_at: None,
            leap: None,
            has_changed: false,
            offset: None,
        }
    }

    /// Starts the clock of a world that stands at `now`.
    pub fn start(&mut self, now: WorldTime, speed: Option<f64>, downtime: Downtime) {
        let (kind, time) = match downtime {
            Downtime::Pause => (MarkKind::Started, now),
            Downtime::CatchUp => {
                (MarkKind::CaughtUp, self.last.run_on(self.clock.wall().into()).max(now))
            }
        };
        let (at, speed) = (self.clock.steady(), speed.unwrap_or(self.pace.speed));
        self.pace = Pace { time, at, speed, started: true, ..self.pace };
        self.leap = Some(Leap::Opening(self.mark(kind, time)));
        self.offset = self.offset_now().filter(|_| downtime == Downtime::CatchUp);
    }

    /// Has a shard that catches up play the time for which its machine was suspended. The steady
    /// clock stands still through that, so only the date shows it.
    pub fn make_up_for_sleep(&mut self) {
        let Some(offset) = self.offset.filter(|_| self.pace.paused || !self.is_leaping()) else {
            return;
        };
        let slept = self.offset_now().and_then(|now| now.duration_since(offset).ok());
        let Some(slept) = slept.filter(|slept| *slept > SLEEP) else { return };
        self.offset = Some(offset + slept);
        if self.pace.is_moving() {
            let (at, seconds) = (self.clock.steady(), slept.as_secs());
            tracing::warn!(
                "the system clock has leapt {seconds} s, as after a suspend; catching up"
            );
            self.pace = Pace { time: self.pace.time_at(at + slept), at, ..self.pace };
            self.leap = Some(Leap::Opening(self.mark(MarkKind::CaughtUp, self.pace.time)));
        }
    }

    pub fn skip_to(&mut self, time: WorldTime) {
        if !self.is_catching_up() {
            self.leap = Some(Leap::Skip(time.max(self.goal())));
        }
    }

    pub fn is_leaping(&self) -> bool {
        self.leap.is_some()
    }

    pub fn is_catching_up(&self) -> bool {
        matches!(self.leap, Some(Leap::Opening(_)))
    }

    /// The time that the world should be played up to.
    pub fn goal(&self) -> WorldTime {
        match self.leap {
            Some(Leap::Opening(mark)) => mark.time,
            Some(Leap::Skip(time)) => time,
            None => self.pace.time_at(self.clock.steady()),
        }
    }

    /// Notes that the world has been played to `now`, which is its goal or the end of the season.
    /// Returns a mark to write.
    pub fn arrive(&mut self, now: WorldTime) -> Option<Mark> {
        match self.leap.take()? {
            Leap::Opening(mark) => return Some(self.written(Mark { time: now, ..mark })),
            Leap::Skip(_) => self.go_on_from(now),
        }
        None
    }

    /// Obeys an order given at `now`, if it is meant for the clock.
    pub fn obey(&mut self, effect: &ShardEffect, now: WorldTime) {
        let mut asked = self.mark(MarkKind::Running, now);
        if asked.obey(effect) {
            (self.pace.speed, self.pace.paused, self.leap) = (asked.speed, asked.paused, None);
            self.go_on_from(now);
        }
    }

    /// The mark to write ahead of orders given at `now`, if their time would not date them.
    pub fn mark_before_orders(&mut self, now: WorldTime) -> Option<Mark> {
        let is_needed = !self.pace.is_moving() && self.unmarked_for(DATING);
        is_needed.then(|| self.written(self.mark(MarkKind::Dated, now)))
    }

    /// The mark that ends a turn which has come to `now`, if one is due.
    pub fn mark_after_turn(&mut self, now: WorldTime) -> Option<Mark> {
        let is_due =
            self.pace.is_moving() && !self.is_leaping() && self.unmarked_for(MARK_INTERVAL);
        let kind = if self.pace.started { MarkKind::Running } else { MarkKind::Stopped };
        (std::mem::take(&mut self.has_changed) || is_due)
            .then(|| self.written(self.mark(kind, now)))
    }

    /// The mark with which a shard closes at `now`.
    pub fn closing_mark(&self, now: WorldTime) -> Option<Mark> {
        let has_moved = self.pace.started || now > self.pace.time;
        (has_moved && !self.is_catching_up()).then(|| self.mark(MarkKind::Stopped, now))
    }

    /// How long it is until `due` comes, or the next mark, if either ever does.
    pub fn wait_for(&self, due: Option<WorldTime>) -> Option<Duration> {
        if self.is_leaping() {
            return Some(Duration::ZERO);
        }
        let mark = self.marked_at.filter(|_| self.pace.is_moving()).map(|at| at + MARK_INTERVAL);
        let first = due.and_then(|due| self.pace.steady_at(due)).into_iter().chain(mark).min()?;
        Some(first.saturating_sub(self.clock.steady()))
    }

    /// How long ago, in real time, `due` came.
    pub fn lateness(&self, due: WorldTime) -> Duration {
        let came = self.pace.steady_at(due).filter(|_| !self.is_leaping());
        came.map_or(Duration::ZERO, |came| self.clock.steady().saturating_sub(came))
    }

    fn offset_now(&self) -> Option<SystemTime> {
        self.clock.wall().checked_sub(self.clock.steady())
    }

    /// Sets the clock to `now`, whatever it showed.
    pub fn go_on_from(&mut self, now: WorldTime) {
        (self.pace.time, self.pace.at) = (now, self.clock.steady());
        self.has_changed = true;
    }

    fn unmarked_for(&self, time: Duration) -> bool {
        self.marked_at.is_none_or(|at| self.clock.steady() >= at + time)
    }

    fn mark(&self, kind: MarkKind, time: WorldTime) -> Mark {
        let Pace { speed, paused, .. } = self.pace;
        Mark { kind, speed, paused, ..Mark::stopped(time, self.clock.wall()) }
    }

    fn written(&mut self, mark: Mark) -> Mark {
        self.marked_at = Some(self.clock.steady());
        if mark.kind != MarkKind::Dated {
            self.last = mark;
        }
        mark
    }
}
