//! Records and states, from a folder or from memory.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use holdfast_world::{Record, World, WorldTime};

use super::{Error, History, Point, Result};
use crate::folder::Archive;
use crate::index::values::{self, Stretch};
use crate::index::{self, ChangeKinds, Topic};

#[derive(Clone, Debug)]
pub(super) enum Source {
    Folder(Archive),
    Memory(Arc<[Record]>, WorldTime),
}

/// Records in order. They end after an error.
pub(super) type Records<'a> = Box<dyn Iterator<Item = Result<Record>> + Send + 'a>;

impl History {
    /// The number of the last record.
    pub fn last_seq(&self) -> u64 {
        match &self.source {
            Source::Folder(archive) => archive.last_seq(),
            Source::Memory(records, _) => records.len() as u64,
        }
    }

    /// The latest point that the log shows.
    pub fn end(&self) -> Result<Point> {
        let time = match &self.source {
            Source::Folder(archive) => archive.now()?,
            Source::Memory(_, now) => *now,
        };
        Ok(Point { seq: self.last_seq(), time })
    }

    /// One record.
    pub fn record(&self, seq: u64) -> Result<Record> {
        let record = self.records(seq..=seq)?.next();
        record.unwrap_or_else(|| Err(self.outside(format!("there is no record {seq}"))))
    }

    /// The records in a range, in order. The part of the range past the end is empty.
    pub fn records(
        &self,
        range: RangeInclusive<u64>,
    ) -> Result<impl Iterator<Item = Result<Record>> + Send> {
        let records: Records = match &self.source {
            _ if range.is_empty() => Box::new(std::iter::empty()),
            Source::Folder(archive) => Box::new(archive.records(range)?.map(|read| Ok(read?))),
            Source::Memory(records, _) => {
                let from = records.partition_point(|record| record.seq() < *range.start());
                let to = records.partition_point(|record| record.seq() <= *range.end());
                Box::new(records[from..to].iter().cloned().map(Ok))
            }
        };
        Ok(records)
    }

    /// The records in `range` that may be about `topic` and have one of `kinds`, from either end.
    pub(crate) fn mentions(
        &self,
        topic: Topic,
        kinds: ChangeKinds,
        range: RangeInclusive<u64>,
    ) -> impl DoubleEndedIterator<Item = Result<u64>> {
        self.mentions.of(self, topic, kinds, range)
    }

    /// The last record at or before `time`; 0 if there is none.
    pub(super) fn seq_at(&self, time: WorldTime) -> Result<u64> {
        Ok(match &self.source {
            Source::Folder(archive) => archive.seq_at(time)?,
            Source::Memory(records, _) => records.partition_point(|r| r.time() <= time) as u64,
        })
    }

    /// When a record happened.
    pub(super) fn time_of(&self, seq: u64) -> Result<WorldTime> {
        Ok(match &self.source {
            // Decoding the founding of a large world for its time alone would be slow.
            Source::Folder(archive) => WorldTime::from_millis(archive.log().position(seq)?.time),
            Source::Memory(..) => self.record(seq)?.time(),
        })
    }

    /// The records that have a snapshot, in order.
    pub(super) fn snapshots(&self) -> Result<Vec<u64>> {
        Ok(self.archive().map(Archive::snapshots).transpose()?.unwrap_or_default())
    }

    /// The stretches from record `after` up to `to`. There is at least one.
    pub(super) fn stretches(&self, after: u64, to: Point) -> Result<Vec<Stretch>> {
        let indexed = self.archive().filter(|archive| !archive.ignores_snapshots());
        let (records, renamings) = ((after.min(to.seq), to.seq), self.hindsight()?);
        Ok(values::stretches(indexed, &self.snapshots()?, records, to.time, &renamings))
    }

    /// Whether `holdfast index` would add to the index, other than after the last snapshot.
    pub(crate) fn lacks_index(&self) -> Result<bool> {
        let mut stretches = self.stretches(1, self.end()?)?;
        stretches.pop();
        Ok(stretches.iter().any(|it| !it.summary.as_ref().is_some_and(|it| it.is_full())))
    }

    /// The point just after record `seq`, which is at one end of `stretch`.
    pub(super) fn end_of(&self, stretch: &Stretch, seq: u64) -> Result<Point> {
        let known = stretch.summary.as_ref().and_then(|summary| summary.time_of(seq));
        Ok(Point { seq, time: known.map_or_else(|| self.time_of(seq), Ok)? })
    }

    /// The world just after record `seq`.
    pub(super) fn world_at(&self, seq: u64) -> Result<World> {
        self.advance(World::default(), seq)
    }

    /// `world` brought forward to record `seq`, by way of a snapshot if one is nearer.
    pub(super) fn advance(&self, mut world: World, seq: u64) -> Result<World> {
        /// Folding this many records costs less than looking for a snapshot.
        const NEAR: u64 = 100;
        if let Some(archive) = self.archive().filter(|_| seq > world.seq() + NEAR) {
            let nearer = world.seq() + NEAR..=seq;
            for taken in archive.snapshots()?.into_iter().rev().filter(|at| nearer.contains(at)) {
                if let Some(snapshot) = archive.snapshot(taken)? {
                    world = snapshot;
                    break;
                }
            }
        }
        for record in self.records(world.seq() + 1..=seq)? {
            world.apply(&record?);
        }
        Ok(world.with_hindsight(self.hindsight()?))
    }

    /// The worlds on either side of a record that makes `holds` true, given that it is false of
    /// `low` and true of `high`.
    pub(super) fn bisect(
        &self,
        mut low: World,
        mut high: World,
        holds: impl Fn(&World) -> bool,
    ) -> Result<(World, World)> {
        let snapshots = if low.seq() + 1 < high.seq() { self.snapshots()? } else { Vec::new() };
        while low.seq() + 1 < high.seq() {
            let from = snapshots.partition_point(|at| *at <= low.seq());
            let between = &snapshots[from..snapshots.partition_point(|at| *at < high.seq())];
            let middle = between.get(between.len() / 2).copied();
            let world =
                self.advance(low.clone(), middle.unwrap_or(low.seq().midpoint(high.seq())))?;
            if holds(&world) { high = world } else { low = world }
        }
        Ok((low, high))
    }
}

impl index::Log for History {
    type Error = Error;

    fn last_seq(&self) -> u64 {
        History::last_seq(self)
    }

    fn records(&self, range: RangeInclusive<u64>) -> Result<impl Iterator<Item = Result<Record>>> {
        History::records(self, range)
    }

    fn index_folder(&self) -> Option<PathBuf> {
        self.archive()?.index_folder()
    }

    fn chain_at(&self, seq: u64) -> Option<[u8; 32]> {
        self.archive()?.chain_at(seq)
    }
}
