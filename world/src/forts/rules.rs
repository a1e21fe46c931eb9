//! The `[forts]` table: what forts cost.

use std::collections::BTreeMap;

use holdfast_battle::fort;

use crate::prelude::*;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FortRules {
    pub garrison: u32,
    pub(super) repair: Price,
    pub(super) drill: Price,
    pub(super) bot_chance: Fixed,
    pub(super) bot_garrison: u32,
    pub other_units: fort::Unit,
    pub(super) kinds: BTreeMap<Key, Price>,
    pub(super) artillery: BTreeMap<Key, Price>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Price {
    pub cost: Counts,
    pub time: Span,
    /// Of a piece of artillery: how many one fort can have.
    #[serde(default)]
    pub most: u32,
}

impl FortRules {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        within("garrison", self.garrison, 1..=100_000)?;
        within("bot_chance", self.bot_chance, Fixed::ZERO..=Fixed::ONE)?;
        within("bot_garrison", self.bot_garrison, 1..=100_000)?;
        rules.check_goods("repair.cost", &self.repair.cost)?;
        rules.check_goods("drill.cost", &self.drill.cost)?;
        check_prices(rules, "kinds", &self.kinds, &rules.fort.tuning().kinds)?;
        check_prices(rules, "artillery", &self.artillery, &rules.fort.tuning().artillery)
    }

    pub(super) fn price_of_kind(&self, kind: &Key) -> Result<&Price, Invalid> {
        let unknown = || Invalid::unknown("kind", "kind of fort", kind, self.kinds.keys());
        self.kinds.get(kind).ok_or_else(unknown)
    }

    pub(super) fn price_of_artillery(&self, piece: &Key) -> Result<&Price, Invalid> {
        let unknown = || Invalid::unknown("artillery", "artillery", piece, self.artillery.keys());
        self.artillery.get(piece).ok_or_else(unknown)
    }
}

impl Ruleset {
    /// The Toughness of an undamaged fort of a known kind.
    pub(super) fn fort_toughness(&self, kind: &str) -> Fixed {
        self.fort.tuning().kinds[kind].toughness
    }
}

/// Whatever has a price must have its stats in the table of the same name in `[fort]`.
fn check_prices<T>(
    rules: &Ruleset,
    table: &str,
    prices: &BTreeMap<Key, Price>,
    stats: &BTreeMap<Key, T>,
) -> Result<(), Invalid> {
    for (name, price) in prices {
        let key = format!("{table}.{name}");
        if !stats.contains_key(name) {
            return Err(Invalid::unknown(
                key,
                &format!("entry of fort.{table}"),
                name,
                stats.keys(),
            ));
        }
        within(format_args!("{key}.most"), price.most, 0..=100)?;
        rules.check_goods(&format!("{key}.cost"), &price.cost)?;
    }
    Ok(())
}
