//! A full chunk or a summary as a file.
//!
//! Its entries are sorted, and bucketed by their top bits. Each is stored as its distance from the
//! one before, seven bits to a byte.

use std::io::{self, ErrorKind};
use std::path::PathBuf;

use super::chunk::{ENTRY_BITS, Topic};
use super::run::Run;
use crate::index::{IndexFile, Log};

/// Raised whenever the entries or the topics change.
const LAYOUT: u8 = 4;

#[derive(Debug)]
pub(super) struct Filed {
    file: IndexFile,
    run: Run,
}

impl Filed {
    pub fn path(log: &impl Log, run: Run) -> Option<PathBuf> {
        Some(log.index_folder()?.join(format!("{:012}-{:012}.topics", run.first(), run.last())))
    }

    /// The file for a run, unless it is missing, damaged or of another history.
    pub fn open(log: &impl Log, run: Run) -> Option<Filed> {
        let path = Filed::path(log, run).filter(|path| path.exists())?;
        Some(Filed { file: IndexFile::open(path, &seal(log, run)?, buckets_in(run))?, run })
    }

    /// Stores a full run's entries.
    pub fn write(log: &impl Log, run: Run, entries: &[u64]) -> io::Result<Filed> {
        let (path, seal) = Filed::path(log, run).zip(seal(log, run)).ok_or(ErrorKind::NotFound)?;
        let mut entries = entries.to_vec();
        entries.sort_unstable();
        let mut buckets = vec![Vec::new(); buckets_in(run)];
        for alike in entries.chunk_by(|a, b| bucket_of(*a, run) == bucket_of(*b, run)) {
            buckets[bucket_of(alike[0], run)] = pack(alike);
        }
        Ok(Filed { file: IndexFile::write(path, &seal, &buckets)?, run })
    }

    /// The entries among which are those of `topic`, unless they are damaged or gone.
    pub fn bucket(&self, topic: Topic) -> Option<Vec<u64>> {
        self.file.bucket(bucket_of(topic.0, self.run)).map(|bytes| unpack(&bytes))
    }

    /// All the entries, unless any are damaged or gone.
    pub fn entries(&self) -> Option<Vec<u64>> {
        let read = |bucket| self.file.bucket(bucket).map(|bytes| unpack(&bytes));
        Some((0..buckets_in(self.run)).map(read).collect::<Option<Vec<_>>>()?.concat())
    }
}

fn buckets_in(run: Run) -> usize {
    16 << (2 * run.level)
}

fn bucket_of(entry: u64, run: Run) -> usize {
    (entry >> (ENTRY_BITS - buckets_in(run).ilog2())) as usize
}

fn seal(log: &impl Log, run: Run) -> Option<Vec<u8>> {
    Some([&[LAYOUT, run.level as u8][..], &log.chain_at(run.last())?].concat())
}

fn pack(sorted: &[u64]) -> Vec<u8> {
    let (mut bytes, mut last) = (Vec::new(), 0);
    for &entry in sorted {
        let mut gap = entry - last;
        while gap >= 0x80 {
            bytes.push(gap as u8 | 0x80);
            gap >>= 7;
        }
        bytes.push(gap as u8);
        last = entry;
    }
    bytes
}

fn unpack(bytes: &[u8]) -> Vec<u64> {
    let gap = |bytes: &[u8]| bytes.iter().rev().fold(0, |n, b| n << 7 | u64::from(b & 0x7f));
    let add = |last: &mut u64, gap| {
        *last = last.wrapping_add(gap);
        Some(*last)
    };
    bytes.split_inclusive(|byte| *byte < 0x80).map(gap).scan(0, add).collect()
}
