//! Following loot home, so that it is booked against its victim and not the army that carried it.

use std::collections::{BTreeMap, VecDeque};

use super::{Account, Change, Holder, Holding, Posting};

/// An amount, with whom it was taken from.
type Parcel = (Option<Holder>, u64);

/// What lords' armies carry. What was taken first is the first to be unloaded or lost.
#[derive(Default)]
pub(super) struct Plunder {
    carried: BTreeMap<Account, VecDeque<Parcel>>,
    /// What armies have handed to their own lord's purses in record `seq`.
    handed: BTreeMap<Account, VecDeque<Parcel>>,
    seq: u64,
}

impl Plunder {
    /// Takes in a posting of an army's loot. Those of one record come before its others.
    pub fn follow(&mut self, posting: &Posting) {
        let Posting { account, change: Change::Moved { amount, other, .. }, .. } = posting else {
            return;
        };
        if std::mem::replace(&mut self.seq, posting.seq) != posting.seq {
            self.handed.clear();
        }
        if account.holder.lord.is_none() {
            return;
        }
        if *amount > 0 {
            let parcels = self.sources(account, other, amount.unsigned_abs());
            self.carried.entry(account.clone()).or_default().extend(parcels);
            return;
        }
        let parcels = take(&mut self.carried, account, amount.unsigned_abs());
        if other.as_ref().is_some_and(|other| other.lord == account.holder.lord) {
            self.handed.entry(account.clone()).or_default().extend(parcels);
        }
    }

    /// Whom an `amount` that `other` has handed to `account` was first taken from.
    pub fn sources(
        &mut self,
        account: &Account,
        other: &Option<Holder>,
        amount: u64,
    ) -> Vec<Parcel> {
        let mut parcels = match other {
            Some(army) if army.holding == Holding::Loot && army.lord == account.holder.lord => {
                let from = Account { holder: army.clone(), item: account.item.clone() };
                take(&mut self.handed, &from, amount)
            }
            _ => Vec::new(),
        };
        let untraced = amount - parcels.iter().map(|(_, amount)| amount).sum::<u64>();
        parcels.extend((untraced > 0).then(|| (other.clone(), untraced)));
        parcels
    }
}

/// Takes up to `amount` from the front of a load.
fn take(
    loads: &mut BTreeMap<Account, VecDeque<Parcel>>,
    account: &Account,
    mut amount: u64,
) -> Vec<Parcel> {
    let (Some(load), mut taken) = (loads.get_mut(account), Vec::new()) else { return Vec::new() };
    while amount > 0
        && let Some((source, held)) = load.pop_front()
    {
        if held > amount {
            load.push_front((source.clone(), held - amount));
        }
        taken.push((source, held.min(amount)));
        amount -= held.min(amount);
    }
    if load.is_empty() {
        loads.remove(account);
    }
    taken
}
