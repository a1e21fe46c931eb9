//! Following a running shard, commit by commit.

use std::sync::Arc;

use holdfast_world::Record;
use tokio::sync::broadcast::{Receiver, error::RecvError};

/// A subscription to a shard's commits, from [`Handle::subscribe`](super::Handle::subscribe).
#[derive(Debug)]
pub struct Commits(pub(super) Receiver<Arc<[Record]>>);

/// Why a subscriber did not get the next commit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Gap {
    /// It fell behind, and carries on from a later commit. What it missed is in the
    /// [`Archive`](crate::folder::Archive).
    #[error("some commits were skipped; the log has them all")]
    Lagged,
    /// The shard has stopped, and there are no more.
    #[error("the shard has stopped")]
    Stopped,
}

impl Commits {
    /// The records of the next commit. Dropping the future loses none.
    pub async fn recv(&mut self) -> Result<Arc<[Record]>, Gap> {
        self.0.recv().await.map_err(gap)
    }

    /// The same for a plain thread, which it blocks. It must not be called from async code.
    pub fn blocking_recv(&mut self) -> Result<Arc<[Record]>, Gap> {
        self.0.blocking_recv().map_err(gap)
    }

    /// Whether no commit is waiting.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

fn gap(error: RecvError) -> Gap {
    match error {
        RecvError::Lagged(_) => Gap::Lagged,
        RecvError::Closed => Gap::Stopped,
    }
}
