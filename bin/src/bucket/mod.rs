//! Keeping a world's log in an object store, so that it outlives its machine.
//!
//! [`protocol`] decides everything, and can be simulated. The rest gives it a real store, a real
//! folder and threads.

mod error;
mod folder;
mod membership;
pub(crate) mod protocol;
mod store;
mod uploader;

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;

pub(crate) use self::error::{Error, Result};
pub(crate) use self::folder::{Folder, Reading, move_world};
pub(crate) use self::membership::{Membership, set_aside};
pub(crate) use self::store::{Address, Objects, Requests, probe};
pub(crate) use self::uploader::Uploader;
use crate::shard::SystemClock;

/// A real bucket.
pub(crate) type Bucket = protocol::Bucket<Objects>;

impl Bucket {
    /// Reads the environment, and makes no request.
    pub fn at(address: &Address) -> Result<Bucket, String> {
        let (store, clock) = (Objects::at(address)?, Arc::new(SystemClock::default()));
        Ok(Bucket { store, clock, spacing: protocol::Spacing::default() })
    }
}

/// Takes a step of the protocol over a store that blocks, as [`Objects`] does.
pub(crate) fn finish<T>(step: impl Future<Output = T>) -> T {
    step.now_or_never().expect("a store that blocks is never waited for")
}

/// Makes a few attempts, where someone is waiting to hear that the bucket cannot be reached.
pub(crate) fn persist<T>(mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
    for pause in [100, 500] {
        match attempt() {
            Err(Error::Away(_)) => std::thread::sleep(Duration::from_millis(pause)),
            done => return done,
        }
    }
    attempt()
}

/// A number that no other shard will choose. It has 53 bits, so that it survives any JSON reader.
pub(crate) fn random() -> Result<u64> {
    let word = getrandom::u64().map_err(|error| Error::local(format!("no randomness: {error}")))?;
    Ok(word >> 11)
}

/// Tells the operator when a bucket goes and comes back, and not of each request that fails.
#[derive(Debug, Default)]
pub(crate) struct Outages {
    failures: u32,
}

impl Outages {
    /// One failure is an everyday thing.
    const TOLD_AT: u32 = 2;

    /// Notes how a step went, and passes on any error that another try will not mend.
    pub fn note<T>(&mut self, step: Result<T>) -> Result<Option<T>> {
        match step {
            Err(Error::Away(cause)) => {
                self.failures = self.failures.saturating_add(1);
                match self.failures == Outages::TOLD_AT {
                    true => tracing::warn!("the bucket is away, and is being tried again: {cause}"),
                    false => tracing::debug!("a request to the bucket failed: {cause}"),
                }
                Ok(None)
            }
            Ok(done) => {
                if std::mem::take(&mut self.failures) >= Outages::TOLD_AT {
                    tracing::warn!("the bucket is back");
                }
                Ok(Some(done))
            }
            Err(error) => Err(error),
        }
    }
}
