//! Settling one move: every roll and formula is here or below, and none is in [`Match::apply`].

use super::board::{Costs, UNREACHED};
use super::tuning::Ability;
use super::{
    Arrival, Change, Ending, Hex, Illegal, Match, Move, Rules, Source, Step, Structure, UnitId,
};
use crate::{Dice, Fixed, Key, Side};

impl Match {
    /// Makes a move for the side whose turn it is. An illegal one changes nothing.
    ///
    /// Its dice follow from `seed` and the number of moves before it, so a match that is stored
    /// between moves plays on exactly as one that is not.
    pub fn play(&mut self, rules: &Rules, seed: u64, play: Move) -> Result<Step, Illegal> {
        self.play_knowing(rules, seed, play, None)
    }

    /// The same, given the `costs` from which the computer chose it, if it is the computer's walk.
    pub(super) fn play_knowing(
        &mut self,
        rules: &Rules,
        seed: u64,
        play: Move,
        costs: Option<Costs>,
    ) -> Result<Step, Illegal> {
        if costs.is_none() {
            self.check(rules, &play)?;
        }
        let side = self.side;
        self.moves += 1;
        let mut referee = Referee { game: self, rules, seed, dice: None, changes: Vec::new() };
        match play {
            Move::Walk { unit, to } => referee.walk(unit, to, costs),
            Move::Attack { unit, at } => referee.act(unit, None, Ability::BASIC, at),
            Move::Use { unit, ref ability, at } => {
                referee.act(unit, Some(ability), &rules.abilities[ability], at);
            }
            Move::Hold { unit } => referee.note(Change::Held { unit }),
            Move::Recruit { ref kind, at } => referee.recruit(kind, at),
            Move::Build { ref kind, at } => referee.build(kind, at),
            Move::EndTurn => referee.end_turn(),
            Move::Resign { side } => {
                referee.note(Change::Ended { winner: side.other(), ending: Ending::Resigned })
            }
        }
        Ok(Step { side, play, changes: referee.changes })
    }
}

/// Carries out a move that has been checked. It changes the match only through [`Referee::note`].
pub(super) struct Referee<'a> {
    pub game: &'a mut Match,
    pub rules: &'a Rules,
    seed: u64,
    dice: Option<Dice>,
    changes: Vec<Change>,
}

impl Referee<'_> {
    pub fn note(&mut self, change: Change) {
        self.game.fold(&change);
        self.changes.push(change);
    }

    pub fn roll(&mut self, chance: Fixed) -> bool {
        let (seed, moves) = (self.seed, self.game.moves.into());
        let dice = || Dice::new(Dice::derive_seed(seed, "skirmish move", moves, &[]));
        chance > Fixed::ZERO && self.dice.get_or_insert_with(dice).chance(chance)
    }

    pub fn pay(&mut self, side: Side, source: Source, amount: u64) {
        let amount = u32::try_from(amount).unwrap_or(u32::MAX);
        if amount > 0 {
            let gold = self.game.gold(side).saturating_add(amount);
            self.note(Change::Earned { side, source, amount, gold });
        }
    }

    /// Ends the match if a side has no units left, and says whether it is over.
    pub fn is_decided(&mut self) -> bool {
        let beaten = Side::BOTH.into_iter().find(|side| self.game.army(*side).next().is_none());
        if let Some(loser) = beaten.filter(|_| self.game.result.is_none()) {
            self.note(Change::Ended { winner: loser.other(), ending: Ending::WipedOut });
        }
        self.game.result.is_some()
    }

    fn spend(&mut self, amount: u16) {
        let (side, amount) = (self.game.side, u32::from(amount));
        self.note(Change::Spent { side, amount, gold: self.game.gold(side) - amount });
    }

    fn walk(&mut self, unit: UnitId, to: Hex, costs: Option<Costs>) {
        let Some(piece) = self.game.unit(unit) else { return };
        let board = &self.game.board;
        let costs = costs.unwrap_or_else(|| self.game.walking_costs(self.rules, piece));
        let came_from = |hex: &Hex| {
            hex.neighbours().into_iter().find(|from| {
                let (before, step) =
                    (costs.at(board, *from), board.step_cost(self.rules, *from, *hex));
                before != UNREACHED
                    && step.is_some_and(|step| before + step == costs.at(board, *hex))
            })
        };
        let back = std::iter::successors(Some(to), came_from).take_while(|hex| *hex != piece.at);
        let mut path: Vec<Hex> = back.collect();
        path.reverse();
        self.note(Change::Walked { unit, path });
    }

    fn recruit(&mut self, kind: &Key, at: Option<Hex>) {
        let (side, unit) = (self.game.side, &self.rules.units[kind]);
        let muster = at.unwrap_or(self.game.board.castle(side));
        let Some(at) = self.game.muster_hex(self.rules, side, muster) else { return };
        let piece = self.game.fresh(self.rules, side, kind, unit, at);
        self.spend(unit.cost);
        self.note(Change::Joined { piece, how: Arrival::Recruited });
    }

    fn build(&mut self, kind: &Key, at: Hex) {
        let (side, plan) = (self.game.side, &self.rules.structures[kind]);
        let (kind, cost, muster) = (kind.clone(), plan.cost.into(), plan.muster);
        self.spend(plan.cost);
        self.note(Change::Built { structure: Structure { side, kind, at, cost, muster } });
    }
}
