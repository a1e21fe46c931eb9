//! Caches beside the log, by which a question reads only the part that can answer it.
//!
//! They are the files in a world's `index/`. Any of them may be missing, damaged or of another
//! history, and no answer changes.

mod books;
mod file;
mod follower;
mod mentions;
pub(crate) mod values;

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use holdfast_world::Record;
use indicatif::ProgressBar;

pub(crate) use self::books::{Book, Particulars, Place, Score, Section};
pub(crate) use self::file::IndexFile;
pub(crate) use self::follower::{Follower, Side};
pub(crate) use self::mentions::{ChangeKinds, Heard, Mentions, Topic};

/// What an index is made from.
pub(crate) trait Log: Sync {
    type Error: std::fmt::Display + Send;

    fn last_seq(&self) -> u64;

    fn records(
        &self,
        range: RangeInclusive<u64>,
    ) -> Result<impl Iterator<Item = Result<Record, Self::Error>>, Self::Error>;

    /// Where the index's files go, unless the log is in memory.
    fn index_folder(&self) -> Option<PathBuf>;

    /// The chain's hash after record `seq`, which ties a file to this history.
    fn chain_at(&self, seq: u64) -> Option<[u8; 32]>;
}

/// One go at bringing the index up to date. Its clones call it off.
#[derive(Clone, Debug, Default)]
pub(crate) struct Job {
    /// Whether every key is indexed, and not only the main ones.
    pub is_full: bool,
    /// Whether somebody waits for it. It then uses every core, and goes on past the last snapshot.
    pub is_final: bool,
    /// Counts the records that have been indexed.
    pub bar: Option<ProgressBar>,
    is_called_off: Arc<AtomicBool>,
}

impl Job {
    /// The same job, for every key.
    pub fn in_full(&self) -> Job {
        Job { is_full: true, ..self.clone() }
    }

    /// A job that somebody waits for.
    pub fn awaited(is_full: bool, bar: Option<ProgressBar>) -> Job {
        Job { is_full, is_final: true, bar, ..Job::default() }
    }

    fn expect(&self, records: u64) {
        self.bar.iter().for_each(|bar| bar.inc_length(records));
    }

    fn did(&self, records: u64) {
        self.bar.iter().for_each(|bar| bar.inc(records));
    }

    pub fn call_off(&self) {
        self.is_called_off.store(true, Relaxed);
    }

    pub fn is_called_off(&self) -> bool {
        self.is_called_off.load(Relaxed)
    }
}
