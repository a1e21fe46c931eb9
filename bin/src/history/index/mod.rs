//! Which records name a subject, and which hold a battle.
//!
//! The log is indexed in chunks of a fixed number of records. A full chunk is a file beside the
//! mirror's segments; the last one, and any that cannot be written, is held in memory. An index
//! may give a record too many, and never one too few.

mod chunk;
mod file;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};

use holdfast_world::Aspects;

pub(super) use self::chunk::Topic;
use self::chunk::{Chunk, RECORDS};
use self::file::ChunkFile;
use super::{History, Result};

/// The chunks that have been asked about, by number from 0.
#[derive(Debug, Default)]
pub(super) struct Index(Mutex<BTreeMap<u64, Arc<Mutex<Option<Kept>>>>>);

#[derive(Debug)]
enum Kept {
    Held(Chunk),
    Filed(ChunkFile),
}

impl History {
    /// Writes the index files that the log has grown to need, so that no question waits for them.
    /// They are only caches, so a failure is only logged.
    pub(crate) fn write_index(&self) {
        let Some(archive) = self.archive() else { return };
        let is_missing = |number: &u64| !ChunkFile::path(archive, *number).exists();
        // A chunk that cannot be written would be held in memory, so the first such is the last.
        for number in (0..self.last_seq() / RECORDS).rev().take_while(is_missing) {
            if self.with_chunk(number, |_| Some(())).is_err() || is_missing(&number) {
                return tracing::warn!("the index of subjects could not be written");
            }
        }
    }

    /// The records in `range` that may be about `topic` and have one of `aspects`, in order.
    /// Chunks are read only as far as it is taken, from either end.
    pub(super) fn mentions(
        &self,
        topic: Topic,
        aspects: Aspects,
        range: RangeInclusive<u64>,
    ) -> impl DoubleEndedIterator<Item = Result<u64>> {
        let (first, last) = (*range.start().max(&1), self.last_seq().min(*range.end()));
        ((first - 1) / RECORDS..last.div_ceil(RECORDS)).flat_map(move |number| {
            let found = self.with_chunk(number, |kept| match kept {
                Kept::Held(chunk) => Some(chunk::select(&chunk.entries, topic, aspects)),
                Kept::Filed(file) => Some(chunk::select(&file.bucket(topic)?, topic, aspects)),
            });
            let seqs = |places: Vec<u64>| places.into_iter().map(|at| number * RECORDS + at + 1);
            match found {
                Ok(places) => seqs(places).filter(|s| (first..=last).contains(s)).map(Ok).collect(),
                Err(error) => vec![Err(error)],
            }
        })
    }

    /// The records that may hold battle `number`.
    pub(super) fn battle_records(&self, number: u64) -> Result<Vec<u64>> {
        for chunk in (0..self.last_seq().div_ceil(RECORDS)).rev() {
            let first = self.with_chunk(chunk, |kept| match kept {
                Kept::Held(chunk) => Some(chunk.first_battle),
                Kept::Filed(file) => Some(file.first_battle),
            })?;
            if first <= number {
                let records = chunk * RECORDS + 1..=(chunk + 1) * RECORDS;
                return self.mentions(Topic::battle(number), Aspects::ANY, records).collect();
            }
        }
        Ok(Vec::new())
    }

    /// Reads a chunk. `read` gives nothing if it finds a file damaged, and is then called again
    /// with the chunk made afresh.
    fn with_chunk<T>(&self, number: u64, read: impl Fn(&Kept) -> Option<T>) -> Result<T> {
        let mut slots = self.index.0.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = slots.entry(number).or_default().clone();
        drop(slots);
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        let last = self.last_seq().min((number + 1) * RECORDS);
        let filed_in = self.archive().filter(|_| last == (number + 1) * RECORDS);
        if let (None, Some(archive)) = (&*slot, filed_in) {
            *slot = ChunkFile::open(archive, number)?.map(Kept::Filed);
        }
        let is_behind = matches!(&*slot, Some(Kept::Held(chunk)) if chunk.last < last);
        if let Some(answer) = slot.as_ref().filter(|_| !is_behind).and_then(&read) {
            return Ok(answer);
        }
        let mut chunk = match slot.take() {
            Some(Kept::Held(chunk)) => chunk,
            _ => Chunk::empty(number),
        };
        for record in self.records(chunk.last + 1..=last)? {
            chunk.add(&record?);
        }
        let file = filed_in.and_then(|archive| ChunkFile::write(archive, number, &chunk));
        let held = Kept::Held(chunk);
        let answer = read(&held).expect("a chunk in memory is never damaged");
        *slot = Some(file.map_or(held, Kept::Filed));
        Ok(answer)
    }
}
