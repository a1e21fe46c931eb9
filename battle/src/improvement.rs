//! What research does for one unit, in whichever engine it fights.

use serde::Deserialize;
use utoipa::ToSchema;

use crate::Fixed;

/// Each is a share: 0.15 is +15%.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Improvement {
    /// Raises its attack at a castle, its A in the field, and its Strength at a fort.
    pub attack: Fixed,
    /// Raises its hit points at a castle, its D in the field, and its Toughness at a fort.
    pub defence: Fixed,
}

impl std::ops::Add for Improvement {
    type Output = Improvement;

    fn add(self, other: Improvement) -> Improvement {
        Improvement { attack: self.attack + other.attack, defence: self.defence + other.defence }
    }
}
