//! A table of the ruleset that lists the kinds of something by name.

use std::collections::BTreeMap;
use std::ops::Deref;

use utoipa::PartialSchema;
use utoipa::openapi::{RefOr, Schema};

use super::Ruleset;
use super::schemas::{Components, by_name, collect};
use crate::prelude::*;

pub(crate) trait Entry {
    /// What one is called, in an error.
    const WHAT: &str;

    /// An error's key is within the entry.
    fn check(&self, name: &Key, rules: &Ruleset) -> Result<(), Invalid>;
}

#[derive(Clone, Debug, Deserialize)]
#[serde(transparent)]
pub(crate) struct Catalogue<T>(BTreeMap<Key, T>);

impl<T> Deref for Catalogue<T> {
    type Target = BTreeMap<Key, T>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T: ToSchema> PartialSchema for Catalogue<T> {
    fn schema() -> RefOr<Schema> {
        by_name(&T::name())
    }
}

impl<T: ToSchema> ToSchema for Catalogue<T> {
    fn schemas(components: &mut Components) {
        collect::<T>(components);
    }
}

impl<T: Entry> Catalogue<T> {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        within("(kinds)", self.len(), 0..=1000)?;
        self.iter()
            .try_for_each(|(name, entry)| entry.check(name, rules).map_err(|f| f.under(name)))
    }

    /// The entry called `name`, which stands at `key` in an order or a file.
    pub fn named(&self, key: &str, name: &Key) -> Result<&T, Invalid> {
        self.get(name).ok_or_else(|| Invalid::unknown(key, T::WHAT, name, self.keys()))
    }
}
