//! What a battle starts from.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::limits::{MAX_COUNT, short_enough};
use super::plan::{Plan, on_grid};
use super::{Bonuses, Edge, Rules, Tile};
use crate::{Invalid, Key, Side, within};

/// A castle and two armies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = CastleSetup)]
pub struct Setup {
    /// Tiles along each side of the grid, at most 64.
    pub size: u32,
    /// The pieces that stand, with exactly one keep among them.
    pub pieces: Vec<Placement>,
    /// The garrison.
    #[serde(default)]
    pub defender: Defender,
    /// The army at the gates.
    pub attacker: Attacker,
}

/// One piece, or a rectangle of like pieces.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = CastlePlacement)]
pub struct Placement {
    /// An entry of `[pieces]`.
    pub kind: Key,
    /// The north-west tile.
    pub at: Tile,
    /// With this, pieces are laid row by row, a piece's width apart, wherever their north-west
    /// tile lies between `at` and `to`.
    #[serde(default)]
    pub to: Option<Tile>,
    /// Stored hit points; full if absent.
    #[serde(default)]
    pub hp: Option<u32>,
}

impl Placement {
    /// One unharmed piece.
    pub fn new(kind: impl Into<Key>, at: Tile) -> Placement {
        Placement { kind: kind.into(), at, to: None, hp: None }
    }
}

/// A group of like soldiers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = CastleTroops)]
pub struct Troops {
    /// What they are.
    pub unit: Key,
    /// How many, at most 10^12.
    #[serde(default = "one")]
    pub count: u64,
    /// The tile they gather round. Without it, defenders muster by the keep and attackers take the
    /// default formation.
    #[serde(default)]
    pub at: Option<Tile>,
}

fn one() -> u64 {
    1
}

impl Troops {
    /// A group with no tile of its own.
    pub fn new(unit: impl Into<Key>, count: u64) -> Troops {
        Troops { unit: unit.into(), count, at: None }
    }

    /// The same group, gathered round `tile`.
    #[must_use]
    pub fn at(self, tile: Tile) -> Troops {
        Troops { at: Some(tile), ..self }
    }
}

/// The side that holds the castle.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = CastleDefender)]
pub struct Defender {
    /// Its research and cards.
    pub bonuses: Bonuses,
    /// Its soldiers.
    pub troops: Vec<Troops>,
}

/// The side that storms the castle.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = CastleAttacker)]
pub struct Attacker {
    /// Where the default formation lines up.
    pub from: Edge,
    /// Its research and cards.
    pub bonuses: Bonuses,
    /// Its soldiers.
    pub troops: Vec<Troops>,
}

impl Setup {
    /// Refuses what [`fight`](super::fight) would refuse, without fighting.
    pub fn check(&self, rules: &Rules) -> Result<(), Invalid> {
        self.plan(rules).map(drop)
    }

    pub(super) fn troops(&self, side: Side) -> &[Troops] {
        if side == Side::Attacker { &self.attacker.troops } else { &self.defender.troops }
    }

    pub(super) fn bonuses(&self, side: Side) -> &Bonuses {
        if side == Side::Attacker { &self.attacker.bonuses } else { &self.defender.bonuses }
    }

    /// Checks everything, and lays the castle out.
    pub(super) fn plan<'a>(&'a self, rules: &'a Rules) -> Result<Plan<'a>, Invalid> {
        let plan = Plan::new(rules, self.size, &self.pieces)?;
        for side in [Side::Defender, Side::Attacker] {
            let (bonuses, troops) = (self.bonuses(side), self.troops(side));
            bonuses.check(rules).map_err(|invalid| invalid.under("bonuses").under(side))?;
            check_troops(rules, self.size, troops).map_err(|invalid| invalid.under(side))?;
        }
        Ok(plan)
    }
}

pub(super) fn check_troops(rules: &Rules, size: u32, troops: &[Troops]) -> Result<(), Invalid> {
    short_enough("troops", troops)?;
    for (n, group) in troops.iter().enumerate() {
        if rules.unit(&group.unit).is_none() {
            return Err(rules.unknown_unit(format!("troops.{n}.unit"), &group.unit));
        }
        within(format_args!("troops.{n}.count"), group.count, 0..=MAX_COUNT)?;
        if let Some(at) = group.at {
            on_grid(format_args!("troops.{n}.at"), at, size)?;
        }
    }
    Ok(())
}
