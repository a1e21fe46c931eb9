//! What a shard has done since it was opened.

use std::time::Duration;

/// What a shard has done since it was opened.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Counters {
    /// Orders accepted, repeats included, and bots' orders not.
    pub accepted: u64,
    /// Orders refused, counted likewise.
    pub refused: u64,
    /// Commits made.
    pub commits: u64,
    /// The real time that they took together.
    pub commit_time: Duration,
    /// How many took no longer than each of [`Counters::COMMIT_BOUNDS`].
    pub commits_within: [u64; 12],
    /// How late, in real time, the last turn found the first thing that was due.
    pub timer_lag: Duration,
    /// The size of one copy of the whole log.
    pub log_bytes: u64,
}

impl Counters {
    /// The upper bounds of the histogram of commit times, in seconds.
    pub const COMMIT_BOUNDS: [f64; 12] =
        [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 5.0];

    pub(super) fn count_commit(&mut self, took: Duration, log_bytes: u64) {
        self.commits += 1;
        self.commit_time += took;
        self.log_bytes = log_bytes;
        for (count, bound) in self.commits_within.iter_mut().zip(Counters::COMMIT_BOUNDS) {
            *count += u64::from(took.as_secs_f64() <= bound);
        }
    }
}
