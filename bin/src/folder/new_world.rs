//! Filling an empty folder with a world.

use std::path::{Path, PathBuf};

use chrono::Utc;
use holdfast_persistence::{Commit, Draft, Entry, Options};
use holdfast_world::{Record, WorldTime};

use super::{Archive, Error, Mark, Result, Spacing};
use crate::index::Job;

/// Records are committed in groups of about this size.
const COMMIT_BYTES: usize = 1 << 20;

/// A world in the making. Until it is finished its folder holds no world, and dropping it or
/// crashing leaves the folder free to be used again.
#[derive(Debug)]
pub struct NewWorld {
    folder: PathBuf,
    options: Options,
    draft: Draft,
    commit: Commit,
    seq: u64,
    time: u64,
    /// The speed and the pause so far.
    clock: Mark,
}

impl NewWorld {
    /// Starts a world in a folder that is new or empty. One that holds a world is refused.
    pub fn begin(folder: impl AsRef<Path>) -> Result<NewWorld> {
        NewWorld::begin_on(folder, Options::default())
    }

    /// The same, on another disk or with volumes of another size.
    #[doc(hidden)]
    pub fn begin_on(folder: impl AsRef<Path>, options: Options) -> Result<NewWorld> {
        let folder = folder.as_ref().to_owned();
        let draft = Draft::begin(&folder, options.clone())?;
        let clock = Mark::stopped(WorldTime::ZERO, Utc::now());
        Ok(NewWorld { folder, options, draft, commit: Commit::new(), seq: 0, time: 0, clock })
    }

    /// Adds the next records.
    pub fn add<'a>(&mut self, records: impl IntoIterator<Item = &'a Record>) -> Result<()> {
        for record in records {
            if record.seq() != self.seq + 1 {
                let cause = format!("record {} should be here", self.seq + 1);
                return Err(Error::Misfit { seq: record.seq(), cause });
            }
            self.add_stored(record.time().millis(), |out| record.encode_into(out))?;
            record.shard_effects().for_each(|effect| _ = self.clock.obey(&effect));
        }
        Ok(())
    }

    pub(crate) fn has_records(&self) -> bool {
        self.seq > 0
    }

    /// Adds a clock mark after the records so far.
    #[doc(hidden)]
    pub fn mark(&mut self, mark: Mark) {
        self.commit.note(&mark.encode());
        self.clock = mark;
    }

    /// Adds the records of `source` from the next one through `last`, byte for byte, with their
    /// marks up to world time `until`.
    #[doc(hidden)]
    pub fn copy(&mut self, source: &Archive, last: u64, until: WorldTime) -> Result<()> {
        let mut scan = source.log().scan(self.seq + 1..=last)?;
        while let Some(entry) = scan.next_entry()? {
            match entry {
                Entry::Record(stored) => {
                    self.add_stored(stored.time, |out| out.extend_from_slice(stored.bytes))?;
                }
                Entry::Note { bytes, .. } => match Mark::decode(bytes) {
                    Some(mark) if mark.time > until => {}
                    Some(mark) => self.mark(mark),
                    None => _ = self.commit.note(bytes),
                },
            }
        }
        Ok(())
    }

    /// Makes this the folder's world, stopped at `now`, at the speed that it last had.
    pub fn finish(mut self, now: WorldTime) -> Result<Archive> {
        let Mark { speed, paused, .. } = self.clock;
        self.mark(Mark { speed, paused, ..Mark::stopped(now, Utc::now()) });
        self.publish()
    }

    /// Makes this the folder's world, with no marks but those it was given.
    #[doc(hidden)]
    pub fn publish(mut self) -> Result<Archive> {
        self.draft.commit(&self.commit)?;
        self.draft.publish()?;
        let archive = Archive::open(&self.folder)?;
        if archive.log().end().bytes >= Spacing::LEAST {
            Spacing::at_least(Spacing::LEAST).rebuild(&archive, &self.options)?;
            // The values take far longer, and can wait for a shard.
            let written = archive.write_topics_and_books(&Job::default());
            written.unwrap_or_else(|error| tracing::warn!("the new world has no index: {error}"));
        }
        Ok(archive)
    }

    fn add_stored(&mut self, time: u64, write: impl FnOnce(&mut Vec<u8>)) -> Result<()> {
        // A salvage ends at a commit, so one ends between instants unless it grows huge.
        let size = self.commit.bytes();
        if size >= COMMIT_BYTES && (time > self.time || size >= 16 * COMMIT_BYTES) {
            self.draft.commit(&self.commit)?;
            self.commit.clear();
        }
        self.commit.record_with(time, write);
        (self.seq, self.time) = (self.seq + 1, time);
        Ok(())
    }
}
