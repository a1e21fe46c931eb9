//! Checked rule data.

use std::collections::BTreeMap;

use super::{Layout, Piece, Role, Tuning, Unit};
use crate::{Invalid, Key};

/// Everything that castle battles take from a ruleset, known to be usable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
    tuning: Tuning,
    units: BTreeMap<Key, Unit>,
    pieces: BTreeMap<Key, Piece>,
    layouts: BTreeMap<Key, Layout>,
}

impl Rules {
    /// Checks and joins the `[castle]` table, the units' `castle` blocks, `[pieces]` and
    /// `[layouts]`. An error's key is its full path in the ruleset.
    pub fn new(
        tuning: Tuning,
        units: BTreeMap<Key, Unit>,
        pieces: BTreeMap<Key, Piece>,
        layouts: BTreeMap<Key, Layout>,
    ) -> Result<Rules, Invalid> {
        let rules = Rules { tuning, units, pieces, layouts };
        let tuning = &rules.tuning;
        tuning.check().map_err(|invalid| invalid.under("castle"))?;
        for (list, names) in [("swordsmen", &tuning.swordsmen), ("pikemen", &tuning.pikemen)] {
            if let Some(name) = names.iter().find(|name| rules.unit(name).is_none()) {
                return Err(rules.unknown_unit(format!("castle.{list}"), name));
            }
        }
        for (name, unit) in &rules.units {
            unit.check(tuning).map_err(|invalid| invalid.under(format!("units.{name}.castle")))?;
        }
        for (name, piece) in &rules.pieces {
            piece.check(tuning).map_err(|invalid| invalid.under(format!("pieces.{name}")))?;
        }
        for (name, layout) in &rules.layouts {
            layout.check(&rules).map_err(|invalid| invalid.under(format!("layouts.{name}")))?;
        }
        Ok(rules)
    }

    /// The `[castle]` table.
    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    /// The stat block of a unit, if it can fight castle battles.
    pub fn unit(&self, name: &Key) -> Option<&Unit> {
        self.units.get(name)
    }

    /// The role of a unit, if it can fight castle battles.
    pub fn role(&self, name: &Key) -> Option<Role> {
        self.unit(name).map(|unit| unit.role)
    }

    /// The stat block of a piece.
    pub fn piece(&self, name: &Key) -> Option<&Piece> {
        self.pieces.get(name)
    }

    /// A ready-made castle.
    pub fn layout(&self, name: &Key) -> Option<&Layout> {
        self.layouts.get(name)
    }

    /// Every unit that can fight castle battles.
    pub fn units(&self) -> &BTreeMap<Key, Unit> {
        &self.units
    }

    /// Every piece.
    pub fn pieces(&self) -> &BTreeMap<Key, Piece> {
        &self.pieces
    }

    /// Every ready-made castle.
    pub fn layouts(&self) -> &BTreeMap<Key, Layout> {
        &self.layouts
    }

    pub(super) fn unknown_unit(&self, key: String, name: &str) -> Invalid {
        Invalid::unknown(key, "castle unit", name, self.units.keys())
    }
}
