//! The name of an entry in a ruleset.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use ecow::EcoString;
use serde::de::{Deserializer, Visitor};
use serde::{Deserialize, Serialize, Serializer};

const HEAD_BYTES: usize = size_of::<u64>();

/// The name of a unit, piece, good or other ruleset entry.
///
/// It is always lower case, however it was typed, is cheap to clone, and compares as its text.
#[derive(Clone, Default)]
pub struct Key {
    /// The first bytes of the text as a number, which settles most comparisons.
    head: u64,
    text: EcoString,
}

impl Key {
    /// The key that `name` spells, in any letter case.
    #[inline]
    pub fn new(name: &str) -> Key {
        let plain = name.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
        // Letter by letter, so that a sigma is the same wherever it stands.
        let text: EcoString =
            if plain { name.into() } else { name.chars().flat_map(char::to_lowercase).collect() };
        Key { head: head_of(&text), text }
    }

    /// A key known at compile time. `name` must be lower case, and of at most 15 bytes.
    #[doc(hidden)]
    pub const fn known(name: &'static str) -> Key {
        Key { head: head_of(name), text: EcoString::inline(name) }
    }

    /// The key as text.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// As a player reads it: `stone_wall` is "stone wall".
    #[doc(hidden)]
    pub fn words(&self) -> String {
        self.as_str().replace('_', " ")
    }

    /// The order of two keys with one head.
    #[inline]
    fn cmp_tails(&self, other: &Key) -> Ordering {
        match (self.text.len(), other.text.len()) {
            (own @ ..=HEAD_BYTES, theirs) | (own, theirs @ ..=HEAD_BYTES) => own.cmp(&theirs),
            _ => self.as_str().cmp(other.as_str()),
        }
    }
}

#[inline]
const fn head_of(text: &str) -> u64 {
    let bytes = text.as_bytes();
    if let Some(head) = bytes.first_chunk() {
        return u64::from_be_bytes(*head);
    }
    let (mut head, mut place) = (0, 0);
    while place < bytes.len() {
        head |= (bytes[place] as u64) << (8 * (HEAD_BYTES - 1 - place));
        place += 1;
    }
    head
}

impl PartialEq for Key {
    #[inline]
    fn eq(&self, other: &Key) -> bool {
        self.head == other.head && self.cmp_tails(other).is_eq()
    }
}

impl Eq for Key {}

impl Ord for Key {
    #[inline]
    fn cmp(&self, other: &Key) -> Ordering {
        self.head.cmp(&other.head).then_with(|| self.cmp_tails(other))
    }
}

impl PartialOrd for Key {
    #[inline]
    fn partial_cmp(&self, other: &Key) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    #[inline]
    fn ge(&self, other: &Key) -> bool {
        self.head >= other.head && (self.head > other.head || self.cmp_tails(other).is_ge())
    }
}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl From<&str> for Key {
    fn from(name: &str) -> Key {
        Key::new(name)
    }
}

impl Deref for Key {
    type Target = str;
    #[inline]
    fn deref(&self) -> &str {
        &self.text
    }
}

impl AsRef<str> for Key {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl Borrow<str> for Key {
    #[inline]
    fn borrow(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Serialize for Key {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl<'de> Deserialize<'de> for Key {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Key, D::Error> {
        struct Text;
        impl Visitor<'_> for Text {
            type Value = Key;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a name")
            }
            fn visit_str<E>(self, name: &str) -> Result<Key, E> {
                Ok(Key::new(name))
            }
        }
        deserializer.deserialize_str(Text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_compare_as_their_texts() {
        let texts = [
            "",
            "a",
            "a\0",
            "ab",
            "b",
            "é",
            "swordsma",
            "swordsma\0",
            "swordsman",
            "swordsmen",
            "a_name_too_long_to_be_inline",
            "a_name_too_long_to_be_inlined",
        ];
        for (a, b) in texts.iter().flat_map(|a| texts.map(|b| (*a, b))) {
            let (key, other) = (Key::new(a), Key::new(&b.to_uppercase()));
            assert_eq!(
                (key.cmp(&other), key == other, key >= other),
                (a.cmp(b), a == b, a >= b),
                "{a:?} {b:?}"
            );
        }
        assert_eq!(Key::known("gold"), Key::new("Gold"));
        assert_eq!(Key::new("ΟΔΟΣ").as_str(), "οδοσ");
    }
}
