//! Every number of the game: the built-in defaults, with whatever a designer merged over them.

mod book;
mod bots;
mod catalogue;
mod economy;
mod edition;
mod forts;
mod goods;
mod masonry;
mod overlay;
mod price;
mod raids;
mod realm;
mod references;
mod research;
mod schemas;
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
pub(crate) use self::bots::{BotRules, Reckoning, StewardRules};
pub(crate) use self::forts::FortPrice;
pub(crate) use self::goods::GOLD;
pub(crate) use self::masonry::BARE_KEEP;
pub(crate) use self::price::Price;
pub(crate) use self::raids::{SiegeRules, Spoils};
pub use self::references::Misfit;
pub(crate) use self::research::Topic;
pub use self::schemas::Overlay;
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
/// the value that it has in the text's own edition, unless the text's `remove` lists it.
#[derive(Clone)]
pub struct Ruleset(Arc<Book>);

impl Ruleset {
    /// Whether the two are one in memory, which is quicker to tell than whether they are equal.
    pub(crate) fn is(&self, other: &Ruleset) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// These rules with `overlay` merged over them, key by key, as its `remove`, `replace` and
    /// `like` keys direct. If it names a later `edition`, they first move on to that one, keeping
    /// all in which they differ from their own.
    pub fn merged(&self, overlay: &Value) -> Result<Ruleset, Invalid> {
        match overlay {
            Value::Null => Ok(self.clone()),
            Value::Object(table) if table.is_empty() => Ok(self.clone()),
            Value::Object(_) => Ok(self.merged_in_turn(&[overlay])?),
            _ => Err(Invalid::new("", "rules are a table of keys and values")),
        }
    }

    /// These rules with each of several tables merged over them. Only the last `edition` counts,
    /// and only the end is checked, so one table may mend what another leaves broken.
    #[doc(hidden)]
    pub fn merged_in_turn(&self, overlays: &[&Value]) -> Result<Ruleset, Misfit> {
        let last = overlays.iter().rfind(|overlay| text::get(overlay, "edition").is_some());
        let edition = last.map_or(Ok(None), |overlay| edition::edition_in(overlay))?;
        let defaults = Ruleset::of_edition(edition.unwrap_or(self.edition))?;
        let (mut json, mut cuts) = (self.moved_on_to(&defaults)?, Vec::new());
        for (place, changes) in overlays.iter().enumerate() {
            let made = overlay::lay(&mut json, changes, &defaults.json);
            let made = made.map_err(|fault| Misfit { overlay: Some(place), ..fault.into() })?;
            cuts.extend(made.into_iter().map(|cut| (place, cut)));
        }
        Ruleset::settled(&json, &defaults).map_err(|invalid| {
            let sources =
                || [&self.json, &defaults.json].into_iter().chain(overlays.iter().copied());
            let existed = |key: &str| sources().any(|source| text::find(source, key).is_some());
            references::dangling(&json, &cuts, existed).unwrap_or_else(|| invalid.into())
        })
    }

    /// The rules that `json` gives whole. Their text lists the `defaults` that they lack, which
    /// would otherwise come back when it is read. Keys take the order that reading gives them.
    fn settled(json: &Value, defaults: &Ruleset) -> Result<Ruleset, Invalid> {
        let (removed, mut whole) = (text::missing(&defaults.json, json), defaults.to_json());
        overlay::lay_settled(&mut whole, overlay::removing(removed.clone(), json.clone()))?;
        let text = overlay::removing(removed, whole.clone()).to_string();
        Ruleset::checked(Book::read(whole, text)?)
    }

    /// The dotted keys of `other` that these rules have not got.
    #[doc(hidden)]
    pub fn lacking(&self, other: &Ruleset) -> Vec<String> {
        text::missing(&other.json, &self.json)
    }

    /// Every key and value.
    pub fn to_json(&self) -> Value {
        self.json.clone()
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
            overlay::lay_settled(&mut json, written)?;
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
