//! The protocol by which shards share a bucket.
//!
//! The log's tail is a run of numbered objects, each made with create-if-absent, and whoever makes
//! the next one is the writer. Three rules keep that true while old objects are being removed:
//!
//! 1. A create that did not plainly succeed is read back before anything is decided.
//! 2. A claim is never removed. It has the very number that the writer before it will try next,
//!    however long that writer sleeps.
//! 3. A claim counts only if, once it is made, no checkpoint reaches its number. Otherwise its
//!    maker slept while that number was used and removed.
//!
//! Time decides only when to try, and never who has won.
//!
//! Nothing here has a thread, a timer or a socket. The [`Store`], the clock and the [`Replica`] are
//! inputs, and each `step` makes one attempt and returns. The steps are `async` so that a
//! simulation can stop a shard at any request.

mod checkpoint;
mod compaction;
mod follower;
mod frame;
mod head;
mod outbox;
mod place;
mod watch;
mod writer;

use std::sync::Arc;
use std::time::Duration;

pub(crate) use self::checkpoint::Snapshot;
pub(crate) use self::compaction::{Compaction, Spacing};
pub(crate) use self::follower::{Follower, Step};
pub(crate) use self::head::{Head, Identity, Kind};
pub(crate) use self::outbox::{Ack, LOCAL_WINDOW, Outbox};
pub(crate) use self::place::{Digest, Entries, Place};
pub(crate) use self::writer::Writer;
use super::{Error, Result};
use crate::shard::Clock;

/// The folder of the numbered objects.
pub(crate) const LOG: &str = "log";
/// The folder of the checkpoints.
pub(crate) const CHECKPOINTS: &str = "checkpoints";
/// The folder of the segments and snapshots that checkpoints name.
const HISTORY: &str = "history";

/// An object store. Every error is [`Error::Away`].
pub(crate) trait Store {
    async fn get(&self, name: &str) -> Result<Option<Vec<u8>>>;

    /// Several objects, which may be fetched side by side.
    async fn get_all(&self, names: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        let mut found = Vec::new();
        for name in names {
            found.push(self.get(name).await?);
        }
        Ok(found)
    }

    /// Makes an object unless there is one, and says whether it did.
    async fn create(&self, name: &str, bytes: &[u8]) -> Result<bool>;

    /// Makes or replaces an object.
    async fn put(&self, name: &str, bytes: &[u8]) -> Result;

    /// The whole names in `folder` that sort after `after`, in order.
    async fn list(&self, folder: &str, after: Option<&str>) -> Result<Vec<String>>;

    /// Removes those of the objects that are there.
    async fn remove(&self, names: &[String]) -> Result;
}

/// A world's own log, to be read.
pub(crate) trait Source {
    /// Whether the log passes through `place`.
    fn holds(&mut self, place: &Place) -> Result<bool>;

    /// What follows `from`, up to `until` or else to the end of the commit that passes `bytes`.
    fn read(&mut self, from: &Place, until: &Place, bytes: usize) -> Result<Entries>;

    /// The latest record, up to `seq`, that has a snapshot.
    fn snapshot_by(&mut self, seq: u64) -> Result<Option<u64>>;

    /// The snapshot at a record, unless it is damaged.
    fn snapshot(&mut self, seq: u64) -> Result<Option<Snapshot>>;
}

/// A world's own log, to be kept up with the bucket's. It may be empty.
pub(crate) trait Replica: Source {
    fn end(&self) -> Place;

    /// Adds one commit, which ends at `to`.
    fn append(&mut self, entries: &Entries, to: Place) -> Result;

    fn keep_snapshot(&mut self, snapshot: Snapshot) -> Result;
}

/// The protocol's inputs.
#[derive(Clone, Debug)]
pub(crate) struct Bucket<S> {
    pub store: S,
    pub clock: Arc<dyn Clock>,
    pub spacing: Spacing,
}

impl<S: Store> Bucket<S> {
    pub fn now(&self) -> Duration {
        self.clock.steady()
    }

    /// Makes an object, and says whether the name now holds `bytes` rather than another's. After an
    /// error, only the same bytes may be tried.
    async fn create_or_find(&self, name: &str, bytes: &[u8]) -> Result<bool> {
        let created = self.store.create(name, bytes).await;
        if let Ok(true) = created {
            return Ok(true);
        }
        match self.store.get(name).await? {
            Some(found) => Ok(found == bytes),
            None => created.and(Err(Error::Away(format!("{name} can be neither made nor read")))),
        }
    }
}

/// The name of a numbered object. Names sort as their numbers do.
fn numbered(folder: &str, number: u64) -> String {
    format!("{folder}/{number:020}")
}

/// The number with which a name begins.
fn number_in(name: &str) -> Option<u64> {
    name.rsplit('/').next()?.split('-').next().filter(|digits| digits.len() == 20)?.parse().ok()
}
