//! Which records name a subject, and which hold a battle.
//!
//! The log is indexed in chunks of a fixed number of records. A full chunk is a file beside the
//! mirror's segments; the last one, and any that cannot be written, is held in memory. Above the
//! chunks stand summaries, each of which says in which of its parts a topic comes up, so a look-up
//! reads few files however long the log. An index may give a record too many, and never one too few.

mod chunk;
mod file;
mod stretch;
mod writing;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};

use holdfast_world::Aspects;

pub(super) use self::chunk::Topic;
pub(crate) use self::chunk::{Chunk, Indexer};
use self::file::IndexFile;
use self::stretch::{Stretch, TOP_LEVEL};
use super::{History, Result};

/// The stretches that have been asked about.
#[derive(Debug, Default)]
pub(super) struct Index(Mutex<BTreeMap<Stretch, Arc<Mutex<Option<Kept>>>>>);

#[derive(Debug)]
enum Kept {
    Held(Chunk),
    Filed(IndexFile),
}

impl Index {
    fn slot(&self, stretch: Stretch) -> Arc<Mutex<Option<Kept>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(stretch).or_default().clone()
    }
}

type Mentions<'a> = Box<dyn DoubleEndedIterator<Item = Result<u64>> + 'a>;

impl History {
    /// The records in `range` that may be about `topic` and have one of `aspects`, in order.
    /// The index is read only as far as it is taken, from either end.
    pub(super) fn mentions(
        &self,
        topic: Topic,
        aspects: Aspects,
        range: RangeInclusive<u64>,
    ) -> impl DoubleEndedIterator<Item = Result<u64>> {
        let range = *range.start().max(&1)..=self.last_seq().min(*range.end());
        Stretch::covering(TOP_LEVEL, &range)
            .flat_map(move |top| self.mentions_in(top, topic, aspects, range.clone()))
    }

    fn mentions_in(
        &self,
        stretch: Stretch,
        topic: Topic,
        aspects: Aspects,
        range: RangeInclusive<u64>,
    ) -> Mentions<'_> {
        if !stretch.meets(&range) {
            return Box::new(std::iter::empty());
        }
        if stretch.level > 0 {
            let places = self.summarised(stretch, topic, aspects).unwrap_or_else(Stretch::places);
            let parts = places.into_iter().map(move |place| stretch.part(place));
            return Box::new(
                parts.flat_map(move |part| self.mentions_in(part, topic, aspects, range.clone())),
            );
        }
        let found = self.with_chunk(stretch, |kept| match kept {
            Kept::Held(chunk) => Some(chunk::select(&chunk.entries, topic, aspects)),
            Kept::Filed(file) => Some(chunk::select(&file.bucket(topic)?, topic, aspects)),
        });
        match found {
            Ok(places) => {
                let seqs = places.into_iter().map(move |place| stretch.first() + place);
                Box::new(seqs.filter(move |seq| range.contains(seq)).map(Ok))
            }
            Err(error) => Box::new(std::iter::once(Err(error))),
        }
    }

    /// The places of the parts in which a topic comes up, if the stretch has a sound summary. An
    /// unsound one is taken away, for the shard to write again.
    fn summarised(&self, stretch: Stretch, topic: Topic, aspects: Aspects) -> Option<Vec<u64>> {
        let archive = self.archive().filter(|_| stretch.last() <= self.last_seq())?;
        let slot = self.index.slot(stretch);
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        if slot.is_none() {
            *slot = IndexFile::open(archive, stretch).ok()?.map(Kept::Filed);
        }
        let entries = if let Some(Kept::Filed(file)) = &*slot { file.bucket(topic) } else { None };
        if entries.is_none() {
            *slot = None;
            let _ = std::fs::remove_file(IndexFile::path(archive, stretch));
        }
        Some(chunk::select(&entries?, topic, aspects))
    }

    /// The records that may hold battle `number`, latest first.
    pub(super) fn battle_records(&self, number: u64) -> impl Iterator<Item = Result<u64>> {
        self.mentions(Topic::battle(number), Aspects::ANY, 1..=u64::MAX).rev()
    }

    /// Reads a chunk. `read` gives nothing if it finds a file damaged, and is then called again
    /// with the chunk made afresh.
    fn with_chunk<T>(&self, stretch: Stretch, read: impl Fn(&Kept) -> Option<T>) -> Result<T> {
        let slot = self.index.slot(stretch);
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        let last = self.last_seq().min(stretch.last());
        let filed_in = self.archive().filter(|_| last == stretch.last());
        if let (None, Some(archive)) = (&*slot, filed_in) {
            *slot = IndexFile::open(archive, stretch)?.map(Kept::Filed);
        }
        let is_behind = matches!(&*slot, Some(Kept::Held(chunk)) if chunk.last < last);
        if let Some(answer) = slot.as_ref().filter(|_| !is_behind).and_then(&read) {
            return Ok(answer);
        }
        let mut chunk = match slot.take() {
            Some(Kept::Held(chunk)) => chunk,
            _ => Chunk::after(stretch.first() - 1),
        };
        for record in self.records(chunk.last + 1..=last)? {
            chunk.add(&record?);
        }
        let file = filed_in.and_then(|archive| IndexFile::write(archive, stretch, &chunk.entries));
        let held = Kept::Held(chunk);
        let answer = read(&held).expect("a chunk in memory is never damaged");
        *slot = Some(file.map_or(held, Kept::Filed));
        Ok(answer)
    }
}
