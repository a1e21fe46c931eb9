//! The hex skirmish: a turn-based game for two, with castles, gold and spells.
//!
//! A [`Match`] offers its [legal moves](Match::legal_moves) and [plays](Match::play) one, which
//! yields a [`Step`] of settled changes. [Applying](Match::apply) that step to a copy of the match
//! is bookkeeping, so a stored match can be rebuilt whatever has become of the rules.

mod action;
mod board;
mod computer;
mod damage;
mod folding;
mod generate;
mod hex;
mod legal;
mod moves;
mod outcome;
mod play;
mod replay;
mod report;
mod rules;
mod setup;
mod start;
mod state;
mod tuning;
mod turn;

pub use board::{Board, Site, Terrain, Tile};
pub use hex::Hex;
pub use moves::{Arrival, Change, Harm, Illegal, Move, Source, Step};
pub use outcome::{Ending, Outcome, Tally};
pub use replay::{Replay, fight, replay};
pub use rules::Rules;
pub use setup::{Army, Placed, Player, Setup, Standing};
pub use state::{Affliction, Match, Piece, Structure, UnitId};
pub use tuning::{Tuning, Unit};

/// The default `[skirmish]` table, as TOML.
pub const DEFAULT_RULES: &str = include_str!("../../rules/skirmish.toml");
