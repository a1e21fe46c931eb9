//! What one commit will hold.

use holdfast_persistence::Commit;
use holdfast_world::{Record, World};

/// The records and marks since the last batch.
#[derive(Debug, Default)]
pub(super) struct Batch {
    pub commit: Commit,
    /// Those that are wanted as more than bytes: all, or else only those with a battle.
    pub records: Vec<Record>,
    /// The world after it, if it has any record.
    pub world: Option<World>,
}
