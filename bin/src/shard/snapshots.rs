//! Taking snapshots without holding up the loop.

use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use holdfast_persistence::{ChainHash, Snapshots};
use holdfast_world::World;

use crate::folder::{Archive, Spacing};
use crate::history::{Chunk, History};

#[derive(Debug)]
pub(super) struct Snapshotter {
    store: Snapshots,
    spacing: Spacing,
    in_background: bool,
    /// The log, whose index is kept up with the snapshots.
    archive: Arc<Mutex<Archive>>,
    /// The chunks of the index that have filled since the last snapshot.
    chunks: Vec<Chunk>,
    /// The snapshot being written, which gives its size.
    writing: Option<JoinHandle<u64>>,
}

impl Snapshotter {
    pub fn new(
        archive: Archive,
        store: Snapshots,
        spacing: Spacing,
        in_background: bool,
    ) -> Snapshotter {
        Snapshotter {
            store,
            spacing,
            in_background,
            archive: Arc::new(archive.into()),
            chunks: Vec::new(),
            writing: None,
        }
    }

    /// Takes a snapshot of `world` if a commit of `bytes` has made one due.
    pub fn after_commit(
        &mut self,
        bytes: usize,
        world: &World,
        hash: ChainHash,
        chunks: Vec<Chunk>,
    ) {
        self.spacing.pass(bytes as u64);
        self.chunks.extend(chunks.into_iter().filter(|_| self.in_background));
        if self.writing.as_ref().is_some_and(|thread| !thread.is_finished()) {
            return;
        }
        self.finish();
        if !self.spacing.take_turn() {
            return;
        }
        let (store, world, last) = (self.store.clone(), world.clone(), world.seq());
        let write = move || Spacing::write(&store, &world, hash);
        if !self.in_background {
            return self.spacing.wrote(write());
        }
        let (archive, chunks) = (self.archive.clone(), std::mem::take(&mut self.chunks));
        let write_and_index = move || {
            let size = write();
            index(&archive, chunks, last);
            size
        };
        match thread::Builder::new().name("snapshot".into()).spawn(write_and_index) {
            Ok(thread) => self.writing = Some(thread),
            Err(error) => tracing::warn!("no snapshot was taken: {error}"),
        }
    }

    /// Waits for the snapshot in hand, and brings the index up to record `last`.
    pub fn close(mut self, last: u64) {
        self.finish();
        if !self.chunks.is_empty() {
            index(&self.archive, std::mem::take(&mut self.chunks), last);
        }
    }

    fn finish(&mut self) {
        if let Some(Ok(size)) = self.writing.take().map(JoinHandle::join) {
            self.spacing.wrote(size);
        }
    }
}

fn index(archive: &Mutex<Archive>, chunks: Vec<Chunk>, last: u64) {
    if let Ok(mut archive) = archive.lock()
        && archive.refresh().is_ok()
    {
        History::of(archive.clone()).write_index(chunks, last);
    }
}

impl Drop for Snapshotter {
    fn drop(&mut self) {
        self.finish();
    }
}
