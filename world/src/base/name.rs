//! The public identity of a lord, village, province, site or army.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use holdfast_battle::Invalid;
use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use smol_str::{SmolStr, StrExt};
use unicode_normalization::UnicodeNormalization;
use utoipa::openapi::{ObjectBuilder, RefOr, Schema, Type};

/// A name of 1 to 40 characters in any script, without `/` or control characters, and not `*`,
/// `.` or `..`.
///
/// It keeps its spelling, and compares by it. Look names up by [`Name::folded`].
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(SmolStr);

impl Name {
    /// The most characters in a name.
    pub const MAX_CHARS: usize = 40;

    /// The name that `text` spells, if it may be one.
    pub fn new(text: &str) -> Result<Name, Invalid> {
        let reason = if text.is_empty() {
            "it is empty"
        } else if is_too_long(text) {
            "it has more than 40 characters"
        } else if text.contains('/') {
            "it contains a /"
        } else if text.contains(char::is_control) {
            "it contains a control character"
        } else if matches!(text, "*" | "." | "..") {
            "it has a meaning of its own in paths"
        } else {
            return Ok(Name(SmolStr::new(text)));
        };
        Err(Invalid::new("", format!("{} cannot be a name: {reason}", quoted(text))))
    }

    /// The name as it was spelled.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// What this name shares with every other spelling of it.
    #[doc(hidden)]
    pub fn folded(&self) -> SmolStr {
        Name::fold(&self.0)
    }

    /// One spelling for all texts that differ only by letter case or Unicode form.
    #[doc(hidden)]
    pub fn fold(text: &str) -> SmolStr {
        if text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
            return SmolStr::new(text);
        } else if text.is_ascii() {
            return text.to_ascii_lowercase_smolstr();
        }
        // Passing through upper case joins ß with ss, and the two small sigmas.
        let upper = text.nfkd().flat_map(char::to_lowercase).flat_map(char::to_uppercase);
        upper.flat_map(char::to_lowercase).nfkc().collect()
    }

    /// Whether two texts differ only by letter case or Unicode form.
    #[doc(hidden)]
    pub fn same(a: &str, b: &str) -> bool {
        if a.is_ascii() && b.is_ascii() {
            a.eq_ignore_ascii_case(b)
        } else {
            Name::fold(a) == Name::fold(b)
        }
    }
}

/// `text` in quotes for a message, cut short if it is long.
pub fn quoted(text: &str) -> String {
    const LONGEST_SHOWN: usize = 60;
    match text.char_indices().nth(LONGEST_SHOWN) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}

/// A letter and its accents count as one character wherever Unicode composes them.
fn is_too_long(text: &str) -> bool {
    const MOST_BYTES_IN_A_COMPOSED_CHAR: usize = 12;
    text.len() > Name::MAX_CHARS
        && (text.len() > Name::MAX_CHARS * MOST_BYTES_IN_A_COMPOSED_CHAR
            || text.chars().count().min(text.nfc().count()) > Name::MAX_CHARS)
}

impl FromStr for Name {
    type Err = Invalid;
    fn from_str(text: &str) -> Result<Name, Invalid> {
        Name::new(text)
    }
}

impl Deref for Name {
    type Target = str;
    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Name, D::Error> {
        let stored = !deserializer.is_human_readable();
        deserializer.deserialize_str(Spelling { stored })
    }
}

/// A stored name is not checked again, so that a log opens whatever becomes of the rules for names.
struct Spelling {
    stored: bool,
}

impl Visitor<'_> for Spelling {
    type Value = Name;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Name, E> {
        if self.stored { Ok(Name(SmolStr::new(text))) } else { Name::new(text).map_err(E::custom) }
    }
}

#[doc(hidden)]
impl utoipa::PartialSchema for Name {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new()
            .schema_type(Type::String)
            .min_length(Some(1))
            .max_length(Some(Name::MAX_CHARS))
            .description(Some("A name in any script and letter case, without `/`."))
            .into()
    }
}

#[doc(hidden)]
impl utoipa::ToSchema for Name {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_one_to_forty_characters_in_any_script() {
        for good in ["a", "Old Mill", "St. Ives", "城", &"я".repeat(40), &"e\u{301}".repeat(40)] {
            assert_eq!(Name::new(good).unwrap().as_str(), good);
        }
        for bad in ["", "a/b", "a\nb", "\u{9b}", "*", ".", "..", &"a".repeat(41)] {
            assert!(Name::new(bad).is_err(), "{bad:?}");
        }
    }

    #[test]
    fn case_and_unicode_form_fold_away() {
        for (a, b) in
            [("Zoë", "ZOE\u{308}"), ("Straße", "STRASSE"), ("ΟΔΟΣ", "οδος"), ("Ａsh", "ash")]
        {
            assert_eq!(Name::fold(a), Name::fold(b));
        }
        assert_ne!(Name::fold("Zoë"), Name::fold("Zoe"));
    }
}
