//! Running a world.
//!
//! A [`Shard`] is the whole loop without a thread: each [`turn`](Shard::turn) plays what is due,
//! decides a batch of orders and commits once. Its clock and its disk are given to it, so a test
//! can drive it through restarts, faults and clock jumps. [`Shard::spawn`] puts it behind a
//! [`Handle`], with one thread deciding while another commits.

mod backing;
mod batch;
mod clock;
mod commits;
mod committer;
mod cost;
mod counters;
mod decider;
mod error;
mod following;
mod handle;
mod indexer;
mod intake;
mod options;
mod pace;
mod pipeline;
mod play;
mod runner;
mod sending;
mod snapshots;
mod timekeeper;
mod turns;

pub(crate) use backing::{Backing, Reporter, Role, Standing};
pub use clock::{Clock, ManualClock, SystemClock};
pub use commits::{Commits, Gap};
pub(crate) use cost::Cost;
#[doc(hidden)]
pub use counters::Counters;
pub use error::{Error, Result};
pub(crate) use following::Following;
pub use handle::{Handle, Live, Unavailable};
pub(crate) use options::SPEEDS;
pub use options::{Downtime, Options};
pub use runner::Running;
pub(crate) use sending::{LONGEST_ORDER, Sent, order_on, read_ahead};
pub use turns::{Outcome, Shard, Turn};
