//! The default numbers, by edition. A released edition never changes its meaning.

use std::sync::OnceLock;

use holdfast_battle::{castle, field, fort, skirmish};

use super::book::Book;
use super::{Ruleset, overlay};
use crate::prelude::*;
use crate::{map, text};

/// The parts of edition 1. Joined, they are one TOML document. A key that is added here has the
/// value that means "as before".
const FIRST: &[&str] = &[
    include_str!("../../rules/world.toml"),
    include_str!("../../rules/units.toml"),
    include_str!("../../rules/raids.toml"),
    include_str!("../../rules/weather.toml"),
    include_str!("../../rules/forts.toml"),
    include_str!("../../rules/realm.toml"),
    include_str!("../../rules/season.toml"),
    include_str!("../../rules/war.toml"),
    include_str!("../../rules/bots.toml"),
    include_str!("../../rules/villages.toml"),
    map::DEFAULT_RULES,
    castle::DEFAULT_RULES,
    field::DEFAULT_RULES,
    fort::DEFAULT_RULES,
    skirmish::DEFAULT_RULES,
];

/// What each later edition changes in the one before.
const LATER: &[&str] = &[include_str!("../../rules/edition-2.toml")];

impl Ruleset {
    /// The newest edition of the default rules.
    pub const LATEST_EDITION: u32 = LATER.len() as u32 + 1;

    /// The default rules of an edition, from 1 to [`Ruleset::LATEST_EDITION`].
    pub fn of_edition(edition: u32) -> Result<Ruleset, Invalid> {
        static READ: [OnceLock<Ruleset>; LATER.len() + 1] =
            [const { OnceLock::new() }; LATER.len() + 1];
        within("edition", edition, 1..=Ruleset::LATEST_EDITION)?;
        let place = edition as usize - 1;
        let read = || {
            let parse = |text: &str| toml::from_str(text).expect("the default rules are TOML");
            let mut json: Value = parse(&Ruleset::default_text());
            for changes in &LATER[..place] {
                let laid = overlay::lay(&mut json, &parse(changes), &Value::Null);
                laid.expect("an edition fits the one before");
            }
            let text = json.to_string();
            let rules = Book::read(json, text).and_then(Ruleset::checked);
            rules.expect("the default rules pass their own checks")
        };
        Ok(READ[place].get_or_init(read).clone())
    }

    /// The default rules of the newest edition, which a new world should have.
    pub fn latest() -> Ruleset {
        Ruleset::of_edition(Ruleset::LATEST_EDITION).expect("there is a latest edition")
    }

    /// The [default](Ruleset::default) rules, of edition 1, as TOML with their comments.
    pub fn default_text() -> String {
        FIRST.join("\n")
    }

    /// The edition that these rules were merged over.
    pub fn edition(&self) -> u32 {
        self.edition
    }

    /// The least that a file must say to give these rules: their `edition`, and all in which they
    /// differ from it.
    pub fn changes(&self) -> Value {
        let defaults = Ruleset::of_edition(self.edition).expect("a ruleset's edition is checked");
        let mut changes = json!({ "edition": self.edition });
        text::merge(&mut changes, overlay::between(&defaults.json, &self.json));
        changes
    }

    /// The least that must be [merged](Ruleset::merged) over `old` to give these rules.
    #[doc(hidden)]
    pub fn changes_from(&self, old: &Ruleset) -> Result<Value, Invalid> {
        if old.edition == self.edition {
            return Ok(overlay::between(&old.json, &self.json));
        }
        let mut changes = json!({ "edition": self.edition });
        let moved_on = old.moved_on_to(&Ruleset::of_edition(self.edition)?)?;
        text::merge(&mut changes, overlay::between(&moved_on, &self.json));
        Ok(changes)
    }

    /// The keys of these rules, moved on to the edition that has these `defaults`.
    pub(super) fn moved_on_to(&self, defaults: &Ruleset) -> Result<Value, Invalid> {
        if defaults.edition == self.edition {
            return Ok(self.to_json());
        }
        if defaults.edition < self.edition {
            let message = format!(
                "the rules are of edition {} and cannot go back: leave this out, and give the numbers to change",
                self.edition
            );
            return Err(Invalid::new("edition", message));
        }
        let (mut json, mut own) = (defaults.to_json(), self.changes());
        text::take(&mut own, "edition");
        overlay::lay_settled(&mut json, own)?;
        Ok(json)
    }
}

/// The edition that a table of rules names.
pub(super) fn edition_in(rules: &Value) -> Result<Option<u32>, Invalid> {
    text::get(rules, "edition").map(text::read).transpose().map_err(|fault| fault.under("edition"))
}

/// The rules of edition 1, for ever, so that a program's numbers never move under it.
impl Default for Ruleset {
    fn default() -> Ruleset {
        Ruleset::of_edition(1).expect("there is a first edition")
    }
}
