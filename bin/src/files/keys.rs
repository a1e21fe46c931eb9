//! The keys of a file that are taken out before the rest is read.

use holdfast_battle::{Invalid, nearest};
use holdfast_world::text::{self, Document, Name};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// The keys of `document`, less the one that is only for editors.
pub(crate) fn contents(document: &Document) -> Value {
    let mut keys = document.value().clone();
    text::take(&mut keys, "$schema");
    keys
}

/// Removes `key` from `table`, and reads it.
pub(crate) fn take_as<T: DeserializeOwned>(
    table: &mut Value,
    key: &str,
) -> Result<Option<T>, Invalid> {
    let read = text::take(table, key).map(|value| text::read(&value));
    read.transpose().map_err(|invalid| invalid.under(key))
}

/// The fault of an unknown key, with the keys that were `taken` out among the suggestions.
pub(crate) fn suggest(invalid: Invalid, taken: &[&str]) -> Invalid {
    let Invalid { key, message, .. } = &invalid;
    if !message.starts_with("there is no key") || key.contains('.') {
        return invalid;
    }
    let suggested =
        message.split_once("did you mean \"").and_then(|(_, rest)| rest.strip_suffix("\"?"));
    match nearest(key, taken.iter().copied().chain(suggested)) {
        Some(near) if Name::same(near, key) => {
            Invalid::new(key, "this key is given twice (letter case does not count); keep one")
        }
        Some(near) => Invalid::unknown(key, "key", key, [near]),
        None => invalid,
    }
}
