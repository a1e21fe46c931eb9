//! Every number of the game: the built-in defaults, with whatever a designer merged over them.

mod book;
mod change;
mod living;
mod units;

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, LazyLock, Mutex};

use holdfast_battle::{castle, field, fort, skirmish};
use serde::de::Error as _;

use self::book::Book;
pub(crate) use self::change::{Event, SetRules};
use crate::prelude::*;
use crate::text;

/// The parts of the default ruleset. Joined, they are one TOML document.
const DEFAULTS: &[&str] = &[
    include_str!("../../rules/world.toml"),
    include_str!("../../rules/units.toml"),
    include_str!("../../rules/raids.toml"),
    include_str!("../../rules/weather.toml"),
    include_str!("../../rules/forts.toml"),
    include_str!("../../rules/realm.toml"),
    include_str!("../../rules/war.toml"),
    include_str!("../../rules/bots.toml"),
    include_str!("../../rules/villages.toml"),
    crate::map::DEFAULT_RULES,
    castle::DEFAULT_RULES,
    field::DEFAULT_RULES,
    fort::DEFAULT_RULES,
    skirmish::DEFAULT_RULES,
];

static DEFAULT: LazyLock<Ruleset> = LazyLock::new(|| {
    let json = toml::from_str(&Ruleset::default_text()).expect("the default ruleset is TOML");
    Ruleset::from_whole(json).expect("the default ruleset passes its own checks")
});

/// The ruleset that was last decoded. Every snapshot of a world holds the same one.
static LAST_DECODED: Mutex<Option<Ruleset>> = Mutex::new(None);

/// A whole, checked ruleset. A clone takes constant time.
///
/// It is stored as JSON text. A key that the text lacks, because a later release added it, takes
/// its default.
#[derive(Clone)]
pub struct Ruleset(Arc<Book>);

impl Ruleset {
    /// The built-in ruleset as TOML, with its comments.
    pub fn default_text() -> String {
        DEFAULTS.join("\n")
    }

    /// These rules with `overlay` merged over them, key by key.
    pub fn merged(&self, overlay: &Value) -> Result<Ruleset, Invalid> {
        match overlay {
            Value::Null => Ok(self.clone()),
            Value::Object(table) if table.is_empty() => Ok(self.clone()),
            Value::Object(_) => {
                let mut json = self.to_json();
                text::merge(&mut json, overlay.clone());
                Ruleset::from_whole(json)
            }
            _ => Err(Invalid::new("", "rules are a table of keys and values")),
        }
    }

    /// Every key and value.
    pub fn to_json(&self) -> Value {
        self.json.clone()
    }

    fn from_whole(json: Value) -> Result<Ruleset, Invalid> {
        let text = json.to_string();
        Ruleset::checked(Book::read(json, text)?)
    }

    fn from_stored(stored: String) -> Result<Ruleset, String> {
        let mut last = LAST_DECODED.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if let Some(known) = last.iter().chain([&*DEFAULT]).find(|known| known.text == stored) {
            return Ok(known.clone());
        }
        let mut json = DEFAULT.to_json();
        text::merge(&mut json, serde_json::from_str(&stored).map_err(|error| error.to_string())?);
        let rules = Book::read(json, stored).and_then(Ruleset::checked);
        Ok(last.insert(rules.map_err(|invalid| invalid.to_string())?).clone())
    }

    fn checked(book: Book) -> Result<Ruleset, Invalid> {
        let rules = Ruleset(Arc::new(book));
        rules.check()?;
        Ok(rules)
    }
}

impl Default for Ruleset {
    fn default() -> Ruleset {
        DEFAULT.clone()
    }
}

#[doc(hidden)]
impl Deref for Ruleset {
    type Target = Book;

    fn deref(&self) -> &Book {
        &self.0
    }
}

impl PartialEq for Ruleset {
    fn eq(&self, other: &Ruleset) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.text == other.text
    }
}

impl fmt::Debug for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Ruleset({:.12})", blake3::hash(self.text.as_bytes()).to_hex().as_str())
    }
}

impl Serialize for Ruleset {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl<'de> Deserialize<'de> for Ruleset {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Ruleset, D::Error> {
        Ruleset::from_stored(String::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}
