//! What research and cards add to one side.

use std::collections::BTreeMap;
use std::ops::{AddAssign, Index, IndexMut};

use serde::de::{Deserializer, Error};
use serde::{Deserialize, Serialize, Serializer};

use super::Rules;
use super::limits::BONUS;
use crate::{Fixed, Improvement, Invalid, Key, within};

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

/// How a set-up names the two parts of a unit's [`Improvement`], before the unit's own name.
const ATTACK_OF: &str = "attack_of_";
const DEFENCE_OF: &str = "defence_of_";

/// A value for each [`Bonus`], and for single units, from -0.99 to 100. Only those that are not 0
/// are written or stored.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bonuses {
    shared: [Fixed; NAMED.len()],
    /// None of them is all 0.
    units: BTreeMap<Key, Improvement>,
}

impl Bonuses {
    /// Sets the bonus called `name`.
    pub fn set(&mut self, name: &str, value: Fixed) -> Result<(), Invalid> {
        let bonus = Bonus::named(name)?;
        within(name, value, BONUS)?;
        self[bonus] = value;
        Ok(())
    }

    /// Adds to what one unit has.
    pub fn improve(&mut self, unit: &Key, more: Improvement) {
        let sum = self.units.remove(unit).unwrap_or_default() + more;
        self.units.extend((sum != Improvement::default()).then(|| (unit.clone(), sum)));
    }

    /// The bonuses that are not 0, other than those of single units.
    pub fn iter(&self) -> impl Iterator<Item = (Bonus, Fixed)> + use<> {
        Bonus::all().zip(self.shared).filter(|&(_, value)| value != Fixed::ZERO)
    }

    /// Every bonus that is not 0, by its name in files.
    pub fn named(&self) -> impl Iterator<Item = (String, Fixed)> {
        self.terms().map(|(term, value)| (term.name(), value))
    }

    fn terms(&self) -> impl Iterator<Item = (Term, Fixed)> {
        let of_units = self.units.iter().flat_map(|(unit, it)| {
            [(Term::AttackOf(unit.clone()), it.attack), (Term::DefenceOf(unit.clone()), it.defence)]
        });
        let shared = self.iter().map(|(bonus, value)| (SHARED[bonus as usize].clone(), value));
        shared.chain(of_units.filter(|(_, value)| *value != Fixed::ZERO))
    }

    /// These bonuses, each brought inside the range that a battle accepts.
    #[must_use]
    pub fn clamped(&self) -> Bonuses {
        let clamp = |value: Fixed| value.clamp(*BONUS.start(), *BONUS.end());
        Bonuses::of(self.terms().map(|(term, value)| (term, clamp(value))))
    }

    fn of(terms: impl IntoIterator<Item = (Term, Fixed)>) -> Bonuses {
        let (mut sum, none) = (Bonuses::default(), Improvement::default());
        for (term, value) in terms {
            match term {
                Term::AttackOf(unit) => sum.improve(&unit, Improvement { attack: value, ..none }),
                Term::DefenceOf(unit) => sum.improve(&unit, Improvement { defence: value, ..none }),
                shared => sum.shared[shared.place()] += value,
            }
        }
        sum
    }

    /// One plus the bonus.
    pub(super) fn factor(&self, bonus: Bonus) -> Fixed {
        Fixed::ONE + self[bonus]
    }

    /// What one unit has, besides the bonuses that it shares.
    pub(super) fn of_unit(&self, unit: &Key) -> Improvement {
        self.units.get(unit).copied().unwrap_or_default()
    }

    /// Refuses a value out of range, and a unit that `rules` lack.
    pub fn check(&self, rules: &Rules) -> Result<(), Invalid> {
        self.terms().try_for_each(|(term, value)| match &term {
            Term::AttackOf(unit) | Term::DefenceOf(unit) if rules.unit(unit).is_none() => {
                Err(rules.unknown_unit(term.name(), unit))
            }
            _ if BONUS.contains(&value) => Ok(()),
            _ => within(term.name(), value, BONUS),
        })
    }
}

/// Defines [`Term`] from the variants of [`Bonus`], in their order.
macro_rules! terms {
    ($($shared:ident)*) => {
        /// What a bonus is stored under.
        #[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        enum Term {
            $($shared,)*
            AttackOf(Key),
            DefenceOf(Key),
        }

        const SHARED: [Term; NAMED.len()] = [$(Term::$shared),*];
    };
}

terms! {
    WallStrength MoatSlow OilDamage PeasantAttack ArcherAttack SwordsmanAttack CavalryAttack
    CatapultDamage TowerArcherAttack AllAttack PikemanDefence AllArmour
}

impl Term {
    /// The place in [`NAMED`] of one that is no single unit's.
    fn place(&self) -> usize {
        SHARED.iter().take_while(|shared| *shared != self).count()
    }

    fn name(&self) -> String {
        match self {
            Term::AttackOf(unit) => format!("{ATTACK_OF}{unit}"),
            Term::DefenceOf(unit) => format!("{DEFENCE_OF}{unit}"),
            shared => NAMED[shared.place()].1.to_owned(),
        }
    }

    fn named(name: &str) -> Result<Term, Invalid> {
        match (name.strip_prefix(ATTACK_OF), name.strip_prefix(DEFENCE_OF)) {
            (Some(unit), _) => Ok(Term::AttackOf(unit.into())),
            (_, Some(unit)) => Ok(Term::DefenceOf(unit.into())),
            _ => Bonus::named(name).map(|bonus| SHARED[bonus as usize].clone()),
        }
    }
}

impl Index<Bonus> for Bonuses {
    type Output = Fixed;
    fn index(&self, bonus: Bonus) -> &Fixed {
        &self.shared[bonus as usize]
    }
}

impl IndexMut<Bonus> for Bonuses {
    fn index_mut(&mut self, bonus: Bonus) -> &mut Fixed {
        &mut self.shared[bonus as usize]
    }
}

impl AddAssign<&Bonuses> for Bonuses {
    fn add_assign(&mut self, other: &Bonuses) {
        other.iter().for_each(|(bonus, value)| self[bonus] += value);
        other.units.iter().for_each(|(unit, more)| self.improve(unit, *more));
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
        if serializer.is_human_readable() {
            return serializer.collect_map(self.named());
        }
        self.terms().collect::<BTreeMap<_, _>>().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Bonuses {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Bonuses, D::Error> {
        if !deserializer.is_human_readable() {
            return BTreeMap::<Term, Fixed>::deserialize(deserializer).map(Bonuses::of);
        }
        let written = BTreeMap::<Key, Fixed>::deserialize(deserializer)?;
        let named = written.into_iter().map(|(name, value)| Ok((Term::named(&name)?, value)));
        let terms = named.collect::<Result<Vec<_>, Invalid>>();
        terms.map(Bonuses::of).map_err(|invalid| D::Error::custom(invalid.message))
    }
}
