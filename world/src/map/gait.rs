//! How troops march, alone and together.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Terrain;

/// A unit's `march` block in the ruleset.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Marching {
    /// The movement cost it covers in one turn; 0 is immobile.
    pub map_move: u32,
    /// What one of them weighs when two armies meet head on.
    pub chassis: u32,
    /// It pays the lower surcharge in enemy land, and can sneak.
    #[serde(default)]
    pub stealth: bool,
    /// It pays flying costs, and gains nothing from roads or survival.
    #[serde(default)]
    pub flying: bool,
    /// Snow does not slow it.
    #[serde(default)]
    pub snow_move: bool,
    /// The terrains that it crosses at a discount.
    #[serde(default)]
    pub survival: Vec<Terrain>,
    /// It needs no commander, and blocks nobody.
    #[serde(default)]
    pub scout: bool,
}

/// What a body of troops has in common: the slowest pace, and only the traits that all share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gait {
    /// The map move of its slowest member; 0 is immobile.
    pub map_move: u32,
    /// Every member is stealthy.
    pub stealth: bool,
    /// Every member flies.
    pub flying: bool,
    /// Every member has snow move.
    pub snow_move: bool,
    /// One bit for each terrain.
    survival: u8,
}

impl Gait {
    /// The gait of these units together, commanders included. Nobody at all is immobile.
    pub fn of<'a>(members: impl IntoIterator<Item = &'a Marching>) -> Gait {
        members.into_iter().map(Gait::alone).reduce(Gait::beside).unwrap_or_default()
    }

    /// Whether every member has survival in `terrain`.
    pub fn survives(self, terrain: Terrain) -> bool {
        self.survival & bit(terrain) != 0
    }

    fn alone(unit: &Marching) -> Gait {
        Gait {
            map_move: unit.map_move,
            stealth: unit.stealth,
            flying: unit.flying,
            snow_move: unit.snow_move,
            survival: unit.survival.iter().fold(0, |bits, &terrain| bits | bit(terrain)),
        }
    }

    fn beside(self, other: Gait) -> Gait {
        Gait {
            map_move: self.map_move.min(other.map_move),
            stealth: self.stealth && other.stealth,
            flying: self.flying && other.flying,
            snow_move: self.snow_move && other.snow_move,
            survival: self.survival & other.survival,
        }
    }
}

fn bit(terrain: Terrain) -> u8 {
    1 << terrain as u8
}
