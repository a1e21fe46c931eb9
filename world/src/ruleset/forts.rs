//! The `[forts]` table: what forts cost.

use std::collections::BTreeMap;

use holdfast_battle::fort;

use super::Ruleset;
use crate::prelude::*;

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FortRules {
    pub garrison: u32,
    pub repair: FortPrice,
    pub drill: FortPrice,
    pub bot_chance: Fixed,
    pub bot_garrison: u32,
    pub other_units: fort::Unit,
    pub kinds: BTreeMap<Key, FortPrice>,
    pub artillery: BTreeMap<Key, FortPrice>,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FortPrice {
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

    pub fn price_of_kind(&self, kind: &Key) -> Result<&FortPrice, Invalid> {
        let unknown = || Invalid::unknown("kind", "kind of fort", kind, self.kinds.keys());
        self.kinds.get(kind).ok_or_else(unknown)
    }

    pub fn price_of_artillery(&self, piece: &Key) -> Result<&FortPrice, Invalid> {
        let unknown = || Invalid::unknown("artillery", "artillery", piece, self.artillery.keys());
        self.artillery.get(piece).ok_or_else(unknown)
    }
}

impl Ruleset {
    /// The Toughness of an undamaged fort of a known kind.
    pub(crate) fn fort_toughness(&self, kind: &str) -> Fixed {
        self.fort.tuning().kinds[kind].toughness
    }

    /// Commanders, scouts and engines make no garrison.
    pub(crate) fn can_garrison(&self, unit: &Key) -> bool {
        self.field.unit(unit).is_some() && !self.is_commander(unit)
    }
}

/// Whatever has a price must have its stats in the table of the same name in `[fort]`.
fn check_prices<T>(
    rules: &Ruleset,
    table: &str,
    prices: &BTreeMap<Key, FortPrice>,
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
