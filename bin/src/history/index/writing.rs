//! Keeping the index up with the log, so that no question waits for it.

use super::chunk::{self, Chunk};
use super::file::IndexFile;
use super::stretch::{Stretch, TOP_LEVEL};
use super::{History, Kept};
use crate::folder::Archive;

impl History {
    /// Writes the chunks that are `ready`, and whatever other files the records up to `last` need.
    /// They are only caches, so a failure is only logged.
    pub(crate) fn write_index(&self, ready: Vec<Chunk>, last: u64) {
        let Some(archive) = self.archive() else { return };
        let is_missing = |stretch: &Stretch| !IndexFile::path(archive, *stretch).exists();
        let full = |level| {
            let stretches = Stretch::covering(level, &(1..=last));
            stretches.rev().filter(|stretch| stretch.last() <= last)
        };
        let mut ready = ready.into_iter().rev().peekable();
        // A chunk that cannot be written would be held in memory, so the first such is the last.
        let has_chunks = full(0).take_while(is_missing).all(|stretch| {
            match ready.next_if(|chunk| chunk.last == stretch.last()) {
                Some(chunk) => IndexFile::write(archive, stretch, &chunk.entries).is_some(),
                None => self.with_chunk(stretch, |_| Some(())).is_ok() && !is_missing(&stretch),
            }
        });
        let mut summaries = (1..=TOP_LEVEL).flat_map(full).filter(is_missing);
        if !(has_chunks && summaries.all(|stretch| self.summarise(archive, stretch).is_some())) {
            tracing::warn!("the index of subjects could not be written");
        }
    }

    /// Writes the summary of a stretch, and returns its entries.
    fn summarise(&self, archive: &Archive, stretch: Stretch) -> Option<Vec<u64>> {
        let parts = Stretch::places().into_iter();
        let parts = parts.map(|place| self.entries(archive, stretch.part(place)));
        let entries = chunk::summary(parts.collect::<Option<_>>()?);
        IndexFile::write(archive, stretch, &entries).map(|_| entries)
    }

    fn entries(&self, archive: &Archive, stretch: Stretch) -> Option<Vec<u64>> {
        if stretch.level > 0 {
            let stored = IndexFile::open(archive, stretch).ok()?.and_then(|file| file.entries());
            return stored.or_else(|| self.summarise(archive, stretch));
        }
        let read = |kept: &Kept| match kept {
            Kept::Held(chunk) => Some(chunk.entries.clone()),
            Kept::Filed(file) => file.entries(),
        };
        self.with_chunk(stretch, read).ok()
    }
}
