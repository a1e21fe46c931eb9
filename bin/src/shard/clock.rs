//! Real time, as an input.

use std::fmt::Debug;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

/// Where a shard gets real time from.
pub trait Clock: Debug + Send + Sync {
    /// Time since some fixed moment. It never jumps, and it paces the world.
    fn steady(&self) -> Duration;

    /// The date and time, which may jump either way. It dates marks and measures downtime.
    fn wall(&self) -> SystemTime;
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

    fn wall(&self) -> SystemTime {
        SystemTime::now()
    }
}

/// A clock that moves only when told to.
#[derive(Debug)]
pub struct ManualClock(Mutex<(Duration, SystemTime)>);

impl ManualClock {
    /// A clock that shows `wall`.
    pub fn at(wall: SystemTime) -> ManualClock {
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
        let (wall, by) = (&mut self.hands().1, Duration::from_millis(millis.unsigned_abs()));
        *wall = if millis < 0 { *wall - by } else { *wall + by };
    }

    fn hands(&self) -> MutexGuard<'_, (Duration, SystemTime)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clock for ManualClock {
    fn steady(&self) -> Duration {
        self.hands().0
    }

    fn wall(&self) -> SystemTime {
        self.hands().1
    }
}
