//! The outermost table of an order, which is read too often to be worth hashing.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value};

use super::json::Strict;

pub(super) type Field<'a> = (Cow<'a, str>, Value);

/// The keys and values of one table, as they were written.
#[derive(Debug)]
pub(crate) struct Fields<'a>(pub(super) Vec<Field<'a>>);

impl<'a> Fields<'a> {
    /// No order has more.
    const MOST: usize = 24;

    /// The table that `text` spells, if it is short, its keys have no escapes and nothing is wrong
    /// with it. Any other text is for [`parse_json`](super::parse_json), which can say what is.
    pub fn parse(text: &'a str) -> Option<Fields<'a>> {
        serde_json::from_str(text).ok()
    }

    /// Removes the field called `key` in any letter case. A null counts as absent.
    pub fn take(&mut self, key: &str) -> Option<Value> {
        let place = self.0.iter().position(|(written, _)| written.eq_ignore_ascii_case(key))?;
        Some(self.0.remove(place).1).filter(|value| !value.is_null())
    }

    pub fn push(&mut self, key: &'a str, value: Value) {
        self.0.push((key.into(), value));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(key, value)| (&**key, value))
    }
}

impl From<Map<String, Value>> for Fields<'_> {
    fn from(table: Map<String, Value>) -> Self {
        Fields(table.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }
}

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Fields(Vec::with_capacity(8)))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Fields<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a table")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some(key) = entries.next_key::<&str>()? {
            if self.0.len() == Fields::MOST || self.iter().any(|(held, _)| held == key) {
                return Err(de::Error::custom("too many keys, or one given twice"));
            }
            self.push(key, entries.next_value_seed(Strict { depth: 1 })?);
        }
        Ok(self)
    }
}
