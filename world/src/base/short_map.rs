//! A map of few entries, in one allocation.

use std::borrow::Borrow;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::collections::each_entry;

/// Values in the order of their keys. Most hold a handful, for which a tree's node is mostly air.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ShortMap<K, V>(Vec<(K, V)>);

impl<K, V> Default for ShortMap<K, V> {
    fn default() -> Self {
        ShortMap(Vec::new())
    }
}

impl<K: Ord + Clone, V> ShortMap<K, V> {
    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        self.place(key).ok().map(|place| &self.0[place].1)
    }

    /// The value to change, made first if it is absent.
    pub fn or_insert_with(&mut self, key: &K, make: impl FnOnce() -> V) -> &mut V {
        let is_last = self.0.last().is_none_or(|(last, _)| last < key);
        let found = if is_last { Err(self.0.len()) } else { self.place(key) };
        let place = found.unwrap_or_else(|place| {
            self.0.insert(place, (key.clone(), make()));
            place
        });
        &mut self.0[place].1
    }

    pub fn or_default(&mut self, key: &K) -> &mut V
    where
        V: Default,
    {
        self.or_insert_with(key, V::default)
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        self.place(key).ok().map(|place| self.0.remove(place).1)
    }

    /// The same keys with what `change` makes of their values, less those that it gives none.
    pub fn filter_map<W>(&self, mut change: impl FnMut(&K, &V) -> Option<W>) -> ShortMap<K, W> {
        let mut changed = Vec::new();
        for (place, (key, value)) in self.0.iter().enumerate() {
            if let Some(value) = change(key, value) {
                changed.reserve(self.0.len() - place);
                changed.push((key.clone(), value));
            }
        }
        ShortMap(changed)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> {
        self.0.iter().map(|(key, value)| (key, value))
    }

    pub fn keys(&self) -> impl Iterator<Item = &K> {
        self.0.iter().map(|(key, _)| key)
    }

    fn place<Q: Ord + ?Sized>(&self, key: &Q) -> Result<usize, usize>
    where
        K: Borrow<Q>,
    {
        // Among so few, one wrong guess at a branch costs more than the comparisons.
        const SCANNED: usize = 24;
        if self.0.len() > SCANNED {
            return self.0.binary_search_by(|(held, _)| held.borrow().cmp(key));
        }
        match self.0.iter().position(|(held, _)| held.borrow() >= key) {
            Some(place) if self.0[place].0.borrow() == key => Ok(place),
            later => Err(later.unwrap_or(self.0.len())),
        }
    }
}

impl<K, V> IntoIterator for ShortMap<K, V> {
    type Item = (K, V);
    type IntoIter = std::vec::IntoIter<(K, V)>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<K: Ord + Clone + Serialize, V: Serialize> Serialize for ShortMap<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de, K: Ord + Deserialize<'de>, V: Deserialize<'de>> Deserialize<'de> for ShortMap<K, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut entries: Vec<(K, V)> = Vec::new();
        each_entry(deserializer, |key, value| entries.push((key, value)))?;
        if !entries.is_sorted_by(|a, b| a.0 < b.0) {
            // Of two with one key, the later stands.
            entries.reverse();
            entries.sort_by(|a, b| a.0.cmp(&b.0));
            entries.dedup_by(|a, b| a.0 == b.0);
        }
        Ok(ShortMap(entries))
    }
}
