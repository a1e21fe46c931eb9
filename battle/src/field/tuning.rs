//! The shape of the ruleset's `[field]` table. `rules/field.toml` explains each value.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::bonus::Bonus;
use super::leaders::{Leadership, Trait};
use super::{Class, Terrain, Weather};
use crate::{Fixed, Key};

/// A unit's `field` stat block.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[schema(as = FieldUnit)]
pub struct Unit {
    /// Its arm.
    pub class: Class,
    /// One of `field.weapons`.
    pub weapon: Key,
    /// One of `field.armours`.
    pub armour: Key,
    /// Whether it carries a shield.
    #[serde(default)]
    pub shield: bool,
    /// What sets it apart from others with the same arms.
    #[serde(default)]
    pub(super) bonus: Bonus,
}

/// The ruleset's `[field]` table.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = FieldTuning)]
pub struct Tuning {
    pub(super) rounds: u32,
    pub(super) damage_divisor: u32,
    pub(super) hp: u32,
    pub(super) shield: u32,
    pub(super) river: Fixed,
    pub(super) victory_ratio: Fixed,
    pub(super) hierarchy: Sizes,
    pub(super) initiative: PerClass<i32>,
    pub(super) weapons: BTreeMap<Key, Weapon>,
    pub(super) armours: BTreeMap<Key, u32>,
    pub(super) tokens: Tokens,
    pub(super) morale: Morale,
    pub(super) ready: Footing,
    pub(super) disrupted: Footing,
    pub(super) routed: Footing,
    pub(super) xp: Xp,
    pub(super) levels: BTreeMap<Key, CompanyLevel>,
    pub(super) fortification: Fortification,
    pub(super) terrain: BTreeMap<Terrain, Ground>,
    pub(super) weather: BTreeMap<Weather, PerClass<Fixed>>,
    pub(super) regiments: BTreeMap<Key, Regiment>,
    pub(super) promotions: BTreeMap<Key, Promotion>,
    pub(super) leaders: Leadership,
    pub(super) commanders: BTreeMap<Key, Trait>,
    pub(super) attributes: BTreeMap<Key, Trait>,
    pub(super) leader_promotions: BTreeMap<Key, Trait>,
    pub(super) titles: BTreeMap<Key, Trait>,
}

/// A value for each class; one left out is nought.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct PerClass<T: Default> {
    #[serde(default)]
    pub infantry: T,
    #[serde(default)]
    pub archer: T,
    #[serde(default)]
    pub cavalry: T,
}

impl<T: Default> PerClass<T> {
    pub fn of(&self, class: Class) -> &T {
        match class {
            Class::Infantry => &self.infantry,
            Class::Archer => &self.archer,
            Class::Cavalry => &self.cavalry,
        }
    }

    pub fn named(&self) -> [(Class, &T); 3] {
        [Class::Infantry, Class::Archer, Class::Cavalry].map(|class| (class, self.of(class)))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = FieldSizes)]
pub(super) struct Sizes {
    pub company: u32,
    pub regiment: u32,
    pub front: u32,
    pub brigade: u32,
    pub division: u32,
    pub army: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = FieldWeapon)]
pub(super) struct Weapon {
    pub damage: u32,
    pub attacks: u32,
    #[serde(default)]
    pub first_pierce: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = FieldTokens)]
pub(super) struct Tokens {
    pub attack: Fixed,
    pub armour: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = FieldMorale)]
pub(super) struct Morale {
    pub attacked: u32,
    pub charged: u32,
    pub heavy_losses: Fixed,
    pub slight_attack: Fixed,
}

/// What a condition does to a company.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = FieldFooting)]
pub(super) struct Footing {
    #[serde(default)]
    pub attack: Fixed,
    #[serde(default)]
    pub defence: Fixed,
    pub captured: Fixed,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = FieldXp)]
pub(super) struct Xp {
    pub won: u32,
    pub lost: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = FieldCompanyLevel)]
pub(super) struct CompanyLevel {
    pub xp: u32,
    pub morale: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = FieldFortification)]
pub(super) struct Fortification {
    pub levels: u32,
    pub defence: PerClass<Fixed>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = FieldGround)]
pub(super) struct Ground {
    pub attack: PerClass<Fixed>,
    pub defence: PerClass<Fixed>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = FieldRegiment)]
pub(super) struct Regiment {
    pub slots: Vec<Class>,
    #[serde(default)]
    pub all: Bonus,
    #[serde(default)]
    pub only: PerClass<Bonus>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = FieldPromotion)]
pub(super) struct Promotion {
    #[serde(default)]
    pub classes: Vec<Class>,
    pub bonus: Bonus,
}

impl Promotion {
    pub fn suits(&self, class: Class) -> bool {
        self.classes.is_empty() || self.classes.contains(&class)
    }
}
