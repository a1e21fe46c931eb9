//! Caches beside the log, by which a question reads only the part that can answer it.
//!
//! They are the files in a world's `index/`. Any of them may be missing, damaged or of another
//! history, and no answer changes.

mod books;
mod file;
mod mentions;

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use holdfast_world::Record;

pub(crate) use self::books::{Book, Particulars, Place, Score, Section};
pub(crate) use self::file::IndexFile;
pub(crate) use self::mentions::{Heard, Mentions, Topic};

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
    is_called_off: Arc<AtomicBool>,
}

impl Job {
    pub fn call_off(&self) {
        self.is_called_off.store(true, Relaxed);
    }

    pub fn is_called_off(&self) -> bool {
        self.is_called_off.load(Relaxed)
    }
}
