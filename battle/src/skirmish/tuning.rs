//! The `[skirmish]` table of a ruleset. `rules/skirmish.toml` explains each value.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Terrain;
use crate::{Fixed, Key};

/// The `[skirmish]` table of a ruleset, units included.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[schema(as = SkirmishTuning)]
pub struct Tuning {
    pub turn_limit: u16,
    pub army: Vec<Key>,
    pub most_units: u8,
    pub recruits_per_turn: u8,
    pub structures_per_turn: u8,
    pub build_radius: u8,
    pub outpost_radius: u8,
    pub climb_cost: u8,
    pub steepest_step: u8,
    pub gold: Gold,
    pub combat: Combat,
    pub mana: Mana,
    pub experience: Experience,
    pub terrain: Grounds,
    pub map: MapPlan,
    pub structures: BTreeMap<Key, StructureKind>,
    pub units: BTreeMap<Key, Unit>,
    pub abilities: BTreeMap<Key, Ability>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = SkirmishGold)]
pub struct Gold {
    pub first: u16,
    pub second: u16,
    pub castle: u8,
    pub village: u8,
    pub mine: u8,
    pub bounty: Fixed,
    pub bounty_per_star: u8,
    pub plunder: Fixed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = SkirmishCombat)]
pub struct Combat {
    pub least_damage: u8,
    pub castle_defense: u8,
    pub high_ground: u8,
    pub downhill_range: u8,
    pub crowded_archer: Fixed,
    pub critical_height: u8,
    pub critical_chance: Fixed,
    pub critical_chance_per_star: Fixed,
    pub critical_damage: Fixed,
    pub critical_damage_per_star: Fixed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = SkirmishMana)]
pub struct Mana {
    pub start: u8,
    pub per_turn: u8,
    pub most: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = SkirmishExperience)]
pub struct Experience {
    pub kill: u16,
    pub assist: u16,
    pub levels: Vec<u16>,
    pub hp: u16,
    pub attack: u16,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = SkirmishGrounds)]
pub struct Grounds {
    pub grass: Ground,
    pub sand: Ground,
    pub forest: Ground,
    pub mountain: Ground,
    pub water: Ground,
    pub peak: Ground,
}

impl Grounds {
    pub fn of(&self, terrain: Terrain) -> &Ground {
        match terrain {
            Terrain::Grass => &self.grass,
            Terrain::Sand => &self.sand,
            Terrain::Forest => &self.forest,
            Terrain::Mountain => &self.mountain,
            Terrain::Water => &self.water,
            Terrain::Peak => &self.peak,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = SkirmishGround)]
pub struct Ground {
    pub cost: Option<u8>,
    pub defense: u8,
    pub miss: Fixed,
    pub blocks_sight: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = SkirmishMapPlan)]
pub struct MapPlan {
    pub width: u8,
    pub height: u8,
    pub hills: u8,
    pub highest: u8,
    pub peaks: u8,
    pub lakes: u8,
    pub lake_size: u8,
    pub woods: u8,
    pub wood_size: u8,
    pub villages: u8,
    pub mines: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = SkirmishStructureKind)]
pub struct StructureKind {
    pub cost: u16,
    #[serde(default)]
    pub muster: bool,
}

/// One entry of `[skirmish.units]`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[schema(as = SkirmishUnit)]
pub struct Unit {
    pub cost: u16,
    pub hp: u16,
    pub attack: u16,
    pub defense: u16,
    pub movement: u8,
    #[serde(default = "melee")]
    pub range: u8,
    /// Whether it lands critical hits, and is hampered by neighbours.
    #[serde(default)]
    pub archer: bool,
    /// Whether it has mana.
    #[serde(default)]
    pub mage: bool,
    /// `castle` or a structure. Without it, the unit can only be summoned.
    #[serde(default)]
    pub trained_at: Option<Key>,
    #[serde(default)]
    pub abilities: Vec<Key>,
}

fn melee() -> u8 {
    1
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = SkirmishAbility)]
pub struct Ability {
    pub effect: Effect,
    /// Its cost. With any, it is a spell, and never misses.
    #[serde(default)]
    pub mana: u8,
    /// In its owner's turns.
    #[serde(default)]
    pub recharge: u8,
    /// Whether it can be used only once in a battle.
    #[serde(default)]
    pub once: bool,
    /// Of a strike: a multiple of the usual damage.
    #[serde(default = "unchanged")]
    pub damage: Fixed,
    /// Of a strike: a multiple of the usual range.
    #[serde(default = "unchanged")]
    pub reach: Fixed,
    /// Of a strike: the multiple of their damage that enemies beside the target take.
    #[serde(default)]
    pub splash: Fixed,
    #[serde(default)]
    pub bleeding: Option<Lingering>,
    #[serde(default)]
    pub poison: Option<Lingering>,
    /// What healing gives back.
    #[serde(default)]
    pub hp: u16,
    /// The share of its hit points with which a unit is revived.
    #[serde(default = "unchanged")]
    pub share: Fixed,
    /// What is summoned.
    #[serde(default)]
    pub unit: Option<Key>,
}

fn unchanged() -> Fixed {
    Fixed::ONE
}

impl Ability {
    /// The attack that every unit has.
    pub(super) const BASIC: &Ability = &Ability {
        effect: Effect::Strike,
        mana: 0,
        recharge: 0,
        once: false,
        damage: Fixed::ONE,
        reach: Fixed::ONE,
        splash: Fixed::ZERO,
        bleeding: None,
        poison: None,
        hp: 0,
        share: Fixed::ONE,
        unit: None,
    };

    pub fn is_spell(&self) -> bool {
        self.mana > 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = SkirmishEffect)]
pub enum Effect {
    Strike,
    Taunt,
    Heal,
    Revive,
    Summon,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = SkirmishLingering)]
pub struct Lingering {
    pub chance: Fixed,
    pub damage: u16,
    pub turns: u8,
}
