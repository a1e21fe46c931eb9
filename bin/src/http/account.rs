//! What one sender is using. A lord has one account, whatever tokens they hold.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::sync::Semaphore;

use super::api::locked;
use super::budget::{Allowance, Budget};
use super::fault::{Fault, Result};
use super::limits::{Limits, STREAMS, megabytes};
use crate::shard::Cost;

/// How many reads the operator may have under way. A lord has one.
const OPERATORS_READS: usize = 4;
/// A request waits this long for its budget. If it would have to wait longer, it is turned away.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// What a commit adds to the log besides its records.
const COMMIT_BYTES: u64 = 128;

/// How many requests each budget has turned away.
pub(super) type Limited = [AtomicU64; Budget::ALL.len()];

pub(super) struct Account {
    /// A lord has one order under way at a time, which is how lords take turns.
    pub ordering: Arc<Semaphore>,
    pub reading: Arc<Semaphore>,
    pub streams: Arc<Semaphore>,
    pub connections: Arc<Semaphore>,
    limits: Limits,
    limited: Arc<Limited>,
    allowances: Mutex<[Option<Allowance>; Budget::ALL.len()]>,
    /// The commands with which they have told the whole realm something.
    announcers: Mutex<Vec<&'static str>>,
    /// The bytes of responses that have not gone out, and how many may be.
    unread: AtomicU64,
    most_unread: Option<u64>,
}

/// Counts as unread until it is dropped.
pub(super) struct Unread(Arc<Account>, u64);

impl Account {
    pub fn new(is_lord: bool, limits: Limits, limited: Arc<Limited>) -> Account {
        let binding = |limit: u32| Some(limit).filter(|limit| is_lord && *limit > 0);
        let permits = |limit: u32| {
            let permits = binding(limit).map_or(Semaphore::MAX_PERMITS, |limit| limit as usize);
            Arc::new(Semaphore::new(permits))
        };
        let allowance = |budget: Budget| budget.allowance(&limits, Instant::now());
        Account {
            ordering: permits(1),
            reading: Arc::new(Semaphore::new(if is_lord { 1 } else { OPERATORS_READS })),
            streams: permits(STREAMS as u32),
            connections: permits(limits.lords_connections),
            limits,
            limited,
            allowances: Mutex::new(Budget::ALL.map(|it| allowance(it).filter(|_| is_lord))),
            announcers: Mutex::default(),
            unread: AtomicU64::new(0),
            most_unread: binding(limits.unread).map(megabytes),
        }
    }

    /// Refuses a request while `budget` is overdrawn.
    pub fn check(&self, budget: Budget) -> Result<()> {
        self.wait_within(budget, Duration::ZERO).map(drop)
    }

    /// Waits until `budget` is no longer overdrawn, if that is soon.
    pub async fn await_room(&self, budget: Budget) -> Result<()> {
        let wait = self.wait_within(budget, LONGEST_WAIT)?;
        if !wait.is_zero() {
            tokio::time::sleep(wait).await;
        }
        Ok(())
    }

    pub fn charge(&self, budget: Budget, amount: f64) {
        self.with(budget, |allowance, now| allowance.charge(amount, now));
    }

    /// Charges one of `budget`, unless it is overdrawn.
    pub fn spend_one(&self, budget: Budget) -> Result<()> {
        self.check(budget).map(|()| self.charge(budget, 1.0))
    }

    /// What they have lately spent of `budget`.
    pub fn spent(&self, budget: Budget) -> f64 {
        self.with(budget, Allowance::spent)
    }

    /// Waits until they may give an order of that command, if that is soon.
    pub async fn await_room_to_order(&self, command: &str) -> Result<()> {
        self.check(Budget::Logging)?;
        if locked(&self.announcers).contains(&command) {
            self.check(Budget::Announcements)?;
        }
        self.await_room(Budget::Deciding).await
    }

    pub fn charge_for_order(&self, command: &'static str, cost: Cost) {
        self.charge(Budget::Deciding, cost.time.as_secs_f64());
        if cost.bytes > 0 {
            self.charge(Budget::Logging, (cost.bytes + COMMIT_BYTES) as f64);
        }
        if cost.tells_everyone {
            self.charge(Budget::Announcements, 1.0);
            let mut announcers = locked(&self.announcers);
            if !announcers.contains(&command) {
                announcers.push(command);
            }
        }
    }

    /// Refuses a read while too much of earlier ones is held in memory.
    pub fn check_unread(&self) -> Result<()> {
        if self.most_unread.is_some_and(|most| self.unread.load(Relaxed) >= most) {
            let most = self.limits.unread;
            let message =
                format!("a lord may leave {most} MB of responses unread; read them first");
            return Err(Fault::too_many("too_much_unread", message, Duration::ZERO));
        }
        Ok(())
    }

    pub fn hold(self: &Arc<Self>, bytes: u64) -> Unread {
        self.unread.fetch_add(bytes, Relaxed);
        Unread(self.clone(), bytes)
    }

    fn wait_within(&self, budget: Budget, longest: Duration) -> Result<Duration> {
        let wait = self.with(budget, Allowance::wait);
        if wait > longest {
            self.limited[budget as usize].fetch_add(1, Relaxed);
            return Err(Fault::too_many("rate_limited", budget.explain(&self.limits), wait));
        }
        Ok(wait)
    }

    fn with<T: Default>(
        &self,
        budget: Budget,
        ask: impl FnOnce(&mut Allowance, Instant) -> T,
    ) -> T {
        let mut allowances = locked(&self.allowances);
        allowances[budget as usize].as_mut().map(|it| ask(it, Instant::now())).unwrap_or_default()
    }
}

impl Drop for Unread {
    fn drop(&mut self) {
        self.0.unread.fetch_sub(self.1, Relaxed);
    }
}
