//! The computer player.
//!
//! It looks at one unit at a time, scoring each hex that the unit can reach together with the best
//! thing it could do from there, and spends its gold last. It has no memory and no dice: its move
//! is a function of the position, so it can take over either side at any moment.

mod actions;
mod economy;
mod position;

use super::board::Walks;
use super::{Hex, Match, Move, Piece, Rules};
use crate::Side;
use position::Outlook;

/// A score. One point of damage to an ordinary enemy is worth about [`POINT`].
type Score = i64;
const POINT: Score = 100;
const VICTORY: Score = 1_000 * POINT;

impl Match {
    /// The move that the computer would make now. It is legal unless the match is over.
    pub fn computer_move(&self, rules: &Rules) -> Move {
        self.computer_move_knowing(rules, &mut Walks::default())
    }

    /// The same move, found sooner with the `walks` of this match's earlier moves.
    pub(super) fn computer_move_knowing(&self, rules: &Rules, walks: &mut Walks) -> Move {
        let ready = self.army(self.side).filter(|piece| !piece.acted);
        // A unit that has walked finishes its turn. Shooters soften targets before the rest close
        // in, and those at the front make way for those behind.
        let goal = self.board.castle(self.side.other());
        let next =
            ready.min_by_key(|piece| (!piece.moved, piece.range == 1, piece.at.distance(goal)));
        match next {
            _ if self.holds_enemy_castle(self.side) => Move::EndTurn,
            Some(piece) => self.command(rules, piece, walks),
            None => economy::purchase(self, rules).unwrap_or(Move::EndTurn),
        }
    }

    fn command(&self, rules: &Rules, piece: &Piece, walks: &mut Walks) -> Move {
        let unit = piece.id;
        let to = self.best_hex(rules, piece, walks);
        if to != piece.at {
            return Move::Walk { unit, to };
        }
        match actions::best(self, rules, piece) {
            Some((score, action)) if score > 0 || piece.taunted_by.is_some() => action,
            _ => Move::Hold { unit },
        }
    }

    fn best_hex(&self, rules: &Rules, piece: &Piece, walks: &mut Walks) -> Hex {
        let (hexes, costs) = self.destinations(rules, piece);
        if hexes.len() == 1 {
            return piece.at;
        }
        let outlook = Outlook::new(self, rules, piece, walks);
        let mut imagined = piece.clone();
        let score = |hex: &Hex| {
            imagined.at = *hex;
            let best = actions::best(self, rules, &imagined).filter(|(score, _)| *score > 0);
            let (action, slain) = best.map_or((0, None), |(score, action)| {
                (score, actions::sure_kill(self, rules, &imagined, &action))
            });
            (action + outlook.score(&imagined, slain), *hex == piece.at, self.as_seen(*hex))
        };
        let best = hexes.into_iter().max_by_key(score).unwrap_or(piece.at);
        walks.of_walker = costs.filter(|_| best != piece.at);
        best
    }

    /// `hex` from the mover's end of the board, so that both sides break ties alike.
    fn as_seen(&self, hex: Hex) -> Hex {
        if self.side == Side::Attacker { hex } else { self.board.opposite(hex) }
    }
}

/// What it is worth to kill a unit, beyond the damage.
fn prize(piece: &Piece) -> Score {
    (3 + Score::from(piece.cost) + 2 * Score::from(piece.stars)) * POINT
}
