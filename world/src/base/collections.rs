//! Reading and storing collections without trusting the length that they claim.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{MapAccess, Visitor};

use serde::{Deserialize, Deserializer};

/// Reads a map entry by entry. It reserves nothing, so a false length is only an error.
pub(super) fn each_entry<'de, K: Deserialize<'de>, V: Deserialize<'de>, D: Deserializer<'de>>(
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
