//! Bringing a folder's index up to date.

use std::io;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use holdfast_world::{Record, World, WorldTime};

use super::leftovers::remove_old_index;
use super::{Archive, Error, Result};
use crate::index::values::{self, Past};
use crate::index::{Book, Job, Log, Mentions};

impl Archive {
    /// Writes what the index lacks, unless `job` is called off first.
    pub(crate) fn write_index(&self, job: &Job) -> io::Result<()> {
        remove_old_index(self.folder());
        let written = self.write_topics_and_books(job).and_then(|()| values::write(self, job));
        written.map_err(|cause| {
            let folder = self.folder().display();
            io::Error::other(format!("the index of {folder} could not be written: {cause}"))
        })
    }

    /// The same, where the index is not what was asked for, so that a failure is only logged.
    pub(crate) fn try_to_write_index(&self, job: &Job) {
        self.write_index(job).unwrap_or_else(|error| tracing::warn!("{error}"));
    }

    pub(super) fn write_topics_and_books(&self, job: &Job) -> io::Result<()> {
        Mentions::write(self, job)?;
        let advance =
            |near: World, seq| if near.seq() == seq { Ok(near) } else { self.world_at(seq) };
        Book::write_all(self, &advance, job)
    }
}

impl Log for Archive {
    type Error = Error;

    fn last_seq(&self) -> u64 {
        Archive::last_seq(self)
    }

    fn records(&self, range: RangeInclusive<u64>) -> Result<impl Iterator<Item = Result<Record>>> {
        Archive::records(self, range)
    }

    fn index_folder(&self) -> Option<PathBuf> {
        Some(self.folder().join("index"))
    }

    fn chain_at(&self, seq: u64) -> Option<[u8; 32]> {
        Some(self.log().position(seq).ok()?.hash.0)
    }
}

impl Past for Archive {
    fn snapshots(&self) -> Result<Vec<u64>> {
        Archive::snapshots(self)
    }

    fn world_at(&self, seq: u64) -> Result<World> {
        Archive::world_at(self, seq)
    }

    fn time_of(&self, seq: u64) -> Result<WorldTime> {
        Ok(WorldTime::from_millis(self.log().position(seq)?.time))
    }

    fn now(&self) -> Result<WorldTime> {
        Archive::now(self)
    }
}
