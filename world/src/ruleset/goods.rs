//! The `[goods]` table.

use std::collections::BTreeMap;

use super::Ruleset;
use crate::prelude::*;

/// The good that is kept in a lord's treasury, and never in a village.
pub(crate) const GOLD: Key = Key::known("gold");

/// A good, as the ruleset has it.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = GoodRules)]
pub(crate) struct Good {
    /// What sort of thing it is, such as `food`.
    pub class: Key,
}

/// The `[goods]` table.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(transparent)]
pub(crate) struct Goods(BTreeMap<Key, Good>);

impl std::ops::Deref for Goods {
    type Target = BTreeMap<Key, Good>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Goods {
    pub fn check(&self, _: &Ruleset) -> Result<(), Invalid> {
        if !self.contains_key(&GOLD) {
            return Err(Invalid::new("gold", "every game has gold: it cannot be removed"));
        }
        within("(kinds)", self.len(), 1..=1000)
    }
}

impl Ruleset {
    /// Refuses the table at `key` if it names a good that there is not, or too much of one.
    pub(crate) fn check_goods(&self, key: &str, goods: &Counts) -> Result<(), Invalid> {
        goods.check(key, "good", &self.goods)
    }

    /// Refuses the `class` at `key` if no good is of it.
    pub(crate) fn check_class(&self, key: &str, class: &Key) -> Result<(), Invalid> {
        let classes = || self.goods.values().map(|good| &good.class);
        let unknown = || Invalid::unknown(key, "class of goods", class, classes());
        classes().find(|known| *known == class).map(drop).ok_or_else(unknown)
    }
}
