//! The `[raid]` and `[siege]` tables.

use super::Ruleset;
use crate::base::MOST;

use crate::prelude::*;

/// What beating a village's garrison comes to.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Spoils {
    /// The share of each good that is wanted.
    pub loot: Fixed,
    /// The one class of goods that is wanted.
    pub only: Option<Key>,
    /// How many buildings are razed.
    pub destroy: u32,
    /// How many buildings are put out of work.
    pub damage: u32,
    /// The Renown that the village's lord loses.
    pub renown: Amount,
    /// The share of their Renown that they lose besides.
    pub renown_share: Fixed,
}

/// The `[raid]` table.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RaidRules {
    /// Of a lord's raid on a village.
    pub spoils: Spoils,
    #[schema(min_items = 2, max_items = 2)]
    pub every: [Span; 2],
    pub reach: u32,
    pub growth_renown: u64,
    pub greatest_growth: u64,
}

/// The `[siege]` table.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SiegeRules {
    pub wait: Span,
    pub wait_per_village: Span,
    pub blockade: Fixed,
    pub camp: Key,
    pub pillage: Spoils,
    pub raze: Spoils,
    pub capture: Spoils,
}

impl Spoils {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        within("loot", self.loot, Fixed::ZERO..=Fixed::ONE)?;
        within("renown_share", self.renown_share, Fixed::ZERO..=Fixed::ONE)?;
        within("destroy", self.destroy, 0..=1000).and(within("damage", self.damage, 0..=1000))?;
        self.only.as_ref().map_or(Ok(()), |only| rules.check_class("only", only))
    }
}

impl RaidRules {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        self.spoils.check(rules).map_err(|fault| fault.under("spoils"))?;
        within("every.0", self.every[0], Span::MINUTE..=Span::LONGEST)?;
        within("every.1", self.every[1], self.every[0]..=Span::LONGEST)?;
        within("reach", self.reach, 0..=10)?;
        within("growth_renown", self.growth_renown, 1..=MOST)?;
        within("greatest_growth", self.greatest_growth, 0..=20)
    }
}

impl SiegeRules {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        rules.check_layout_name("camp", &self.camp)?;
        within("wait_per_village", self.wait_per_village, Span::ZERO..=Span::DAY.times(365))?;
        within("blockade", self.blockade, Fixed::ZERO..=Fixed::whole(100))?;
        [("pillage", &self.pillage), ("raze", &self.raze), ("capture", &self.capture)]
            .into_iter()
            .try_for_each(|(goal, spoils)| spoils.check(rules).map_err(|fault| fault.under(goal)))
    }
}
