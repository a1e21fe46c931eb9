//! What one commit will hold.

use holdfast_persistence::Commit;
use holdfast_world::{Record, World};

use crate::history::Chunk;

/// The records and marks since the last batch.
#[derive(Debug, Default)]
pub(super) struct Batch {
    pub commit: Commit,
    /// Those that are wanted as more than bytes: all, or else only those with a battle.
    pub records: Vec<Record>,
    /// The chunks of the index that it completes.
    pub chunks: Vec<Chunk>,
    /// The world after it, if it has any record.
    pub world: Option<World>,
}
