//! The half of a shard that makes batches durable, and keeps the caches up with them.

use std::path::Path;
use std::sync::Arc;

use holdfast_persistence::Log;
use holdfast_world::{Record, World};

use super::batch::Batch;
use super::replays::Replayer;
use super::snapshots::Snapshotter;
use super::{Clock, Counters, Error, Result};
use crate::folder::Replays;

#[derive(Debug)]
pub(super) struct Scribe {
    /// The world as of the last commit.
    pub world: World,
    /// Only those of commits.
    pub counters: Counters,
    pub replays: Replayer,
    clock: Arc<dyn Clock>,
    /// Batches follow one another, so none can be committed after one that was not.
    has_failed: bool,
    snapshots: Snapshotter,
    // Last, so that the folder stays locked until the caches are written.
    log: Log,
}

impl Scribe {
    pub fn new(
        folder: &Path,
        log: Log,
        world: World,
        snapshots: Snapshotter,
        clock: Arc<dyn Clock>,
    ) -> Scribe {
        let counters = Counters { log_bytes: log.end().bytes, ..Counters::default() };
        let replays = Replayer::new(Replays::of(folder));
        Scribe { world, counters, replays, clock, has_failed: false, snapshots, log }
    }

    /// Makes `batch` durable, and returns the records that it kept.
    pub fn commit(&mut self, batch: Batch) -> Result<Arc<[Record]>> {
        let Batch { commit, records, world } = batch;
        let (began, last_good) = (self.clock.steady(), self.world.seq());
        if commit.is_empty() && !self.has_failed {
            return Ok(Arc::default());
        }
        let stopped = Err(holdfast_persistence::Error::Stopped);
        let end = if self.has_failed { stopped } else { self.log.commit(&commit) };
        self.has_failed = end.is_err();
        let end = end.map_err(|cause| Error::Write { cause, last_good })?;
        let took = self.clock.steady() - began;
        tracing::debug!(seq = end.seq, records = end.seq - last_good, ?took, "committed");
        self.counters.count_commit(took, end.bytes);

        let records = Arc::from(records);
        if let Some(world) = world {
            // A commit that changes the rules leaves its battles to be fought again when asked for.
            if self.world.rules() == world.rules() {
                self.replays.after_commit(&records, world.rules());
            }
            self.snapshots.after_commit(commit.bytes(), &world, end.hash);
            self.world = world;
        }
        Ok(records)
    }

    /// Finishes the chores, so that the next opening has nothing to check.
    pub fn close(self) -> Result<()> {
        self.replays.finish();
        drop(self.snapshots);
        Ok(self.log.close()?)
    }
}
