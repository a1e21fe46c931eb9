//! How a match ended.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Key, Side};

/// The result of a match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = SkirmishOutcome)]
pub struct Outcome {
    /// Who won. There are no draws.
    pub winner: Side,
    /// How they won.
    pub ending: Ending,
    /// The turn on which it ended, from 1.
    pub turns: u16,
    /// The moves made by both sides.
    pub moves: u32,
    /// How the side that moved first fared.
    pub attacker: Tally,
    /// How the other side fared.
    pub defender: Tally,
}

/// How a match was won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[schema(as = SkirmishEnding)]
pub enum Ending {
    /// The winner ended a turn in the other castle with no enemy beside it.
    CastleTaken,
    /// The loser has no units left.
    WipedOut,
    /// The turns ran out, and the winner was worth more.
    TimeUp,
    /// The loser gave up.
    Resigned,
}

/// One side's purse and record.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = SkirmishTally)]
pub struct Tally {
    /// Gold in hand.
    pub gold: u32,
    /// Income, bounties and plunder.
    pub earned: u32,
    /// Units on the board.
    pub units: u32,
    /// Deaths, counting each time that a revived unit dies.
    pub lost: u32,
    /// Those deaths by kind.
    pub lost_by_unit: BTreeMap<Key, u32>,
    /// Units bought.
    pub recruited: u32,
    /// Structures built.
    pub built: u32,
    /// Enemy structures burned.
    pub burned: u32,
}
