//! Real time, as an input.

use std::fmt::Debug;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use chrono::{DateTime, TimeDelta, Utc};

/// Where a shard gets real time from.
pub trait Clock: Debug + Send + Sync {
    /// Time since some fixed moment. It never jumps, and it alone paces the world.
    fn steady(&self) -> Duration;

    /// The date and time, which may jump either way. It dates marks and measures downtime.
    fn wall(&self) -> DateTime<Utc>;
}

/// The operating system's clocks.
#[derive(Clone, Copy, Debug)]
pub struct SystemClock(Instant);

impl Default for SystemClock {
    fn default() -> SystemClock {
        SystemClock(Instant::now())
    }
}

impl Clock for SystemClock {
    fn steady(&self) -> Duration {
        self.0.elapsed()
    }

    fn wall(&self) -> DateTime<Utc> {
        Utc::now()
    }
}

/// A clock that moves only when told to.
#[derive(Debug)]
pub struct ManualClock(Mutex<(Duration, DateTime<Utc>)>);

impl ManualClock {
    /// A clock that shows `wall`.
    pub fn at(wall: DateTime<Utc>) -> ManualClock {
        ManualClock(Mutex::new((Duration::ZERO, wall)))
    }

    /// Lets real time pass.
    pub fn pass(&self, time: Duration) {
        let (steady, wall) = &mut *self.hands();
        *steady += time;
        *wall += time;
    }

    /// Sets the date forwards or back, while no time passes.
    pub fn jump(&self, millis: i64) {
        self.hands().1 += TimeDelta::milliseconds(millis);
    }

    fn hands(&self) -> MutexGuard<'_, (Duration, DateTime<Utc>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clock for ManualClock {
    fn steady(&self) -> Duration {
        self.hands().0
    }

    fn wall(&self) -> DateTime<Utc> {
        self.hands().1
    }
}
