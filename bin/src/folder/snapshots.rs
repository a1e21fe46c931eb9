//! When snapshots are taken, and taking the ones that a log lacks.

use holdfast_persistence::{ChainHash, Snapshots};
use holdfast_world::World;

use super::{Archive, Result};

/// The records between two snapshots average this many times the size of the first's file.
const LOG_PER_SNAPSHOT: u64 = 3;

/// Spaces snapshots by the volume of records between them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spacing {
    least: u64,
    last_size: u64,
    since: u64,
}

impl Spacing {
    /// The least volume between snapshots, unless another is asked for.
    pub const LEAST: u64 = 1 << 20;

    pub fn at_least(least: u64) -> Spacing {
        Spacing { least, last_size: 0, since: 0 }
    }

    /// Counts `bytes` more of records.
    pub fn pass(&mut self, bytes: u64) {
        self.since += bytes;
    }

    /// Whether a snapshot is to be taken now. If so, the count starts again.
    pub fn take_turn(&mut self) -> bool {
        let spacing = self.least.max(self.last_size * LOG_PER_SNAPSHOT);
        let is_due = self.since >= spacing;
        if is_due {
            // A commit that overshoots brings the next snapshot forward.
            self.since = (self.since - spacing).min(spacing / 2);
        }
        is_due
    }

    /// Notes the size of the latest snapshot.
    pub fn wrote(&mut self, size: u64) {
        self.last_size = size;
    }

    /// Stores a snapshot and returns its size. It is only a cache, so a failure is only logged.
    pub fn write(store: &Snapshots, world: &World, hash: ChainHash) -> u64 {
        let (seq, bytes) = (world.seq(), world.snapshot());
        let written = store.write(seq, hash, &bytes);
        written
            .inspect(|size| tracing::debug!(seq, size, "wrote a snapshot"))
            .inspect_err(|error| tracing::warn!("no snapshot was taken at record {seq}: {error}"))
            .unwrap_or(bytes.len() as u64)
    }

    /// Rebuilds the latest world, and takes the snapshots that fall due on the way.
    pub fn rebuild(&mut self, archive: &Archive, store: &Snapshots) -> Result<World> {
        let mut world = archive.nearest_snapshot(archive.last_seq())?;
        self.wrote(store.path(world.seq()).metadata().map_or(0, |file| file.len()));
        let taken = store.list()?.last().copied().filter(|_| archive.ignores_snapshots());
        let (mut records, mut counted) = (archive.records(world.seq() + 1..)?, 0);
        while let Some(record) = records.next() {
            world.apply(&record?);
            // Snapshots that are being ignored are still there, and need no neighbours.
            if taken.is_none_or(|taken| world.seq() > taken) {
                self.pass(records.bytes() - counted);
            }
            counted = records.bytes();
            if self.take_turn() {
                let hash = archive.log().position(world.seq())?.hash;
                self.wrote(Spacing::write(store, &world, hash));
            }
        }
        Ok(world)
    }
}
