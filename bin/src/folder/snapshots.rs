//! When snapshots are taken, and taking the ones that a log lacks.

use holdfast_persistence::{ChainHash, Options, Snapshots};
use holdfast_world::World;

use super::{Archive, Result};

/// The records between two snapshots average this many eighths of the size of the first's state.
const EIGHTHS_PER_SNAPSHOT: u64 = 7;
/// A rebuild of more records than this reports its progress, this many times.
const LONG_REBUILD: u64 = 50_000;
const REPORTS: u64 = 200;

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
        let spacing = self.least.max(self.last_size * EIGHTHS_PER_SNAPSHOT / 8);
        let is_due = self.since >= spacing;
        if is_due {
            // A commit that overshoots brings the next snapshot forward.
            self.since = (self.since - spacing).min(spacing / 2);
        }
        is_due
    }

    /// Notes the size of the latest snapshot's state.
    pub fn wrote(&mut self, size: u64) {
        self.last_size = size;
    }

    /// Stores a snapshot and returns the size of its state. It is only a cache, so a failure is
    /// only logged.
    pub fn write(store: &Snapshots, world: &World, hash: ChainHash) -> u64 {
        let (seq, bytes) = (world.seq(), world.snapshot());
        match store.write(seq, hash, &bytes) {
            Ok(size) => tracing::debug!(seq, size, "wrote a snapshot"),
            Err(error) => tracing::warn!("no snapshot was taken at record {seq}: {error}"),
        }
        bytes.len() as u64
    }

    /// Rebuilds the latest world, and takes the snapshots that fall due on the way.
    pub fn rebuild(&mut self, archive: &Archive, options: &Options) -> Result<World> {
        let store = &Snapshots::with(archive.folder(), options);
        let (mut world, size) = archive.nearest_snapshot_with_size(archive.last_seq())?;
        let (first, all) = (world.seq(), archive.last_seq() - world.seq());
        self.wrote(size);
        // Any later ones are damaged, or of another layout or history.
        if !archive.ignores_snapshots()
            && let Err(error) = store.remove(|seq| seq > first)
        {
            tracing::warn!("snapshots that cannot be used were not removed: {error}");
        }
        let taken = store.list()?.last().copied().filter(|_| archive.ignores_snapshots());
        let (mut records, mut counted) = (archive.records(world.seq() + 1..)?, 0);
        while let Some(record) = records.next() {
            world.apply(&record?);
            // Snapshots that are being ignored are still there, and need no neighbours.
            if taken.is_none_or(|taken| world.seq() > taken) {
                self.pass(records.bytes() - counted);
            }
            counted = records.bytes();
            let done = world.seq() - first;
            if all > LONG_REBUILD && (done == all || done.is_multiple_of(all / REPORTS)) {
                options.report("replaying the log", done, all);
            }
            if self.take_turn() {
                let hash = archive.log().position(world.seq())?.hash;
                self.wrote(Spacing::write(store, &world, hash));
            }
        }
        Ok(world)
    }
}
