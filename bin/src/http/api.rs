//! What every request shares.

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use axum::Json;
use axum::body::Bytes;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use tokio::sync::Semaphore;

use super::caller::{Account, Caller};
use super::fault::{Fault, Result};
use super::limits::{Limits, WAITING_READS};
use super::metrics::Traffic;
use super::renown::Samples;
use crate::folder::Archive;
use crate::history::History;
use crate::shard::Handle;
use crate::tokens::Tokens;

pub(super) struct Api {
    pub shard: Handle,
    pub tokens: Arc<Tokens>,
    pub limits: Limits,
    pub traffic: Traffic,
    /// By the hash of each token that has been used.
    pub accounts: Mutex<HashMap<blake3::Hash, Arc<Account>>>,
    /// The map as JSON, with its entity tag.
    pub map: OnceLock<(Bytes, String)>,
    pub renown: Mutex<Samples>,
    history: Mutex<History>,
    /// One permit for each slow read that the lords together may have under way.
    readers: Arc<Semaphore>,
}

impl Api {
    pub fn new(shard: Handle, tokens: Arc<Tokens>, archive: Archive, limits: Limits) -> Api {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Api {
            shard,
            tokens,
            limits,
            traffic: Traffic::default(),
            accounts: Mutex::default(),
            map: OnceLock::new(),
            renown: Mutex::default(),
            history: Mutex::new(History::of(archive)),
            readers: Arc::new(Semaphore::new(cores.max(2))),
        }
    }

    /// The past, read afresh from the disk if it does not yet reach record `seq`.
    pub fn history(&self, seq: u64) -> Result<History> {
        let mut history = locked(&self.history);
        if history.last_seq() < seq {
            history.refresh()?;
        }
        Ok(history.clone())
    }

    /// The log, likewise.
    pub fn archive(&self, seq: u64) -> Result<Archive> {
        Ok(self.history(seq)?.archive().expect("a shard's history is in a folder").clone())
    }

    /// Does `work` off the runtime. Each token waits in its own line first, so one that asks for
    /// much delays only itself.
    pub async fn aside<T: Send + 'static>(
        self: &Arc<Self>,
        caller: &Caller,
        work: impl FnOnce(&Api, &Caller) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let _waiting = caller.account.waiting.try_acquire().map_err(|_| {
            let message =
                format!("a token may have {WAITING_READS} reads waiting; await some first");
            Fault::too_many("rate_limited", message, Duration::ZERO)
        })?;
        let own = caller.account.reading.clone().acquire_owned().await;
        let shared = match caller.lord {
            Some(_) => Some(self.readers.clone().acquire_owned().await),
            None => None,
        };
        let (api, caller) = (self.clone(), caller.clone());
        // The permits go with the work, which carries on if its client hangs up.
        let done = tokio::task::spawn_blocking(move || {
            let _permits = (own, shared);
            work(&api, &caller)
        });
        done.await.map_err(Fault::internal)?
    }

    /// Responds with what `work` gives, as JSON. Both are done [aside](Api::aside).
    pub async fn read<T: Serialize>(
        self: &Arc<Self>,
        caller: &Caller,
        work: impl FnOnce(&Api, &Caller) -> Result<T> + Send + 'static,
    ) -> Result<Response> {
        self.aside(caller, |api, caller| Ok(Json(work(api, caller)?).into_response())).await
    }
}

/// A panic in one request leaves what it had locked fit for the next.
pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
