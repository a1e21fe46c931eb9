//! How a shard is opened and started.

use std::ops::RangeInclusive;
use std::sync::Arc;

use holdfast_persistence::Disk;

use super::{Clock, SystemClock};
use crate::folder::Spacing;

/// The speeds that a shard may start at, which are those of the `set_speed` order.
pub(crate) const SPEEDS: RangeInclusive<f64> = 0.001..=1e9;

/// How a shard is opened.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Where real time comes from.
    pub clock: Arc<dyn Clock>,
    /// The disk, and whether chores have threads of their own.
    #[doc(hidden)]
    pub log: holdfast_persistence::Options,
    /// Whether the world is rebuilt from a snapshot, or else from the first record.
    pub uses_snapshots: bool,
    /// The least volume of records between snapshots, in bytes.
    #[doc(hidden)]
    pub snapshot_spacing: u64,
    /// Whether bots give orders.
    pub bots_play: bool,
    /// Whether the index is kept up with the log, which takes more of a processor than playing.
    #[doc(hidden)]
    pub keeps_index: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            clock: Arc::new(SystemClock::default()),
            log: holdfast_persistence::Options::default(),
            uses_snapshots: true,
            snapshot_spacing: Spacing::LEAST,
            bots_play: true,
            keeps_index: true,
        }
    }
}

impl Options {
    /// Options for a simulation: the given clock and disk, and no threads, so that every step
    /// comes in a fixed order.
    #[doc(hidden)]
    pub fn on(clock: Arc<dyn Clock>, disk: Arc<dyn Disk>) -> Options {
        Options { clock, log: holdfast_persistence::Options::on(disk), ..Options::default() }
    }
}

/// What becomes of the real time during which no shard ran.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Downtime {
    /// The world resumes where it stopped.
    #[default]
    Pause,
    /// The world first plays the time that it missed. So it does after the machine is suspended.
    CatchUp,
}
