//! Turning orders away before they are queued.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Unavailable;

/// Whether a running shard takes orders just now. Every [`Handle`](super::Handle) asks it first,
/// so whatever holds up a commit can shut it, and senders are told at once.
#[derive(Debug, Default)]
pub(super) struct Gate(Mutex<Option<Unavailable>>);

impl Gate {
    /// Shuts it for a reason, or with none opens it. Once the shard is stopping it stays shut.
    pub fn set(&self, shut: Option<Unavailable>) {
        let mut state = self.state();
        if *state != Some(Unavailable::Stopped) {
            *state = shut;
        }
    }

    pub fn check(&self) -> Result<(), Unavailable> {
        self.state().map_or(Ok(()), Err)
    }

    fn state(&self) -> MutexGuard<'_, Option<Unavailable>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
