//! How a battle ended.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Fixed, Key, Side};

/// The result of a battle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = FortOutcome)]
pub struct Outcome {
    /// The attacker wins only by being the one side left standing.
    pub winner: Side,
    /// Why it ended.
    pub ending: Ending,
    /// Rounds fought, including the one in which it ended.
    pub rounds: u32,
    /// What became of the attackers.
    pub attacker: SideOutcome,
    /// What became of the defenders. The garrison is their last unit.
    pub defender: SideOutcome,
    /// What became of the fort, if there was one.
    #[schema(required)]
    pub fort: Option<FortOutcome>,
}

impl Outcome {
    /// What became of `side`.
    pub fn side(&self, side: Side) -> &SideOutcome {
        side.pick(&self.attacker, &self.defender)
    }
}

/// Why a battle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[schema(as = FortEnding)]
pub enum Ending {
    /// The garrison gave up, and no other defender stands.
    Surrendered,
    /// The loser has no unit left standing, and some got away.
    Routed,
    /// Every unit of the loser was destroyed.
    WipedOut,
    /// Both sides still stood after the last round.
    TimeUp,
    /// Nobody held the fort.
    Undefended,
}

/// One side's losses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = FortSideOutcome)]
pub struct SideOutcome {
    /// Its men killed or captured.
    pub lost: u64,
    /// Its men killed.
    pub killed: u64,
    /// Its men who surrendered.
    pub captured: u64,
    /// Its units, in the set-up's order.
    pub units: Vec<UnitOutcome>,
}

/// One unit after the battle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = FortUnitOutcome)]
pub struct UnitOutcome {
    /// Its kind, if it has one.
    #[schema(required)]
    pub unit: Option<Key>,
    /// Its men still alive and free.
    pub men: u32,
    /// Its men killed.
    pub killed: u32,
    /// Its men who surrendered.
    pub captured: u32,
    /// Its own Toughness left.
    pub toughness: Fixed,
    /// Its Morale left.
    pub morale: u32,
    /// Whether it still stands.
    pub condition: Condition,
}

/// Whether a unit is still in the battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = FortCondition)]
pub enum Condition {
    /// It fights on.
    Standing,
    /// It fled with the men it had left.
    Routed,
    /// It gave up its fort and was captured.
    Surrendered,
    /// Its Toughness is gone, and its men with it.
    Destroyed,
}

/// The fort after the battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = FortWorksOutcome)]
pub struct FortOutcome {
    /// Its Toughness left.
    pub toughness: Fixed,
    /// Whether that is 0.
    pub destroyed: bool,
}
