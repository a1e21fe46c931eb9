//! World time as a function of real time.

use std::time::Duration;

use holdfast_world::{Span, WorldTime};

/// The world was at `time` when the steady clock showed `at`, and goes on from there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    pub time: WorldTime,
    pub at: Duration,
    pub speed: f64,
    pub paused: bool,
    /// Whether the shard has been started, and not merely opened.
    pub started: bool,
}

impl Pace {
    pub fn is_moving(&self) -> bool {
        self.started && !self.paused
    }

    pub fn time_at(&self, steady: Duration) -> WorldTime {
        let passed = if self.is_moving() { steady.saturating_sub(self.at) } else { Duration::ZERO };
        self.time + Span::from_millis((passed.as_nanos() as f64 * self.speed / 1e6) as u64)
    }

    /// When the steady clock will have brought the world to `time`, if it ever will.
    pub fn steady_at(&self, time: WorldTime) -> Option<Duration> {
        if time <= self.time {
            return Some(self.at);
        }
        let nanos = (time.since(self.time).millis() as f64 * 1e6 / self.speed).ceil();
        // One more nanosecond makes up for rounding.
        let wait = Duration::from_nanos((nanos as u64).saturating_add(1));
        self.at.checked_add(wait).filter(|_| self.is_moving())
    }
}
