//! A table of named things, in the order they were written.

use std::fmt;
use std::marker::PhantomData;

use holdfast_battle::Invalid;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};

use super::Name;

#[derive(Debug)]
pub(crate) struct Listed<T>(pub Vec<(Name, T)>);

impl<T> Listed<T> {
    /// Calls `place` for each entry, and puts a fault's key under `table` and the entry's name.
    pub fn each(
        &self,
        table: &str,
        mut place: impl FnMut(&Name, &T) -> Result<(), Invalid>,
    ) -> Result<(), Invalid> {
        self.0.iter().try_for_each(|(name, entry)| {
            place(name, entry).map_err(|fault| fault.under(name).under(table))
        })
    }
}

impl<T> Default for Listed<T> {
    fn default() -> Self {
        Listed(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Listed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries(PhantomData))
    }
}

struct Entries<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
    type Value = Listed<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a table of names")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Listed<T>, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(Listed)
    }
}
