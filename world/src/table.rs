//! An ordered table that is cloned in constant time.

use std::ops::Index;
use std::sync::Arc;

use imbl::OrdMap;
use serde::{Deserialize, Serialize};

/// Rows by key. Clones share their rows until one is changed, which is what lets a snapshot be
/// written, or a view be served, while the world moves on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Table<K: Ord + Clone, V>(OrdMap<K, Arc<V>>);

impl<K: Ord + Clone, V> Default for Table<K, V> {
    fn default() -> Self {
        Table(OrdMap::new())
    }
}

impl<K: Ord + Copy, V: Clone> Table<K, V> {
    pub fn get(&self, key: K) -> Option<&V> {
        self.0.get(&key).map(|row| &**row)
    }

    pub fn get_mut(&mut self, key: K) -> Option<&mut V> {
        self.0.get_mut(&key).map(Arc::make_mut)
    }

    /// Changes a row, if it is there.
    pub fn update(&mut self, key: K, change: impl FnOnce(&mut V)) {
        if let Some(row) = self.get_mut(key) {
            change(row);
        }
    }

    /// The row to change, added first if it is absent.
    pub fn or_default(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        Arc::make_mut(self.0.entry(key).or_default())
    }

    pub fn contains(&self, key: K) -> bool {
        self.0.contains_key(&key)
    }

    pub fn insert(&mut self, key: K, row: V) {
        self.0.insert(key, Arc::new(row));
    }

    pub fn remove(&mut self, key: K) -> Option<Arc<V>> {
        self.0.remove(&key)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn keys(&self) -> impl Iterator<Item = K> {
        self.0.keys().copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, &V)> {
        self.0.iter().map(|(key, row)| (*key, &**row))
    }

    /// The rows from `first` on.
    pub fn iter_from(&self, first: K) -> impl Iterator<Item = (K, &V)> {
        self.0.range(first..).map(|(key, row)| (*key, &**row))
    }
}

/// For keys that the state itself vouches for, such as a village's lord.
impl<K: Ord + Copy + std::fmt::Debug, V: Clone> Index<K> for Table<K, V> {
    type Output = V;

    #[track_caller]
    fn index(&self, key: K) -> &V {
        match self.get(key) {
            Some(row) => row,
            None => panic!("the world has no {key:?}"),
        }
    }
}
