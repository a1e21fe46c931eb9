//! The one form in which units, regiments, promotions and leaders change a company.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::limits::{percentage, percentages, points};
use super::tuning::PerClass;
use super::{Class, Terrain};
use crate::{Fixed, Invalid, within};

/// Changes to how a company fights.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = FieldBonus)]
pub(super) struct Bonus {
    /// Added to A when striking.
    pub attack: Fixed,
    /// Added to D when struck.
    pub defence: Fixed,
    /// Added to A, by the enemy's class.
    pub attack_against: PerClass<Fixed>,
    /// Added to D, by the enemy's class.
    pub defence_against: PerClass<Fixed>,
    /// Added to A, by terrain.
    pub attack_in: BTreeMap<Terrain, Fixed>,
    /// Added to D, by terrain.
    pub defence_in: BTreeMap<Terrain, Fixed>,
    /// This much again of a defender's terrain and fortification bonuses.
    pub cover: Fixed,
    pub morale: i32,
    pub armour: i32,
    pub initiative: i32,
    /// Added to damage in its first attack of a battle.
    pub first_damage: i32,
    /// Armour that its every attack ignores.
    pub pierce: i32,
    /// Armour that its attacks ignore in round one, in place of `first_pierce`.
    pub opening_pierce: i32,
    /// More morale that each of its attacks takes.
    pub shock: i32,
    /// Failed morale checks that count as passed.
    pub free_passes: i32,
    /// No terrain or river penalty.
    pub sure_footed: bool,
    /// No weather penalty.
    pub all_weather: bool,
}

impl Bonus {
    /// What this adds to A against `foe` on `terrain`.
    pub fn attack(&self, foe: Class, terrain: Terrain) -> Fixed {
        let ground = self.attack_in.get(&terrain).copied().unwrap_or_default();
        self.attack + *self.attack_against.of(foe) + ground
    }

    /// What this adds to D against `foe` on `terrain`.
    pub fn defence(&self, foe: Class, terrain: Terrain) -> Fixed {
        let ground = self.defence_in.get(&terrain).copied().unwrap_or_default();
        self.defence + *self.defence_against.of(foe) + ground
    }

    pub fn check(&self) -> Result<(), Invalid> {
        percentage("attack", self.attack)?;
        percentage("defence", self.defence)?;
        within("cover", self.cover, Fixed::ZERO..=Fixed::whole(100))?;
        percentages("attack_against", &self.attack_against)?;
        percentages("defence_against", &self.defence_against)?;
        for (key, table) in [("attack_in", &self.attack_in), ("defence_in", &self.defence_in)] {
            for (terrain, amount) in table {
                percentage(&format!("{key}.{terrain}"), *amount)?;
            }
        }
        [
            ("morale", self.morale),
            ("armour", self.armour),
            ("initiative", self.initiative),
            ("first_damage", self.first_damage),
            ("pierce", self.pierce),
            ("opening_pierce", self.opening_pierce),
            ("shock", self.shock),
            ("free_passes", self.free_passes),
        ]
        .into_iter()
        .try_for_each(|(key, value)| points(key, value))
    }
}

/// Checks the `all` and `only` bonuses of a regiment or a leader's trait.
pub(super) fn check_shared(all: &Bonus, only: &PerClass<Bonus>) -> Result<(), Invalid> {
    all.check().map_err(|fault| fault.under("all"))?;
    only.named().into_iter().try_for_each(|(class, bonus)| {
        bonus.check().map_err(|fault| fault.under(format_args!("only.{class}")))
    })
}
