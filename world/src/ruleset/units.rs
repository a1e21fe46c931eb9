//! The `[units]` table: each unit has one stat block for each engine that it fights in.

use holdfast_battle::castle::{self, Role};
use holdfast_battle::{field, fort};

use super::Ruleset;
use super::price::Price;
use crate::map::Marching;
use crate::prelude::*;

/// A kind of soldier.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = UnitRules)]
pub(crate) struct Unit {
    /// The loot that one of them carries.
    #[serde(default)]
    pub carry: u32,
    /// What killing one is worth.
    #[serde(default)]
    pub renown: Fixed,
    /// The price of one. Without it, no lord can raise the unit.
    pub recruit: Option<Price>,
    /// What one of them needs in a day.
    #[serde(default)]
    pub upkeep: Counts,
    /// How it fights at a castle.
    pub castle: Option<castle::Unit>,
    /// How it fights in the field.
    pub field: Option<field::Unit>,
    /// How it fights at a fort; as `forts.other_units` if absent.
    pub fort: Option<fort::Unit>,
    /// How it marches. Without it, the unit is immobile.
    #[serde(default)]
    pub march: Marching,
}

impl Unit {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        if let Some(price) = &self.recruit {
            price.check(rules).map_err(|fault| fault.under("recruit"))?;
        }
        rules.check_goods("upkeep", &self.upkeep)?;
        within("carry", self.carry, 0..=1_000_000)?;
        within("renown", self.renown, Fixed::ZERO..=Fixed::whole(1_000_000))?;
        within("march.map_move", self.march.map_move, 0..=1_000_000)?;
        within("march.chassis", self.march.chassis, 0..=1_000_000)
    }
}

impl Ruleset {
    /// Refuses the table at `key` if it names a unit that there is not, or too many of one.
    pub(crate) fn check_units(&self, key: &str, men: &Counts) -> Result<(), Invalid> {
        men.check(key, "unit", &self.units)
    }

    /// Also refuses more men, or more commanders, than may be raised in one place.
    pub(crate) fn check_muster(&self, key: &str, men: &Counts) -> Result<(), Invalid> {
        self.check_units(key, men)?;
        let leaders = men.map(|unit, count| if self.is_commander(unit) { count } else { 0 });
        if men.total() > MOST_MEN {
            Err(Invalid::new(key, format!("one place holds at most {MOST_MEN} men")))
        } else if leaders.total() > MOST_LEADERS {
            Err(Invalid::new(key, format!("one place holds at most {MOST_LEADERS} commanders")))
        } else {
            Ok(())
        }
    }

    pub(crate) fn is_commander(&self, unit: &Key) -> bool {
        self.castle.role(unit) == Some(Role::Commander)
    }

    /// The Renown for killing `men`. It is also a fair measure of their strength.
    pub(crate) fn worth(&self, men: &Counts) -> u64 {
        let each = |unit| self.units.get(unit).map_or(0, |unit: &Unit| unit.renown.millionths());
        let parts = men.iter().map(|(unit, count)| i128::from(each(unit)) * i128::from(count));
        let scale = i128::from(Fixed::SCALE);
        u64::try_from((parts.sum::<i128>() + scale / 2) / scale).unwrap_or(u64::MAX)
    }
}

/// The most men that may be raised at one post, and the most commanders among them.
const MOST_MEN: u64 = 1_000_000;

const MOST_LEADERS: u64 = 1_000;

#[cfg(test)]
mod tests {
    use super::*;

    fn men(amounts: &[(&str, u64)]) -> Counts {
        amounts.iter().map(|(unit, count)| (Key::new(unit), *count)).collect()
    }

    #[test]
    fn kills_are_summed_before_rounding() {
        let rules = Ruleset::default();
        // 20 x 1 + 5 x 1.5 + 8 = 35.5
        assert_eq!(rules.worth(&men(&[("bandit", 20), ("outlaw", 5), ("bandit_chief", 1)])), 36);
        assert_eq!(rules.worth(&men(&[("peasant", 2)])), 1);
    }
}
