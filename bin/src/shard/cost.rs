//! What an order has taken from everyone else.

use std::time::Duration;

use holdfast_world::Record;

/// The cost of a lord's order, with all that followed from it at once.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    /// For how long other orders had to wait.
    pub time: Duration,
    /// What it added to the log, and what its marches will.
    pub bytes: u64,
    /// Whether the whole realm was told of it.
    pub tells_everyone: bool,
}

impl Cost {
    /// What `records` will cost besides their own bytes and the time that they took.
    pub(super) fn following(records: &[Record]) -> Cost {
        Cost {
            time: Duration::ZERO,
            bytes: records.iter().map(Record::bytes_foreseen).sum(),
            tells_everyone: records.iter().any(|record| record.hearers().everyone),
        }
    }
}
