//! Running a world.
//!
//! A [`Shard`] is the whole loop without a thread: each [`turn`](Shard::turn) plays what is due,
//! decides a batch of orders and commits once. Its clock and its disk are given to it, so a test
//! can drive it through restarts, faults and clock jumps. [`Shard::spawn`] puts it on a thread,
//! behind a [`Handle`].

mod batch;
mod clock;
mod commits;
mod counters;
mod decider;
mod error;
mod feed;
mod handle;
mod indexer;
mod options;
mod overlap;
mod pace;
mod play;
mod replays;
mod runner;
mod scribe;
mod snapshots;
mod timekeeper;
mod turns;

pub use clock::{Clock, ManualClock, SystemClock};
pub use commits::{Commits, Gap};
#[doc(hidden)]
pub use counters::Counters;
pub use error::{Error, Result};
pub(crate) use feed::{Fed, LONGEST_ORDER, order_on, read_ahead};
pub use handle::{Handle, Live, Unavailable};
pub(crate) use options::SPEEDS;
pub use options::{Downtime, Options};
pub use runner::Running;
pub use turns::{Outcome, Shard, Turn};
