//! How a battle ended.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Condition;
use crate::{Key, Side};

/// The result of a field battle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = FieldOutcome)]
pub struct Outcome {
    /// The side that holds the field.
    pub winner: Side,
    /// Why the fighting stopped.
    pub ending: Ending,
    /// Rounds fought, including the one in which the battle ended.
    pub rounds: u32,
    /// What became of the attacker.
    pub attacker: SideOutcome,
    /// What became of the defender.
    pub defender: SideOutcome,
}

impl Outcome {
    /// What became of one side.
    pub fn side(&self, side: Side) -> &SideOutcome {
        side.pick(&self.attacker, &self.defender)
    }
}

/// Why a battle stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = FieldEnding)]
pub enum Ending {
    /// A side had no unrouted company left on the field.
    Broken,
    /// The last round was fought.
    TimeUp,
    /// A side brought no company.
    Unopposed,
}

/// What became of one side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = FieldSideOutcome)]
pub struct SideOutcome {
    /// Its men killed or captured.
    pub lost: u32,
    /// Its men killed.
    pub killed: u32,
    /// Its men taken prisoner.
    pub captured: u32,
    /// Its leader's experience after the battle.
    #[schema(required)]
    pub leader_xp: Option<u32>,
    /// Its companies, in the set-up's order, with each `count` spelt out.
    pub companies: Vec<CompanyOutcome>,
}

/// What became of one company.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = FieldCompanyOutcome)]
pub struct CompanyOutcome {
    /// The unit that its men are.
    pub unit: Key,
    /// Men still with it.
    pub men: u32,
    /// Its men killed.
    pub killed: u32,
    /// Its men taken prisoner.
    pub captured: u32,
    /// Its morale at the end, bonuses included.
    pub morale: u32,
    /// How far that is below its morale when fresh.
    pub morale_lost: u32,
    /// Its state at the end.
    pub condition: Condition,
    /// Its experience after the battle.
    pub xp: u32,
}
