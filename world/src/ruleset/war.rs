//! The `[war]`, `[supply]` and `[scouting]` tables.

use holdfast_battle::field;

use super::Ruleset;
use crate::map::{PerTerrain, Terrain};
use crate::prelude::*;

/// The `[scouting]` table.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ScoutRules {
    pub unit: Key,
    pub reports: u32,
    pub forfeits: bool,
    pub bot_trusts: Span,
}

/// The `[supply]` table.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SupplyRules {
    pub baseline: PerTerrain<u32>,
    pub counts_men: bool,
    pub own_land: Fixed,
    pub enemy_land: Fixed,
    pub winter: Fixed,
    pub cut_off: Fixed,
    pub longest_line: u32,
    pub hunger: Fixed,
    pub hunger_per_level: Fixed,
    #[schema(min_items = 2, max_items = 2)]
    pub losses: [u32; 2],
}

/// The `[war]` table.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct WarRules {
    pub battlefield: PerTerrain<field::Terrain>,
    pub morale_recovery: u32,
    pub forced_march_pace: u32,
    pub forced_march_morale: u32,
    pub hasty_morale: u32,
    pub occupation: Span,
    pub newly_conquered: Span,
    pub defiance: Span,
    pub title_cost: Amount,
    pub offer_lasts: Span,
    most_ransom: Amount,
}

impl ScoutRules {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        if !rules.units.get(&self.unit).is_some_and(|unit| unit.march.scout) {
            return Err(Invalid::new("unit", "name a unit whose march block has scout = true"));
        }
        within("reports", self.reports, 1..=1000)
    }
}

impl SupplyRules {
    pub fn check(&self, _: &Ruleset) -> Result<(), Invalid> {
        for terrain in Terrain::ALL {
            within(format_args!("baseline.{terrain}"), self.baseline[terrain], 0..=1_000_000)?;
        }
        within("own_land", self.own_land, Fixed::ONE..=Fixed::whole(100))?;
        let shares = [
            ("enemy_land", self.enemy_land),
            ("winter", self.winter),
            ("cut_off", self.cut_off),
            ("hunger", self.hunger),
            ("hunger_per_level", self.hunger_per_level),
        ];
        for (key, share) in shares {
            within(key, share, Fixed::ZERO..=Fixed::ONE)?;
        }
        within("longest_line", self.longest_line, 1..=100_000)?;
        within("losses.0", self.losses[0], 0..=self.losses[1])
    }
}

impl WarRules {
    pub fn check(&self, _: &Ruleset) -> Result<(), Invalid> {
        within("morale_recovery", self.morale_recovery, 0..=10_000)?;
        within("forced_march_pace", self.forced_march_pace, 1..=100)?;
        within("forced_march_morale", self.forced_march_morale, 0..=10_000)?;
        within("hasty_morale", self.hasty_morale, 0..=10_000)?;
        within("offer_lasts", self.offer_lasts, Span::SECOND..=Span::LONGEST)
    }
}

impl Ruleset {
    /// The most gold that a lord may set aside in an offer for these men of theirs.
    pub(crate) fn most_ransom(&self, men: &Counts) -> u64 {
        self.war.most_ransom.0.saturating_mul(self.worth(men).max(1))
    }

    /// The whole turns from `then` to `now`.
    pub(crate) fn turns_between(&self, then: WorldTime, now: WorldTime) -> u32 {
        u32::try_from(now.since(then).millis() / self.time.turn.millis()).unwrap_or(u32::MAX)
    }
}
