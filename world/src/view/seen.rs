//! A subject's view as it is put together, so that one key can be worked out without the rest.

use serde_json::Map;

use crate::prelude::*;

/// Takes the keys of one subject. Whatever a key's value is read from must be read inside its
/// closure, since a search looks at the key again whenever any of that changes.
pub(crate) enum Seen<'a> {
    /// Every key, or `only` one, as values.
    Table { only: Option<&'a str>, table: &'a mut Map<String, Value> },
    /// The keys that are worked out along with `first`, as JSON with a comma after each.
    Text { first: Option<&'a str>, text: &'a mut Vec<u8> },
    /// Only the keys, grouped as they are worked out.
    Keys(&'a mut Vec<Vec<&'static str>>),
}

/// A table with fixed keys. It is far quicker to write out than a [`Value`] is to build.
macro_rules! fields {
    ($($key:ident: $value:expr),* $(,)?) => {{
        #[allow(non_camel_case_types)]
        mod shape {
            #[derive(serde::Serialize)]
            pub(super) struct Fields<$($key),*> { $(pub $key: $key),* }
        }
        shape::Fields { $($key: $value),* }
    }};
}
pub(super) use fields;

impl Seen<'_> {
    pub fn put<T: Serialize>(&mut self, key: &'static str, value: impl FnOnce() -> T) {
        self.put_if_any(key, || Some(value()));
    }

    /// Puts a key that only some subjects of its kind have.
    pub fn put_if_any<T: Serialize>(
        &mut self,
        key: &'static str,
        value: impl FnOnce() -> Option<T>,
    ) {
        if !self.wants(&[key]) {
            return;
        }
        match (self, value()) {
            (Seen::Table { table, .. }, Some(value)) => _ = table.insert(key.into(), json!(value)),
            (Seen::Text { text, .. }, Some(value)) => {
                text.push(b'"');
                text.extend_from_slice(key.as_bytes());
                text.extend_from_slice(b"\":");
                serde_json::to_writer(&mut **text, &value).expect("a view is plain data");
                text.push(b',');
            }
            _ => {}
        }
    }

    /// Has `put` put `keys`, which share most of their work.
    pub fn together(&mut self, keys: &[&'static str], put: impl FnOnce(&mut Seen)) {
        if !self.wants(keys) {
            return;
        }
        match self {
            Seen::Text { text, .. } => put(&mut Seen::Text { first: None, text }),
            seen => put(seen),
        }
    }

    fn wants(&mut self, keys: &[&'static str]) -> bool {
        match self {
            Seen::Table { only, .. } => {
                only.is_none_or(|only| keys.iter().any(|key| key.eq_ignore_ascii_case(only)))
            }
            Seen::Text { first, .. } => first.is_none_or(|first| first == keys[0]),
            Seen::Keys(groups) => {
                groups.push(keys.to_vec());
                false
            }
        }
    }
}
