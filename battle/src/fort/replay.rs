//! A battle, move by move and roll by roll.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Condition, Outcome, Stats};
use crate::{Fixed, Key, Side};

/// All that a viewer needs to show a battle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = FortReplay)]
pub struct Replay {
    /// The seed of its dice, unless it is kept from the viewer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// Every unit as it began, attackers first. Events name them by their place here.
    pub units: Vec<Combatant>,
    /// What happened, in order.
    pub events: Vec<Event>,
    /// How it ended.
    pub outcome: Outcome,
}

/// A unit as the battle began.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = FortCombatant)]
pub struct Combatant {
    /// Whose it is.
    pub side: Side,
    /// Its place in its side's list.
    pub number: u32,
    /// Its kind, if it has one.
    #[schema(required)]
    pub unit: Option<Key>,
    /// Its men.
    pub men: u32,
    /// Its own stats.
    pub stats: Stats,
    /// The formation that it stands in.
    #[schema(required)]
    pub formation: Option<Key>,
    /// For a garrison, the stats that it fights with while its fort stands.
    #[schema(required)]
    pub fort: Option<Stats>,
}

/// What was added to an attack roll.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = FortModifiers)]
pub struct Modifiers {
    /// For outranging the target, or being outranged.
    pub range: i32,
    /// For being pressed on when spent.
    pub fatigue: i32,
    /// For the striker's formation.
    pub formation: i32,
    /// For the target's formation.
    pub target_formation: i32,
}

impl Modifiers {
    /// Their sum.
    pub fn total(&self) -> i32 {
        self.range + self.fatigue + self.formation + self.target_formation
    }
}

/// One thing that happened. `unit` and `target` are places in [`Replay::units`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[schema(as = FortEvent)]
pub enum Event {
    /// `months` cut off have left the garrison with `morale`.
    Starved { unit: u32, months: u32, morale: u32 },
    /// A round begins, counted from 1.
    Round { number: u32 },
    /// The unit advanced, leaving its target with `range` against it.
    Advanced { unit: u32, target: u32, range: u32 },
    /// The unit rested, and needs `rounds_left` more to be fresh.
    Rested { unit: u32, rounds_left: u32 },
    /// The unit attacked, and hit if `roll` with `modifiers` was over `over`.
    Attacked { unit: u32, target: u32, roll: u32, modifiers: Modifiers, over: u32, hit: bool },
    /// A hit left the unit with this much.
    Hurt { unit: u32, damage: Fixed, toughness: Fixed, morale: u32, men: u32 },
    /// A hit left the garrison's fort with `toughness`, and the garrison with `morale`.
    FortHit { unit: u32, damage: Fixed, toughness: Fixed, morale: u32 },
    /// The unit tried to rout its target, and did if `roll` was over `over`.
    ForcedRout { unit: u32, target: u32, roll: u32, over: u32, routed: bool },
    /// Fighting on when spent left the unit with `morale`.
    Pressed { unit: u32, morale: u32 },
    /// The garrison's fort fell.
    FortDestroyed { unit: u32 },
    /// The unit left the battle.
    Left { unit: u32, condition: Condition },
}
