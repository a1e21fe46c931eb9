//! The one place that knows how stored values become bytes.
//!
//! bincode is positional. A stored enum only ever gains variants at its end, and a stored struct
//! or variant never changes.

use std::fmt;
use std::marker::PhantomData;

use bincode::Options;
use serde::de::{DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// Why stored bytes cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unreadable {
    /// They were written in a version of the format that this build does not read.
    #[error("it is in format {found}, and this build reads format {known}")]
    #[non_exhaustive]
    Version {
        /// The version of the bytes.
        found: u8,
        /// The version of this build.
        known: u8,
    },
    /// They do not hold what they should.
    #[error("it cannot be decoded: {0}")]
    Malformed(String),
}

fn options() -> impl Options {
    bincode::DefaultOptions::new().with_little_endian().with_varint_encoding()
}

/// Writes `value` in its envelope: one byte of `version`, then the value.
pub(crate) fn write(mut out: impl std::io::Write, version: u8, value: &impl Serialize) {
    let written = out.write_all(&[version]).map_err(bincode::Error::from);
    written
        .and_then(|()| options().serialize_into(out, value))
        .expect("stored types always encode, and memory does not refuse a write");
}

/// Reads what [`write`] wrote. A false length is an error, and reserves little memory.
pub(crate) fn read<T: DeserializeOwned>(bytes: &[u8], version: u8) -> Result<T, Unreadable> {
    match bytes.split_first() {
        Some((&found, value)) if found == version => {
            options().deserialize(value).map_err(|error| Unreadable::Malformed(error.to_string()))
        }
        Some((&found, _)) => Err(Unreadable::Version { found, known: version }),
        None => Err(Unreadable::Malformed("it is empty".into())),
    }
}

/// Reads a map entry by entry. It reserves nothing, so a false length is only an error.
pub(crate) fn each_entry<'de, K: Deserialize<'de>, V: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
    take: impl FnMut(K, V),
) -> Result<(), D::Error> {
    struct Entries<K, V, F>(F, PhantomData<(K, V)>);

    impl<'de, K: Deserialize<'de>, V: Deserialize<'de>, F: FnMut(K, V)> Visitor<'de>
        for Entries<K, V, F>
    {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a map")
        }

        fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<(), A::Error> {
            while let Some((key, value)) = entries.next_entry()? {
                self.0(key, value);
            }
            Ok(())
        }
    }
    deserializer.deserialize_map(Entries(take, PhantomData))
}

/// Stores any collection as a list. The serde support of `imbl` reserves whatever length is claimed.
pub(crate) mod listed {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<'a, C, S: Serializer>(items: &'a C, serializer: S) -> Result<S::Ok, S::Error>
    where
        &'a C: IntoIterator<Item: Serialize>,
    {
        serializer.collect_seq(items)
    }

    pub fn deserialize<'de, C, D: Deserializer<'de>>(deserializer: D) -> Result<C, D::Error>
    where
        C: IntoIterator<Item: Deserialize<'de>> + FromIterator<C::Item>,
    {
        Ok(Vec::<C::Item>::deserialize(deserializer)?.into_iter().collect())
    }
}
