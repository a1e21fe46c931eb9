//! How a match starts.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Hex, Move};
use crate::{Key, Side};

/// A match to be played. The default is the standard one: a generated map, the ruleset's armies
/// and the computer on both sides. The attacker moves first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[schema(as = SkirmishSetup)]
pub struct Setup {
    /// A drawn map, a row to a string. Without one, the seed makes it.
    pub map: Vec<String>,
    /// Turns for each side, in place of the ruleset's.
    pub turn_limit: Option<u16>,
    /// The side that moves first.
    pub attacker: Army,
    /// The side that moves second.
    pub defender: Army,
    /// Moves to make before the players take over.
    pub moves: Vec<Move>,
}

impl Setup {
    /// What `side` starts with.
    pub fn army(&self, side: Side) -> &Army {
        side.pick(&self.attacker, &self.defender)
    }
}

/// What one side starts with.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[schema(as = SkirmishArmy)]
pub struct Army {
    /// Who chooses its moves.
    pub player: Player,
    /// Its purse, in place of the ruleset's.
    pub gold: Option<u16>,
    /// Its units, in place of the ruleset's.
    pub units: Option<Vec<Placed>>,
    /// Structures that already stand.
    pub structures: Vec<Standing>,
}

/// Who chooses a side's moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[schema(as = SkirmishPlayer)]
pub enum Player {
    /// Plays to win.
    #[default]
    Computer,
    /// Picks any legal move.
    Random,
}

/// A unit on the board at the start.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[schema(as = SkirmishPlaced)]
pub struct Placed {
    /// Its kind.
    pub unit: Key,
    /// Where it stands; by its castle if absent.
    #[serde(default)]
    pub at: Option<Hex>,
    /// Its hit points; full if absent.
    #[serde(default)]
    pub hp: Option<u32>,
    /// Its mana; the ruleset's starting amount if absent.
    #[serde(default)]
    pub mana: Option<u8>,
    /// The levels it has already gained.
    #[serde(default)]
    pub stars: u8,
}

/// A structure on the board at the start.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[schema(as = SkirmishStanding)]
pub struct Standing {
    /// Its kind.
    pub kind: Key,
    /// Where it stands.
    pub at: Hex,
}
