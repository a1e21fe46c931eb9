//! Which records name a subject, which hold a battle, and who hears of which.
//!
//! The log is indexed in chunks of a fixed number of records. A full chunk is a file; the last one,
//! and any that cannot be written, is held in memory. Above the chunks stand summaries, each of
//! which says in which of its parts a topic comes up, so a look-up reads few files however long the
//! log. It may give a record too many, and never one too few.

mod chunk;
mod filed;
mod heard;
mod run;
mod writing;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};

use self::chunk::Chunk;
pub(crate) use self::chunk::{ChangeKinds, Topic};
use self::filed::Filed;
pub(crate) use self::heard::Heard;
use self::run::{Run, TOP_LEVEL};
use super::Log;

/// The runs of one log that have been asked about.
#[derive(Debug, Default)]
pub(crate) struct Mentions(Mutex<BTreeMap<Run, Arc<Mutex<Option<Kept>>>>>);

#[derive(Debug)]
enum Kept {
    Held(Chunk),
    Filed(Filed),
}

type Found<'a, E> = Box<dyn DoubleEndedIterator<Item = Result<u64, E>> + 'a>;

impl Mentions {
    /// The records in `range` that may be about `topic` and have one of `kinds`, in order.
    /// The index is read only as far as it is taken, from either end.
    pub fn of<'a, L: Log>(
        &'a self,
        log: &'a L,
        topic: Topic,
        kinds: ChangeKinds,
        range: RangeInclusive<u64>,
    ) -> impl DoubleEndedIterator<Item = Result<u64, L::Error>> {
        let range = *range.start().max(&1)..=log.last_seq().min(*range.end());
        Run::covering(TOP_LEVEL, &range)
            .flat_map(move |top| self.within(log, top, topic, kinds, range.clone()))
    }

    fn within<'a, L: Log>(
        &'a self,
        log: &'a L,
        run: Run,
        topic: Topic,
        kinds: ChangeKinds,
        range: RangeInclusive<u64>,
    ) -> Found<'a, L::Error> {
        if !run.meets(&range) {
            return Box::new(std::iter::empty());
        }
        if run.level > 0 {
            let places = self.summarised(log, run, topic, kinds).unwrap_or_else(Run::places);
            let parts = places.into_iter().map(move |place| run.part(place));
            return Box::new(
                parts.flat_map(move |part| self.within(log, part, topic, kinds, range.clone())),
            );
        }
        let found = self.with_chunk(log, run, |kept| match kept {
            Kept::Held(chunk) => Some(chunk::select(&chunk.entries, topic, kinds)),
            Kept::Filed(file) => Some(chunk::select(&file.bucket(topic)?, topic, kinds)),
        });
        match found {
            Ok(places) => {
                let seqs = places.into_iter().map(move |place| run.first() + place);
                Box::new(seqs.filter(move |seq| range.contains(seq)).map(Ok))
            }
            Err(error) => Box::new(std::iter::once(Err(error))),
        }
    }

    fn slot(&self, run: Run) -> Arc<Mutex<Option<Kept>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(run).or_default().clone()
    }

    /// The places of the parts in which a topic comes up, if the run has a sound summary. An
    /// unsound one is taken away, to be written again.
    fn summarised(
        &self,
        log: &impl Log,
        run: Run,
        topic: Topic,
        kinds: ChangeKinds,
    ) -> Option<Vec<u64>> {
        let path = Filed::path(log, run).filter(|_| run.last() <= log.last_seq())?;
        let slot = self.slot(run);
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        if slot.is_none() {
            *slot = Filed::open(log, run).map(Kept::Filed);
        }
        let entries = if let Some(Kept::Filed(file)) = &*slot { file.bucket(topic) } else { None };
        if entries.is_none() {
            *slot = None;
            let _ = std::fs::remove_file(path);
        }
        Some(chunk::select(&entries?, topic, kinds))
    }

    /// Reads a chunk. `read` gives nothing if it finds a file damaged, and is then called again
    /// with the chunk made afresh.
    fn with_chunk<T, L: Log>(
        &self,
        log: &L,
        run: Run,
        read: impl Fn(&Kept) -> Option<T>,
    ) -> Result<T, L::Error> {
        let slot = self.slot(run);
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        let last = log.last_seq().min(run.last());
        let is_full = last == run.last();
        if slot.is_none() && is_full {
            *slot = Filed::open(log, run).map(Kept::Filed);
        }
        let is_behind = matches!(&*slot, Some(Kept::Held(chunk)) if chunk.last < last);
        if let Some(answer) = slot.as_ref().filter(|_| !is_behind).and_then(&read) {
            return Ok(answer);
        }
        let mut chunk = match slot.take() {
            Some(Kept::Held(chunk)) => chunk,
            _ => Chunk::after(run.first() - 1),
        };
        for record in log.records(chunk.last + 1..=last)? {
            chunk.add(&record?);
        }
        let file = is_full.then(|| Filed::write(log, run, &chunk.entries).ok()).flatten();
        let held = Kept::Held(chunk);
        let answer = read(&held).expect("a chunk in memory is never damaged");
        *slot = Some(file.map_or(held, Kept::Filed));
        Ok(answer)
    }
}
