//! The words that a path can have as its value, so that a search can refuse any other.

use holdfast_battle::field::{Condition, Weather};

use super::{Path, View};
use crate::base::variants;
use crate::map::Terrain;
use crate::model::battles::Engine;
use crate::model::castles::Status;
use crate::model::economy::job::{Queue, Task};
use crate::model::march::Army;
use crate::model::siege::Goal;
use crate::prelude::*;

/// What the texts at some path, or in the list or among the keys there, are drawn from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Vocabulary {
    /// These, under the rules in force.
    Words(Vec<String>),
    /// The names that the subjects of these collections have, or have had.
    Names(&'static [&'static str]),
}

impl View<'_> {
    /// The vocabulary of `path`, which may have a `*` for any name. Free text has none.
    #[doc(hidden)]
    pub fn vocabulary(&self, path: &Path) -> Option<Vocabulary> {
        let is_place = |part: &&String| *part == "*" || part.parse::<usize>().is_ok();
        let (top, below) = path.parts().split_first()?;
        let below = below.iter().skip(usize::from(Subject::is_collection(top)));
        let keys: Vec<_> = below.filter(|part| !is_place(part)).map(|k| Name::fold(k)).collect();
        let keys: Vec<&str> = keys.iter().map(|key| key.as_str()).collect();

        let words = |words: &[&str]| Vocabulary::Words(words.iter().map(|w| (*w).into()).collect());
        let in_rules = |pointer: &str| {
            let rules = self.world.rules.to_json();
            let table = rules.pointer(pointer).and_then(Value::as_object);
            table.map(|table| Vocabulary::Words(table.keys().cloned().collect()))
        };
        let names = Vocabulary::Names;
        Some(match (Name::fold(top).as_str(), &keys[..]) {
            ("rules", _) | ("matches", ["game" | "legal_moves" | "stakes", ..]) => return None,
            ("season", ["winner"] | [_, "name"]) => names(&["lords", "houses"]),
            ("season", [_, "lords"]) => names(&["lords"]),
            ("season" | "time_of_year", []) => {
                let seasons = self.world.rules.weather.seasons.iter();
                Vocabulary::Words(seasons.map(|season| season.name.to_string()).collect())
            }
            ("battles", ["winner"]) => words(variants::<Side>()),
            ("battles", ["engine"]) => words(variants::<Engine>()),
            ("battles", [_, "lord"]) => names(&["lords"]),
            ("battles", _) => return None,
            ("matches", ["status"]) => words(&["playing", "offered"]),
            ("matches", ["attacker" | "defender" | "turn"]) | ("standings", ["name"]) => {
                names(&["lords"])
            }
            ("sites", ["kind"]) => in_rules("/sites")?,
            ("forts", ["kind"]) => in_rules("/forts/kinds")?,
            (_, ["rank"]) => in_rules("/lords/ranks")?,
            (_, ["research"] | ["offers", "research"]) => in_rules("/research")?,
            (_, ["cards"]) => in_rules("/cards")?,
            (_, ["troops" | "training"] | ["offers", "recruit"] | [_, "unit"]) => {
                in_rules("/units")?
            }
            (_, ["stores" | "loot" | "hoard" | "production" | "upkeep" | "rates"]) => {
                in_rules("/goods")?
            }
            (_, ["buildings"] | ["offers", "build"] | ["damaged", "building"]) => {
                in_rules("/buildings")?
            }
            (_, ["pieces", "kind"] | ["offers", "place"]) => in_rules("/pieces")?,
            (_, ["pieces", "status"]) => words(variants::<Status>()),
            (_, ["companies", "condition"]) => words(variants::<Condition>()),
            (_, ["jobs", "queue"]) => words(variants::<Queue>()),
            (_, ["jobs", "task"]) => words(variants::<Task>()),
            (_, ["siege", "goal"]) => words(variants::<Goal>()),
            (_, ["errand"]) => words(Army::ERRAND_NAMES),
            (_, ["terrain"]) => words(variants::<Terrain>()),
            (_, ["weather"]) => words(variants::<Weather>()),
            (_, ["lord" | "owner" | "holder" | "head" | "members" | "invited" | "entrants"]) => {
                names(&["lords"])
            }
            (_, ["province" | "provinces" | "route" | "links" | "roads" | "rivers"])
            | (_, ["leg", "towards"]) => names(&["provinces"]),
            (_, ["villages"] | ["carts", "from" | "to"]) => names(&["villages"]),
            (_, ["armies" | "threats"]) => names(&["armies"]),
            (_, ["house" | "invitations"]) => names(&["houses"]),
            (_, ["fort" | "forts"]) => names(&["forts"]),
            (_, ["sites" | "mine"]) => names(&["sites"]),
            (_, ["matches"]) => names(&["matches"]),
            (_, ["home" | "target"]) => {
                names(&["villages", "sites", "forts", "provinces", "armies"])
            }
            _ => return None,
        })
    }

    /// If the last of `parts` is in a table of counts, the names that such a table can have.
    #[doc(hidden)]
    pub fn countable(&self, parts: &[String]) -> Vec<String> {
        if parts.len() < 2 {
            return Vec::new();
        }
        self.counted_in(parts).map(Key::to_string).collect()
    }
}
