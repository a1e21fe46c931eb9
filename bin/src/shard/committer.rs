//! The half of a shard that makes batches durable, and keeps the caches up with them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use holdfast_persistence::{Commit, Log, Position};
use holdfast_world::{Record, World};

use super::batch::Batch;
use super::snapshots::Snapshotter;
use super::{Backing, Clock, Counters, Error, Outcome, Result};
use crate::folder::Archive;

#[derive(Debug)]
pub(super) struct Committer {
    world: World,
    counters: Counters,
    /// What must have each commit before the log does, so that no reader sees what it lacks.
    pub backing: Option<Arc<dyn Backing>>,
    folder: PathBuf,
    /// Opened once an order has been sent again.
    archive: Option<Archive>,
    clock: Arc<dyn Clock>,
    /// Batches follow one another, so none can be committed after one that was not.
    has_failed: bool,
    snapshots: Snapshotter,
    // Last, so that the folder stays locked until the caches are written.
    log: Log,
}

impl Committer {
    pub fn new(
        folder: &Path,
        log: Log,
        world: World,
        snapshots: Snapshotter,
        clock: Arc<dyn Clock>,
    ) -> Committer {
        let counters = Counters { log_bytes: log.end().bytes, ..Counters::default() };
        Committer {
            world,
            counters,
            folder: folder.to_owned(),
            archive: None,
            backing: None,
            clock,
            has_failed: false,
            snapshots,
            log,
        }
    }

    /// The world as of the last commit.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Those of the shard's counters that concern commits.
    pub fn counters(&self) -> Counters {
        self.counters
    }

    /// Makes `batch` durable, and returns the records that it kept.
    pub fn commit(&mut self, batch: Batch) -> Result<Arc<[Record]>> {
        let Batch { commit, records, world } = batch;
        let (began, last_good) = (self.clock.steady(), self.world.seq());
        if commit.is_empty() && !self.has_failed {
            return Ok(Arc::default());
        }
        let end = self.make_durable(&commit);
        self.has_failed = end.is_err();
        let end = end?;
        let took = self.clock.steady() - began;
        tracing::debug!(seq = end.seq, records = end.seq - last_good, ?took, "committed");
        self.counters.count_commit(took, end.bytes);

        let records = Arc::from(records);
        if let Some(world) = world {
            self.snapshots.after_commit(commit.bytes(), &world, end.hash);
            self.world = world;
        }
        Ok(records)
    }

    /// Gives each committed order that was sent again the whole of its first reply, from the log.
    pub fn fetch_first_replies(&mut self, outcomes: &mut [Outcome]) {
        for outcome in outcomes.iter_mut().filter(|outcome| outcome.is_repeat) {
            let (began, seq) = (self.clock.steady(), outcome.reply.seq().unwrap_or_default());
            match self.record(seq) {
                Ok(first) => first.reply().into_iter().for_each(|reply| outcome.reply = reply),
                Err(error) => tracing::warn!("a reply is sent again only in part: {error}"),
            }
            outcome.cost.time += self.clock.steady() - began;
        }
    }

    fn record(&mut self, seq: u64) -> Result<Record> {
        let archive = match &mut self.archive {
            Some(archive) => archive,
            none => none.insert(Archive::of(&self.folder, self.log.reader()?)),
        };
        if archive.last_seq() < seq {
            archive.refresh()?;
        }
        Ok(archive.record(seq)?)
    }

    /// Puts a commit everywhere that it must be before anyone hears of it. Until this returns, no
    /// reply is sent, no reader is shown it and no cache is written; an error stops the shard.
    fn make_durable(&mut self, commit: &Commit) -> Result<Position> {
        if let Some(backing) = self.backing.as_ref().filter(|_| !self.has_failed) {
            backing.hold_commit(commit).map_err(Error::Bucket)?;
        }
        let stopped = Err(holdfast_persistence::Error::Stopped);
        let end = if self.has_failed { stopped } else { self.log.commit(commit) };
        end.map_err(|cause| Error::Write { cause, last_good: self.world.seq() })
    }

    /// Finishes the chores, so that the next opening has nothing to check.
    pub fn close(self) -> Result<()> {
        drop(self.snapshots);
        Ok(self.log.close()?)
    }
}
