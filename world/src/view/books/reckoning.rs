//! From postings to movements: those that records made, and those that time made between them.

use std::collections::BTreeMap;

use super::balance::Balance;
use super::plunder::Plunder;
use super::{Account, Change, Holder, Holding, Posting, Selection};
use crate::model::World;
use crate::prelude::*;

/// The reason of the movement that gives an account what it held at the start.
pub const OPENING: Key = Key::known("opening");

/// One change of one account.
#[derive(Clone, Copy, Debug)]
pub struct Movement<'a> {
    /// The record that made it. What time alone did has none.
    pub seq: Option<u64>,
    /// When it was made, or complete.
    pub time: WorldTime,
    /// When it began, if it came about bit by bit.
    pub since: Option<WorldTime>,
    /// What it changed.
    pub account: &'a Account,
    /// By how much. It is never 0.
    pub amount: i128,
    /// Why.
    pub reason: &'a Key,
    /// The counterparty.
    pub other: Option<&'a Holder>,
}

/// Keeps the selected accounts from one world to a later one, and tells `tell` of each movement.
/// The movements of an account, its opening among them, add up to what it holds at the close.
pub struct Reckoning<'a, T> {
    selection: &'a Selection,
    opened: u64,
    balances: BTreeMap<Account, Balance>,
    plunder: Plunder,
    tell: T,
}

impl<'a, T: FnMut(Movement)> Reckoning<'a, T> {
    /// Opens the accounts as they stand in `world` at `time`.
    pub fn open(selection: &'a Selection, world: &World, time: WorldTime, mut tell: T) -> Self {
        let balances = gathered(world.balances(selection, time));
        for (account, balance) in &balances {
            tell_unrecorded(&mut tell, account, None, time, [(OPENING, balance.amount().into())]);
        }
        Reckoning { selection, opened: world.seq, balances, plunder: Plunder::default(), tell }
    }

    /// Takes in the next posting. Those of armies' loot may be of any account and from before the
    /// opening; if they are given, loot is booked against whom it was taken from.
    pub fn post(&mut self, posting: &Posting) {
        let Posting { seq, time, ref account, ref change } = *posting;
        if account.holder.holding == Holding::Loot {
            self.plunder.follow(posting);
            if seq <= self.opened || !self.selection.takes(&account.holder) {
                return;
            }
        }
        let balance = match self.balances.get_mut(account) {
            Some(balance) => balance,
            None => self.balances.entry(account.clone()).or_insert(Balance::steady(0, time)),
        };
        let since = Some(balance.since());
        tell_unrecorded(&mut self.tell, account, since, time, balance.run_to(time));
        match change {
            Change::Course(course) => balance.steer(*course),
            Change::Moved { amount, reason, other } => {
                let amount = balance.add(*amount, reason);
                let mut tell = |amount: i128, other: Option<&Holder>| {
                    let seq = Some(seq);
                    (self.tell)(Movement { seq, time, since: None, account, amount, reason, other })
                };
                let is_home = matches!(account.holder.holding, Holding::Treasury | Holding::Stores);
                if is_home && amount > 0 {
                    let parcels = self.plunder.sources(account, other, amount as u64);
                    parcels.iter().for_each(|(from, part)| tell((*part).into(), from.as_ref()));
                } else if amount != 0 {
                    tell(amount, other.as_ref());
                }
            }
        }
        if balance.is_spent() {
            self.balances.remove(account);
        }
    }

    /// Brings every account to what it holds in `world` at `time`.
    pub fn close(mut self, world: &World, time: WorldTime) {
        let (actual, nothing) = (world.balances(self.selection, time), Balance::steady(0, time));
        let actual = gathered(actual);
        for account in actual.keys() {
            self.balances.entry(account.clone()).or_insert(nothing);
        }
        for (account, mut balance) in self.balances {
            let since = Some(balance.since());
            tell_unrecorded(&mut self.tell, &account, since, time, balance.run_to(time));
            let rest = balance.short_of(actual.get(&account).unwrap_or(&nothing));
            tell_unrecorded(&mut self.tell, &account, None, time, rest);
        }
    }
}

fn tell_unrecorded<const N: usize>(
    tell: &mut impl FnMut(Movement),
    account: &Account,
    since: Option<WorldTime>,
    time: WorldTime,
    amounts: [(Key, i128); N],
) {
    for (reason, amount) in amounts.iter().filter(|(_, amount)| *amount != 0) {
        tell(Movement { seq: None, time, since, account, amount: *amount, reason, other: None });
    }
}

fn gathered(balances: Vec<(Account, Balance)>) -> BTreeMap<Account, Balance> {
    let mut gathered = BTreeMap::new();
    for (account, balance) in balances {
        gathered
            .entry(account)
            .and_modify(|held: &mut Balance| held.join(&balance))
            .or_insert(balance);
    }
    gathered
}
