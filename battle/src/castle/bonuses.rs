//! What research and cards add to one side.

use std::collections::BTreeMap;
use std::ops::{Add, AddAssign, Index, IndexMut};

use serde::de::{Deserializer, Error};
use serde::{Deserialize, Serialize, Serializer};

use super::limits::BONUS;
use crate::{Fixed, Invalid, Key, within};

/// One thing that can be improved. Each is a share: 0.15 is +15%, or 15 points of armour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Bonus {
    /// The hit points of the defender's pieces.
    WallStrength,
    /// How much the defender's moats cost and slow.
    MoatSlow,
    /// The damage of the defender's fires.
    OilDamage,
    /// The attack of peasants.
    PeasantAttack,
    /// The attack of all bowmen.
    ArcherAttack,
    /// The attack of swordsmen.
    SwordsmanAttack,
    /// The attack of cavalry.
    CavalryAttack,
    /// The attack of all siege engines, rams included.
    CatapultDamage,
    /// The attack of bowmen who stand on a piece.
    TowerArcherAttack,
    /// The attack of everyone.
    AllAttack,
    /// The armour of pikemen.
    PikemanDefence,
    /// The armour of everyone.
    AllArmour,
}

const NAMED: [(Bonus, &str); 12] = [
    (Bonus::WallStrength, "wall_strength"),
    (Bonus::MoatSlow, "moat_slow"),
    (Bonus::OilDamage, "oil_damage"),
    (Bonus::PeasantAttack, "peasant_attack"),
    (Bonus::ArcherAttack, "archer_attack"),
    (Bonus::SwordsmanAttack, "swordsman_attack"),
    (Bonus::CavalryAttack, "cavalry_attack"),
    (Bonus::CatapultDamage, "catapult_damage"),
    (Bonus::TowerArcherAttack, "tower_archer_attack"),
    (Bonus::AllAttack, "all_attack"),
    (Bonus::PikemanDefence, "pikeman_defence"),
    (Bonus::AllArmour, "all_armour"),
];

impl Bonus {
    /// Every bonus.
    pub fn all() -> impl Iterator<Item = Bonus> {
        NAMED.iter().map(|&(bonus, _)| bonus)
    }

    /// Its name in files, such as `wall_strength`.
    pub fn name(self) -> &'static str {
        NAMED[self as usize].1
    }

    /// The bonus of that name, in any letter case.
    pub fn named(name: &str) -> Result<Bonus, Invalid> {
        Bonus::all()
            .find(|bonus| bonus.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| Invalid::unknown(name, "bonus", name, Bonus::all().map(Bonus::name)))
    }
}

/// A value for each [`Bonus`], from -0.99 to 100. Only those that are not 0 are written or stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bonuses([Fixed; NAMED.len()]);

impl Bonuses {
    /// Sets the bonus called `name`.
    pub fn set(&mut self, name: &str, value: Fixed) -> Result<(), Invalid> {
        let bonus = Bonus::named(name)?;
        within(name, value, BONUS)?;
        self[bonus] = value;
        Ok(())
    }

    /// The bonuses that are not 0.
    pub fn iter(&self) -> impl Iterator<Item = (Bonus, Fixed)> {
        Bonus::all().zip(self.0).filter(|&(_, value)| value != Fixed::ZERO)
    }

    /// These bonuses, each brought inside the range that a battle accepts.
    #[must_use]
    pub fn clamped(self) -> Bonuses {
        Bonuses(self.0.map(|value| value.clamp(*BONUS.start(), *BONUS.end())))
    }

    /// One plus the bonus.
    pub(super) fn factor(&self, bonus: Bonus) -> Fixed {
        Fixed::ONE + self[bonus]
    }

    pub(super) fn check(&self) -> Result<(), Invalid> {
        self.iter().try_for_each(|(bonus, value)| within(bonus.name(), value, BONUS))
    }
}

impl Index<Bonus> for Bonuses {
    type Output = Fixed;
    fn index(&self, bonus: Bonus) -> &Fixed {
        &self.0[bonus as usize]
    }
}

impl IndexMut<Bonus> for Bonuses {
    fn index_mut(&mut self, bonus: Bonus) -> &mut Fixed {
        &mut self.0[bonus as usize]
    }
}

impl AddAssign for Bonuses {
    fn add_assign(&mut self, other: Bonuses) {
        other.iter().for_each(|(bonus, value)| self[bonus] += value);
    }
}

impl Add for Bonuses {
    type Output = Bonuses;
    fn add(mut self, other: Bonuses) -> Bonuses {
        self += other;
        self
    }
}

impl FromIterator<(Bonus, Fixed)> for Bonuses {
    fn from_iter<I: IntoIterator<Item = (Bonus, Fixed)>>(terms: I) -> Bonuses {
        let mut sum = Bonuses::default();
        terms.into_iter().for_each(|(bonus, value)| sum[bonus] += value);
        sum
    }
}

impl Serialize for Bonuses {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.iter().collect::<BTreeMap<_, _>>().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Bonuses {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Bonuses, D::Error> {
        if !deserializer.is_human_readable() {
            return Ok(BTreeMap::<Bonus, Fixed>::deserialize(deserializer)?.into_iter().collect());
        }
        let written = BTreeMap::<Key, Fixed>::deserialize(deserializer)?;
        let named = written.into_iter().map(|(name, value)| Ok((Bonus::named(&name)?, value)));
        named.collect::<Result<_, Invalid>>().map_err(|invalid| D::Error::custom(invalid.message))
    }
}
