//! Amounts of units or goods, by name.

use std::collections::BTreeMap;
use std::fmt;

use holdfast_battle::{Invalid, Key, within};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::openapi::{ObjectBuilder, RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::short_map::ShortMap;

/// The largest amount that an order or a file may give.
pub(crate) const MOST: u64 = 1_000_000_000_000;

/// How many of each unit or good. What is absent counts 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Counts(ShortMap<Key, u64>);

impl Counts {
    pub fn one(key: Key, amount: u64) -> Counts {
        Counts::from_iter([(key, amount)])
    }

    pub fn get(&self, key: &Key) -> u64 {
        self.0.get(key).copied().unwrap_or(0)
    }

    pub fn add(&mut self, key: &Key, amount: u64) {
        if amount > 0 {
            let held = self.0.or_default(key);
            *held = held.saturating_add(amount);
        }
    }

    pub fn add_all(&mut self, more: &Counts) {
        more.iter().for_each(|(key, amount)| self.add(key, amount));
    }

    /// Takes out all of `key`, and says how many that was.
    pub fn remove(&mut self, key: &Key) -> u64 {
        self.0.remove(key).unwrap_or(0)
    }

    /// What is left without `other`, at least 0 of each.
    pub fn less(&self, other: &Counts) -> Counts {
        self.map(|key, amount| amount.saturating_sub(other.get(key)))
    }

    pub fn map(&self, mut change: impl FnMut(&Key, u64) -> u64) -> Counts {
        Counts(self.0.filter_map(|key, &amount| {
            (amount > 0).then(|| change(key, amount)).filter(|changed| *changed > 0)
        }))
    }

    pub fn times(&self, factor: u64) -> Counts {
        self.map(|_, amount| amount.saturating_mul(factor))
    }

    pub fn total(&self) -> u64 {
        self.iter().fold(0, |sum, (_, amount)| sum.saturating_add(amount))
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// Refuses this table, at `key`, if it has a `what` that is not `known`, or over [`MOST`] of one.
    pub fn check<T>(&self, key: &str, what: &str, known: &BTreeMap<Key, T>) -> Result<(), Invalid> {
        if let Some(name) = self.keys().find(|name| !known.contains_key(*name)) {
            return Err(Invalid::unknown(format!("{key}.{name}"), what, name, known.keys()));
        }
        self.iter().try_for_each(|(name, n)| within(format_args!("{key}.{name}"), n, 0..=MOST))
    }

    /// Every name written, even with an amount of 0.
    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.0.keys()
    }

    /// [`Counts::iter`], with names of its own.
    pub fn pairs(&self) -> impl Iterator<Item = (Key, u64)> {
        self.iter().map(|(key, amount)| (key.clone(), amount))
    }

    /// The amounts above 0, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = (&Key, u64)> {
        self.0.iter().map(|(key, amount)| (key, *amount)).filter(|(_, amount)| *amount > 0)
    }
}

impl FromIterator<(Key, u64)> for Counts {
    fn from_iter<I: IntoIterator<Item = (Key, u64)>>(amounts: I) -> Counts {
        let mut counts = Counts::default();
        amounts.into_iter().for_each(|(key, amount)| counts.add(&key, amount));
        counts
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return f.write_str("nothing");
        }
        for (place, (key, amount)) in self.iter().enumerate() {
            write!(f, "{}{amount} {}", if place == 0 { "" } else { ", " }, key.words())?;
        }
        Ok(())
    }
}

impl PartialSchema for Counts {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new()
            .description(Some("Amounts by the name of a unit or good, each from 0 to 10^12."))
            .additional_properties(Some(u64::schema()))
            .into()
    }
}

impl ToSchema for Counts {}

/// One amount as an order or file gives it: from 0 to 10^12.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
pub(crate) struct Amount(pub u64);

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Amount, D::Error> {
        match u64::deserialize(deserializer)? {
            amount @ 0..=MOST => Ok(Amount(amount)),
            amount => Err(D::Error::custom(format!("{amount} is too large: give at most {MOST}"))),
        }
    }
}
