//! Every number of the game: the built-in defaults, with whatever a designer merged over them.

mod book;
mod bots;
mod catalogue;
mod economy;
mod edition;
mod forts;
mod goods;
mod masonry;
mod price;
mod raids;
mod realm;
mod season;
mod sites;
mod units;
mod villages;
mod war;
mod weather;

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, Mutex};

use holdfast_battle::skirmish;
use serde::de::Error as _;

use self::book::Book;
pub(crate) use self::bots::StewardRules;
pub(crate) use self::forts::FortPrice;
pub(crate) use self::goods::GOLD;
pub(crate) use self::price::Price;
pub(crate) use self::raids::{SiegeRules, Spoils};

pub(crate) use self::season::{Contenders, Goal, SeasonRules, Victory};
pub(crate) use self::sites::{Bounds, SiteKind};
pub(crate) use self::units::Unit;
pub(crate) use self::weather::{Season, WeatherRules};

use crate::prelude::*;
use crate::text;

/// The ruleset that was last decoded. Every snapshot of a world holds the same one.
static LAST_DECODED: Mutex<Option<Ruleset>> = Mutex::new(None);

/// A whole, checked ruleset. A clone takes constant time.
///
/// It is stored as JSON text. A key that the text lacks, because a later release added it, takes
/// the value that it has in the text's own edition.
#[derive(Clone)]
pub struct Ruleset(Arc<Book>);

impl Ruleset {
    /// Whether the two are one in memory, which is quicker to tell than whether they are equal.
    pub(crate) fn is(&self, other: &Ruleset) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// These rules with `overlay` merged over them, key by key. If it names a later `edition`, they
    /// first move on to that one, keeping all in which they differ from their own.
    pub fn merged(&self, overlay: &Value) -> Result<Ruleset, Invalid> {
        match overlay {
            Value::Null => Ok(self.clone()),
            Value::Object(table) if table.is_empty() => Ok(self.clone()),
            Value::Object(_) => {
                let mut json = self.in_edition_of(overlay)?;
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
        if let Some(known) = last.iter().find(|known| known.text == stored) {
            return Ok(known.clone());
        }
        let written: Value = serde_json::from_str(&stored).map_err(|error| error.to_string())?;
        let read = || {
            let mut json =
                Ruleset::of_edition(edition::edition_in(&written)?.unwrap_or(1))?.to_json();
            text::merge(&mut json, written);
            Ruleset::checked(Book::read(json, stored)?)
        };
        Ok(last.insert(read().map_err(|invalid| invalid.to_string())?).clone())
    }

    fn checked(book: Book) -> Result<Ruleset, Invalid> {
        let rules = Ruleset(Arc::new(book));
        rules.check()?;
        Ok(rules)
    }

    /// How often each bot wakes.
    #[doc(hidden)]
    pub fn bots_wake_every(&self) -> Span {
        self.bots.every
    }

    /// The rules of the hex skirmish, for playing a match move by move.
    #[doc(hidden)]
    pub fn skirmish(&self) -> &skirmish::Rules {
        &self.skirmish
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
        Arc::ptr_eq(&self.0, &other.0) || self.json == other.json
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
