//! Taking snapshots without holding up the loop.

use std::thread::{self, JoinHandle};

use holdfast_persistence::{ChainHash, Snapshots};
use holdfast_world::World;

use super::indexer::Indexer;
use crate::folder::Spacing;

#[derive(Debug)]
pub(super) struct Snapshotter {
    store: Snapshots,
    spacing: Spacing,
    in_background: bool,
    indexer: Option<Indexer>,
    /// The snapshot being written, which gives its size.
    writing: Option<JoinHandle<u64>>,
}

impl Snapshotter {
    pub fn new(
        store: Snapshots,
        spacing: Spacing,
        in_background: bool,
        indexer: Option<Indexer>,
    ) -> Snapshotter {
        Snapshotter { store, spacing, in_background, indexer, writing: None }
    }

    /// Takes a snapshot of `world` if a commit of `bytes` has made one due.
    pub fn after_commit(&mut self, bytes: usize, world: &World, hash: ChainHash) {
        self.spacing.pass(bytes as u64);
        if self.writing.as_ref().is_some_and(|thread| !thread.is_finished()) {
            return;
        }
        self.finish();
        if !self.spacing.take_turn() {
            return;
        }
        let (store, world) = (self.store.clone(), world.clone());
        let write = move || Spacing::write(&store, &world, hash);
        if !self.in_background {
            return self.spacing.wrote(write());
        }
        let waker = self.indexer.as_ref().map(Indexer::waker);
        let write_and_index = move || {
            let size = write();
            if let Some(wake_indexer) = waker {
                wake_indexer();
            }
            size
        };
        match thread::Builder::new().name("snapshot".into()).spawn(write_and_index) {
            Ok(thread) => self.writing = Some(thread),
            Err(error) => tracing::warn!("no snapshot was taken: {error}"),
        }
    }

    fn finish(&mut self) {
        if let Some(Ok(size)) = self.writing.take().map(JoinHandle::join) {
            self.spacing.wrote(size);
        }
    }
}

impl Drop for Snapshotter {
    fn drop(&mut self) {
        self.finish();
    }
}
