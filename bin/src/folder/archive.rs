//! Reading a world's past.

use std::ops::RangeBounds;
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use holdfast_persistence::{Note, Reader, Scan, Snapshots};
use holdfast_world::{Record, World, WorldTime};

use super::{Error, Mark, Marks, Result};

/// A world's log up to some whole commit, read whether or not a shard is running.
/// It is cheap to clone, and stays as it is until [`refresh`](Self::refresh)ed.
#[derive(Clone, Debug)]
pub struct Archive {
    folder: PathBuf,
    reader: Reader,
    uses_snapshots: bool,
}

impl Archive {
    /// Opens the world in `folder`, first mending whatever a crash or a damaged file calls for.
    pub fn open(folder: impl AsRef<Path>) -> Result<Archive> {
        Ok(Archive::of(folder.as_ref(), Reader::open(folder.as_ref())?))
    }

    pub(crate) fn of(folder: &Path, reader: Reader) -> Archive {
        Archive { folder: folder.to_owned(), reader, uses_snapshots: true }
    }

    /// With `false`, every world is rebuilt from the first record.
    #[must_use]
    pub fn using_snapshots(self, uses_snapshots: bool) -> Archive {
        Archive { uses_snapshots, ..self }
    }

    pub(crate) fn ignores_snapshots(&self) -> bool {
        !self.uses_snapshots
    }

    /// The world's folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The log underneath, as bytes: its size, its chain and its notes.
    #[doc(hidden)]
    pub fn log(&self) -> &Reader {
        &self.reader
    }

    /// Takes in what has been committed since, and says whether there was anything.
    pub fn refresh(&mut self) -> Result<bool> {
        Ok(self.reader.refresh()?)
    }

    /// The number of the last record.
    pub fn last_seq(&self) -> u64 {
        self.reader.end().seq
    }

    /// The latest world time that the log shows, by its last record or its last mark.
    pub fn now(&self) -> Result<WorldTime> {
        let recorded = WorldTime::from_millis(self.reader.end().time);
        Ok(self.last_mark()?.map_or(recorded, |mark| mark.time.max(recorded)))
    }

    /// The last record at or before `time`; 0 if there is none.
    pub fn seq_at(&self, time: WorldTime) -> Result<u64> {
        Ok(self.reader.seq_at(time.millis())?)
    }

    /// One record.
    pub fn record(&self, seq: u64) -> Result<Record> {
        decode(&self.folder, seq, &self.reader.get(seq)?)
    }

    /// The records in a range, in order. The part of the range past the end is empty.
    pub fn records(&self, range: impl RangeBounds<u64>) -> Result<Records> {
        Ok(Records { folder: self.folder.clone(), scan: Some(self.reader.scan(range)?), bytes: 0 })
    }

    /// The world after the last record.
    pub fn world(&self) -> Result<World> {
        self.world_at(self.last_seq())
    }

    /// The world just after record `seq`, from the nearest usable snapshot and the records since.
    pub fn world_at(&self, seq: u64) -> Result<World> {
        let last = self.last_seq();
        if seq > last {
            return Err(holdfast_persistence::Error::NoSuchRecord { seq, last }.into());
        }
        let mut world = self.nearest_snapshot(seq)?;
        for record in self.records(world.seq() + 1..=seq)? {
            world.apply(&record?);
        }
        Ok(world)
    }

    /// The records that have a snapshot file, in order.
    #[doc(hidden)]
    pub fn snapshots(&self) -> Result<Vec<u64>> {
        let listed = if self.uses_snapshots { Snapshots::of(&self.folder).list()? } else { vec![] };
        Ok(listed.into_iter().filter(|&seq| seq <= self.last_seq()).collect())
    }

    /// The snapshot at `seq`, unless it is missing, damaged, or of another history or layout.
    #[doc(hidden)]
    pub fn snapshot(&self, seq: u64) -> Result<Option<World>> {
        Ok(self.snapshot_with_size(seq)?.map(|(world, _)| world))
    }

    /// The latest usable snapshot at or before `seq`, or else the empty world.
    pub(crate) fn nearest_snapshot(&self, seq: u64) -> Result<World> {
        Ok(self.nearest_snapshot_with_size(seq)?.0)
    }

    /// The same, with the size of its state.
    pub(super) fn nearest_snapshot_with_size(&self, seq: u64) -> Result<(World, u64)> {
        for earlier in self.snapshots()?.into_iter().rev().filter(|&earlier| earlier <= seq) {
            match self.snapshot_with_size(earlier)? {
                Some(found) => return Ok(found),
                None => tracing::info!("skipping the snapshot at record {earlier}"),
            }
        }
        Ok((World::default(), 0))
    }

    fn snapshot_with_size(&self, seq: u64) -> Result<Option<(World, u64)>> {
        let Some(stored) = Snapshots::of(&self.folder).read(seq, &self.reader)? else {
            return Ok(None);
        };
        let world = World::from_snapshot(&stored.bytes).ok().filter(|world| world.seq() == seq);
        Ok(world.map(|world| (world, stored.bytes.len() as u64)))
    }

    /// Every clock mark.
    pub(crate) fn marks(&self) -> Result<Marks> {
        let notes = self.reader.notes()?;
        let marks = notes.iter().filter_map(|note| Mark::decode(&note.bytes));
        Ok(Marks { marks: marks.filter(Mark::sets_clock).collect(), now: self.now()? })
    }

    /// The last record and the world time as of a real time; none if that is before the founding.
    #[doc(hidden)]
    pub fn at_real_time(&self, real: DateTime<Utc>) -> Result<Option<(u64, WorldTime)>> {
        let Some(time) = self.marks()?.time_at(real) else { return Ok(None) };
        let notes = self.reader.notes()?;
        let is_later = |note: &&Note| Mark::decode(&note.bytes).is_none_or(|m| m.real > real);
        let written = notes.iter().rev().take_while(is_later).last().map(|note| note.after);
        Ok(Some((self.seq_at(time)?.min(written.unwrap_or(u64::MAX)), time)))
    }

    /// The latest clock mark, which says how fast the world runs and whether it is paused.
    pub(crate) fn last_mark(&self) -> Result<Option<Mark>> {
        Ok(self.reader.last_note(|note| Mark::decode(note).filter(Mark::sets_clock))?)
    }
}

/// Part of a log, record by record. It ends after an error.
#[derive(Debug)]
pub struct Records {
    folder: PathBuf,
    scan: Option<Scan>,
    bytes: u64,
}

impl Records {
    /// The stored size of the records read so far.
    #[doc(hidden)]
    pub fn bytes(&self) -> u64 {
        self.bytes
    }
}

impl Iterator for Records {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Result<Record>> {
        let stored = self.scan.as_mut()?.next_record().transpose()?;
        let record = stored.map_err(Error::from).and_then(|stored| {
            self.bytes += stored.bytes.len() as u64;
            decode(&self.folder, stored.seq, stored.bytes)
        });
        if record.is_err() {
            self.scan = None;
        }
        Some(record)
    }
}

pub(super) fn decode(folder: &Path, seq: u64, bytes: &[u8]) -> Result<Record> {
    Record::decode(bytes).map_err(|cause| Error::Unreadable { folder: folder.into(), seq, cause })
}
