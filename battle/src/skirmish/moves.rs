//! What a player may do, and the settled changes that come of it.
//!
//! These types are stored. Add variants only at the end.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Affliction, Ending, Hex, Piece, Structure, UnitId};
use crate::{Key, Side};

/// One thing done by the side whose turn it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
#[schema(as = SkirmishMove)]
pub enum Move {
    /// Walks a unit by the cheapest path.
    Walk { unit: UnitId, to: Hex },
    /// Makes a unit's basic attack on the enemy at a hex.
    Attack { unit: UnitId, at: Hex },
    /// Uses an ability on a hex: the target's, the user's own for a taunt, or a free one beside
    /// the user to revive or summon.
    Use { unit: UnitId, ability: Key, at: Hex },
    /// Ends one unit's turn.
    Hold { unit: UnitId },
    /// Buys a unit, which musters at a barracks, or at the castle if `at` is absent.
    Recruit {
        kind: Key,
        #[serde(default)]
        at: Option<Hex>,
    },
    /// Buys a structure.
    Build { kind: Key, at: Hex },
    /// Hands the turn over.
    EndTurn,
    /// Gives the match up. It may be played out of turn, and is never listed as a legal move.
    Resign { side: Side },
}

/// Why a move cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Illegal(pub(super) String);

/// A move that has been made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = SkirmishStep)]
pub struct Step {
    /// Whose turn it was.
    pub side: Side,
    /// What they did.
    pub play: Move,
    /// What came of it, in order.
    pub changes: Vec<Change>,
}

/// One change to a match. Amounts are settled, so folding it needs no dice and no rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[schema(as = SkirmishChange)]
pub enum Change {
    /// A unit walked along `path`, which leaves out where it began.
    Walked { unit: UnitId, path: Vec<Hex> },
    /// A unit attacked, or used an ability that is next ready on turn `ready`.
    Acted {
        unit: UnitId,
        #[schema(required)]
        ability: Option<Key>,
        at: Hex,
        #[schema(required)]
        ready: Option<u16>,
    },
    /// A unit gave up the rest of its turn.
    Held { unit: UnitId },
    /// Cover saved a unit from an attack.
    Missed { unit: UnitId },
    /// A unit took damage and has `hp` left.
    Hurt { unit: UnitId, by: UnitId, harm: Harm, damage: u32, hp: u32 },
    /// A unit got `amount` back and has `hp`.
    Healed { unit: UnitId, amount: u32, hp: u32 },
    /// A unit's bleeding began, went on or stopped.
    Bleeding {
        unit: UnitId,
        #[schema(required)]
        now: Option<Affliction>,
    },
    /// A unit's poisoning began, went on or stopped.
    Poison {
        unit: UnitId,
        #[schema(required)]
        now: Option<Affliction>,
    },
    /// A unit must attack `by` on its next turn.
    Taunted { unit: UnitId, by: UnitId },
    /// A mage now has this much mana.
    Mana { unit: UnitId, mana: u8 },
    /// A unit died.
    Fell { unit: UnitId },
    /// A unit now has this much XP towards its next star.
    Learned { unit: UnitId, xp: u32 },
    /// A unit gained a star.
    Promoted { unit: UnitId, stars: u8, hp: u32, max_hp: u32, attack: u32 },
    /// A side was paid `amount` and has `gold`.
    Earned { side: Side, source: Source, amount: u32, gold: u32 },
    /// A side spent `amount` and has `gold`.
    Spent { side: Side, amount: u32, gold: u32 },
    /// A unit came onto the board.
    Joined { piece: Piece, how: Arrival },
    /// A structure was built.
    Built { structure: Structure },
    /// The structure at a hex was burned by the unit on it.
    Burned { at: Hex, by: UnitId },
    /// A side's turn began.
    TurnBegan { side: Side, turn: u16 },
    /// The match is over.
    Ended { winner: Side, ending: Ending },
}

/// What did damage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = SkirmishHarm)]
pub enum Harm {
    Hit,
    Critical,
    Splash,
    Bleeding,
    Poison,
}

/// Where gold came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = SkirmishSource)]
pub enum Source {
    Income,
    Bounty,
    Plunder,
}

/// How a unit came onto the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = SkirmishArrival)]
pub enum Arrival {
    Recruited,
    Summoned,
    Revived,
}
