//! The hex skirmish: a turn-based game for two, with castles, gold and spells.
#![allow(dead_code)]

mod board;
mod hex;
mod moves;
mod outcome;
mod rules;
mod setup;
mod state;
mod tuning;

pub use board::{Board, Site, Terrain, Tile};
pub use hex::Hex;
pub use moves::{Arrival, Change, Harm, Illegal, Move, Source, Step};
pub use outcome::{Ending, Outcome, Tally};
pub use rules::Rules;
pub use setup::{Army, Placed, Player, Setup, Standing};
pub use state::{Affliction, Match, Piece, Structure, UnitId};
pub use tuning::{Tuning, Unit};

use crate::Invalid;

/// The default `[skirmish]` table, as TOML.
pub const DEFAULT_RULES: &str = include_str!("../../rules/skirmish.toml");

/// A whole match.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Replay {
    /// How it ended.
    pub outcome: Outcome,
}

impl Replay {
    /// The match, told for people.
    pub fn report(&self) -> String {
        format!("The {} wins.", self.outcome.winner)
    }
}

/// Plays a match to its end.
pub fn fight(rules: &Rules, setup: &Setup, seed: u64) -> Result<Outcome, Invalid> {
    replay(rules, setup, seed).map(|replay| replay.outcome)
}

/// Plays a match to its end, and keeps every move.
pub fn replay(_rules: &Rules, _setup: &Setup, _seed: u64) -> Result<Replay, Invalid> {
    Err(Invalid::new("engine", "the skirmish engine cannot play yet"))
}
