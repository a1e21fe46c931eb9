//! What every request shares.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use holdfast_world::{LordId, World};

use super::account::Account;
use super::devices::Links;
use super::disk::Disk;
use super::fault::{Fault, Result};
use super::hub::Hub;
use super::joining::Door;
use super::limits::{Limits, megabytes};
use super::metrics::Traffic;
use super::news::FoundingNews;
use super::places::Places;
use super::reading::Lanes;
use super::samples::Samples;
use super::shared::Shared;
use crate::folder::Archive;
use crate::history::History;
use crate::shard::Handle;
use crate::tokens::Tokens;

pub(super) struct Api {
    pub shard: Handle,
    pub tokens: Arc<Tokens>,
    pub door: Door,
    pub links: Links,
    pub limits: Limits,
    pub traffic: Traffic,
    pub places: Arc<Places>,
    pub lanes: Lanes,
    pub disk: Disk,
    pub hub: Arc<Hub>,
    pub shared: Shared,
    pub founding: FoundingNews,
    pub renown: Samples,
    accounts: Mutex<HashMap<Option<LordId>, Arc<Account>>>,
    history: Mutex<History>,
}

impl Api {
    pub fn new(shard: Handle, tokens: Arc<Tokens>, archive: Archive, limits: Limits) -> Api {
        let disk = Disk::new(megabytes(limits.disk_reserve));
        disk.look_at(archive.folder());
        Api {
            tokens,
            door: Door::default(),
            links: Links::default(),
            limits,
            traffic: Traffic::default(),
            places: Places::new(limits),
            lanes: Lanes::default(),
            disk,
            hub: Arc::default(),
            shared: Shared::default(),
            founding: FoundingNews::default(),
            renown: Samples::default(),
            accounts: Mutex::default(),
            history: Mutex::new(History::of(archive)),
            shard,
        }
    }

    /// A lord's account, or the operator's.
    pub fn account(&self, lord: Option<LordId>) -> Arc<Account> {
        let open =
            || Arc::new(Account::new(lord.is_some(), self.limits, self.traffic.limited.clone()));
        locked(&self.accounts).entry(lord).or_insert_with(open).clone()
    }

    /// Does `work`, which records facts and so waits for the disk and the bucket, off the runtime.
    /// Only the writer may.
    pub async fn write_tokens<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Tokens, &World) -> io::Result<T> + Send + 'static,
    ) -> Result<T> {
        self.shard.check_takes_orders()?;
        let (tokens, world) = (self.tokens.clone(), self.shard.live().world);
        let written = tokio::task::spawn_blocking(move || work(&tokens, &world));
        let written = self.shard.unless_cut_off(written).await?.map_err(Fault::internal)?;
        written.or_else(|error| {
            self.shard.check_takes_orders()?;
            Err(Fault::internal(error))
        })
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
}

/// A panic in one request leaves what it had locked fit for the next.
pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
