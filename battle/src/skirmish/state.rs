//! A match under way.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Board, Ending, Hex, Outcome, Tally};
use crate::{Key, Side};

/// A unit's number in its match, from 1. It is never reused, and survives being revived.
pub type UnitId = u32;

/// Everything about a match at one moment. Nothing in it is hidden from either player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = SkirmishMatch)]
pub struct Match {
    /// The ground.
    pub board: Board,
    /// The living units of both sides.
    pub units: Vec<Piece>,
    /// The dead that could be revived, earliest first.
    pub fallen: Vec<Piece>,
    /// The structures of both sides.
    pub structures: Vec<Structure>,
    /// The attacker's tally, then the defender's.
    #[schema(min_items = 2, max_items = 2)]
    pub tallies: [Tally; 2],
    /// Whose turn it is.
    pub side: Side,
    /// Which of that side's turns it is, from 1.
    pub turn: u16,
    /// The last turn.
    pub turn_limit: u16,
    /// Units bought this turn.
    pub recruited: u8,
    /// Structures built this turn.
    pub built: u8,
    /// Moves made so far.
    pub moves: u32,
    /// The highest unit number so far.
    pub last_unit: UnitId,
    /// The winner and how they won, once it is over.
    #[schema(required)]
    pub result: Option<(Side, Ending)>,
}

/// A unit on the board. It carries its own numbers, so it can be shown without the rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = SkirmishPiece)]
pub struct Piece {
    pub id: UnitId,
    pub side: Side,
    pub kind: Key,
    pub at: Hex,
    pub hp: u32,
    pub max_hp: u32,
    pub attack: u32,
    pub defense: u32,
    pub movement: u8,
    pub range: u8,
    pub cost: u32,
    pub archer: bool,
    /// Only mages have any.
    #[schema(required)]
    pub mana: Option<u8>,
    /// Each ability, with the turn on which it is next ready; [`Piece::SPENT`] for never.
    pub abilities: BTreeMap<Key, u16>,
    /// XP towards the next star.
    pub xp: u32,
    pub stars: u8,
    /// Whether it has walked this turn.
    pub moved: bool,
    /// Whether its turn is over.
    pub acted: bool,
    /// Summoned units leave no body to revive.
    pub summoned: bool,
    #[schema(required)]
    pub taunted_by: Option<UnitId>,
    #[schema(required)]
    pub bleeding: Option<Affliction>,
    #[schema(required)]
    pub poison: Option<Affliction>,
    /// Everyone who has damaged it.
    pub hurt_by: Vec<UnitId>,
}

impl Piece {
    /// The turn on which an ability that works once a battle is ready again.
    pub const SPENT: u16 = u16::MAX;
}

/// Damage that comes at the start of each of its victim's turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = SkirmishAffliction)]
pub struct Affliction {
    /// Who caused it, and gets the kill.
    pub by: UnitId,
    /// The damage each turn.
    pub damage: u32,
    /// How many turns are left.
    pub turns: u8,
}

/// Something that a side has built.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = SkirmishStructure)]
pub struct Structure {
    pub side: Side,
    pub kind: Key,
    pub at: Hex,
    pub cost: u32,
    /// Whether recruits may appear here.
    pub muster: bool,
}

impl Match {
    /// The living unit with this number.
    pub fn unit(&self, id: UnitId) -> Option<&Piece> {
        self.units.iter().find(|piece| piece.id == id)
    }

    /// The unit that stands on `hex`.
    pub fn unit_at(&self, hex: Hex) -> Option<&Piece> {
        self.units.iter().find(|piece| piece.at == hex)
    }

    /// The structure that stands on `hex`.
    pub fn structure_at(&self, hex: Hex) -> Option<&Structure> {
        self.structures.iter().find(|structure| structure.at == hex)
    }

    /// The living units of `side`.
    pub fn army(&self, side: Side) -> impl Iterator<Item = &Piece> {
        self.units.iter().filter(move |piece| piece.side == side)
    }

    /// The purse of `side`.
    pub fn gold(&self, side: Side) -> u32 {
        self.tallies[side.index()].gold
    }

    /// How the match ended, once it has.
    pub fn outcome(&self) -> Option<Outcome> {
        let (winner, ending) = self.result?;
        let [attacker, defender] = self.tallies.clone();
        Some(Outcome { winner, ending, turns: self.turn, moves: self.moves, attacker, defender })
    }

    pub(super) fn enemies_beside(&self, side: Side, hex: Hex) -> impl Iterator<Item = &Piece> {
        self.army(side.other()).filter(move |enemy| enemy.at.distance(hex) == 1)
    }

    pub(super) fn enemy_at(&self, side: Side, hex: Hex) -> Option<&Piece> {
        self.unit_at(hex).filter(|piece| piece.side != side)
    }
}
