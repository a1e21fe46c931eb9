//! The `[masonry]` table.

use std::collections::BTreeMap;

use super::Ruleset;
use super::price::Price;
use crate::prelude::*;

/// The layout of a village for which nothing else is said.
pub(crate) const BARE_KEEP: Key = Key::known("bare_keep");

/// The `[masonry]` table.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct MasonryRules {
    /// The pieces that a lord can place.
    pub pieces: BTreeMap<Key, Price>,
    /// What repairs to any other piece are reckoned from.
    other: Price,
    /// The share of a piece's cost and time that it takes to raise it from rubble.
    pub repair: Fixed,
    /// The share of the attackers' deployment zone that a lord must leave open.
    pub open_edge: Fixed,
}

impl Ruleset {
    pub(crate) fn full_hp(&self, piece: &Key) -> u32 {
        self.castle.piece(piece).map_or(0, |stats| stats.hp)
    }

    pub(crate) fn check_layout_name(&self, key: &str, layout: &Key) -> Result<(), Invalid> {
        let unknown = || Invalid::unknown(key, "layout", layout, self.castle.layouts().keys());
        self.castle.layout(layout).map(drop).ok_or_else(unknown)
    }
}

impl MasonryRules {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        within("repair", self.repair, Fixed::ZERO..=Fixed::whole(100))?;
        within("open_edge", self.open_edge, Fixed::ZERO..=Fixed::ONE)?;
        self.other.check(rules).map_err(|fault| fault.under("other"))?;
        self.pieces.iter().try_for_each(|(name, price)| {
            let (key, known) = (format!("pieces.{name}"), rules.castle.pieces());
            if !known.contains_key(name) {
                return Err(Invalid::unknown(key, "piece", name, known.keys()));
            }
            price.check(rules).map_err(|fault| fault.under(key))
        })
    }

    pub fn price(&self, kind: &Key) -> &Price {
        self.pieces.get(kind).unwrap_or(&self.other)
    }
}
