//! Who holds the server's connections.
//!
//! A connection counts against whoever last showed a token on it. Until someone has, it is a
//! stranger's, and gives way to one who has a token, so nobody gains by opening many and saying
//! nothing. One that finds every place taken waits on the doorstep to show its token.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::{Notify, OwnedSemaphorePermit};

use super::account::Account;
use super::api::locked;
use super::fault::{Fault, Result};
use super::limits::Limits;

/// How many connections may be on the doorstep. Each further one closes the oldest.
const DOORSTEP: usize = 128;
/// How many places past the limit are the operator's.
const OPERATORS: usize = 32;

pub(super) struct Places {
    limits: Limits,
    taken: Mutex<Taken>,
}

#[derive(Default)]
struct Taken {
    /// The number of the latest connection.
    last: u64,
    /// By number, each with the means to close it.
    strangers: BTreeMap<u64, Arc<Notify>>,
    doorstep: BTreeMap<u64, Arc<Notify>>,
    /// How many have a holder.
    held: usize,
}

/// One connection's place, which it keeps until this is dropped.
pub(super) struct Place {
    places: Arc<Places>,
    number: u64,
    ousted: Arc<Notify>,
    holder: Mutex<Option<OwnedSemaphorePermit>>,
    is_operators: AtomicBool,
}

impl Places {
    pub fn new(limits: Limits) -> Arc<Places> {
        Arc::new(Places { limits, taken: Mutex::default() })
    }

    pub fn enter(self: &Arc<Self>) -> Place {
        let (mut taken, ousted) = (locked(&self.taken), Arc::new(Notify::new()));
        taken.last += 1;
        let number = taken.last;
        if taken.count() < self.limits.connections as usize {
            taken.strangers.insert(number, ousted.clone());
        } else {
            taken.doorstep.insert(number, ousted.clone());
            if taken.doorstep.len() > DOORSTEP {
                oust_oldest(&mut taken.doorstep);
            }
        }
        let (holder, is_operators) = Default::default();
        Place { places: self.clone(), number, ousted, holder, is_operators }
    }

    pub fn full(&self) -> Fault {
        let limit = self.limits.connections;
        let message =
            format!("the shard has its limit of {limit} connections open; try again soon");
        Fault::too_many("too_many_connections", message, Duration::from_secs(2))
    }
}

impl Taken {
    fn count(&self) -> usize {
        self.held + self.strangers.len()
    }
}

/// Says whether there was one.
fn oust_oldest(connections: &mut BTreeMap<u64, Arc<Notify>>) -> bool {
    connections.pop_first().map(|(_, ousted)| ousted.notify_one()).is_some()
}

impl Place {
    /// Makes it `account`'s, if there is room for that. The operator is never refused.
    pub fn claim(&self, account: &Account, is_operator: bool) -> Result<()> {
        self.is_operators.store(is_operator, Relaxed);
        let mut holder = locked(&self.holder);
        if holder.as_ref().is_some_and(|held| Arc::ptr_eq(held.semaphore(), &account.connections)) {
            return Ok(());
        }
        let permit = account.connections.clone().try_acquire_owned().map_err(|_| {
            let most = self.places.limits.lords_connections;
            let message = format!("a lord may have {most} connections open; close one first");
            Fault::too_many("too_many_connections", message, Duration::ZERO)
        })?;
        if holder.is_none() {
            let mut taken = locked(&self.places.taken);
            let limit = self.places.limits.connections as usize;
            let has_room = taken.strangers.remove(&self.number).is_some()
                || taken.count() < limit + if is_operator { OPERATORS } else { 0 }
                || oust_oldest(&mut taken.strangers);
            if !has_room {
                return if is_operator { Ok(()) } else { Err(self.places.full()) };
            }
            taken.doorstep.remove(&self.number);
            taken.held += 1;
        }
        *holder = Some(permit);
        Ok(())
    }

    pub fn is_on_doorstep(&self) -> bool {
        locked(&self.holder).is_none()
            && !locked(&self.places.taken).strangers.contains_key(&self.number)
    }

    /// Whether the last token shown on it was the operator's.
    pub fn is_operators(&self) -> bool {
        self.is_operators.load(Relaxed)
    }

    /// Resolves if the connection must close, to make room.
    pub async fn ousted(&self) {
        self.ousted.notified().await;
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let was_held = locked(&self.holder).is_some();
        let mut taken = locked(&self.places.taken);
        taken.held -= usize::from(was_held);
        taken.strangers.remove(&self.number);
        taken.doorstep.remove(&self.number);
    }
}
