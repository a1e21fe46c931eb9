//! Whole matches, played from a set-up.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::board::Walks;
use super::{Match, Move, Outcome, Player, Rules, Setup, Step};
use crate::{Dice, Invalid, Recorder, Silent};

/// A whole match: all that a viewer needs, without the rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = SkirmishReplay)]
pub struct Replay {
    /// The position before the first move.
    pub start: Match,
    /// Every move, with what came of it.
    pub steps: Vec<Step>,
    /// How it ended.
    pub outcome: Outcome,
}

/// Plays a match to its end.
pub fn fight(rules: &Rules, setup: &Setup, seed: u64) -> Result<Outcome, Invalid> {
    run(rules, setup, seed, Match::new(rules, setup, seed)?, &mut Silent)
}

/// Plays a match to its end, and keeps every move.
pub fn replay(rules: &Rules, setup: &Setup, seed: u64) -> Result<Replay, Invalid> {
    let (start, mut steps) = (Match::new(rules, setup, seed)?, Vec::new());
    let outcome = run(rules, setup, seed, start.clone(), &mut steps)?;
    Ok(Replay { start, steps, outcome })
}

impl Player {
    /// This player's move for the side whose turn it is.
    pub fn choose(self, game: &Match, rules: &Rules, seed: u64) -> Move {
        match self {
            Player::Computer => game.computer_move(rules),
            Player::Random => {
                let seed = Dice::derive_seed(seed, "random player", game.moves.into(), &[]);
                Dice::new(seed).pick(&game.legal_moves(rules)).cloned().unwrap_or(Move::EndTurn)
            }
        }
    }
}

/// It ends because turns are limited, and each move but the last of a turn uses something up.
fn run(
    rules: &Rules,
    setup: &Setup,
    seed: u64,
    mut game: Match,
    recorder: &mut impl Recorder<Step>,
) -> Result<Outcome, Invalid> {
    let (mut script, mut walks) = (setup.moves.iter().cloned(), Walks::default());
    loop {
        let play = match (script.next(), game.outcome()) {
            (Some(play), _) => play,
            (None, Some(outcome)) => return Ok(outcome),
            (None, None) => match setup.army(game.side).player {
                Player::Computer => game.computer_move_knowing(rules, &mut walks),
                other => other.choose(&game, rules, seed),
            },
        };
        let step =
            game.play_knowing(rules, seed, play, walks.of_walker.take()).map_err(|illegal| {
                Invalid::new(format!("moves.{}", game.moves), illegal.to_string())
            })?;
        recorder.record(|| step);
    }
}
