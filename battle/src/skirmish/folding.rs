//! Folding settled changes into a match.
//!
//! A world's log holds these changes and is replayed through this file, so it is part of the stored
//! format, and holds no rule. A rule that wants something else settles another [`Change`].

use super::{Arrival, Change, Match, Piece, Step, UnitId};
use crate::Side;

impl Match {
    /// Folds in a move that [`Match::play`] settled on an equal match.
    pub fn apply(&mut self, step: &Step) {
        self.moves += 1;
        step.changes.iter().for_each(|change| self.fold(change));
    }

    pub(super) fn fold(&mut self, change: &Change) {
        match *change {
            Change::Walked { unit, ref path } => self.edit(unit, |piece| {
                piece.at = path.last().copied().unwrap_or(piece.at);
                piece.moved = true;
            }),
            Change::Acted { unit, ref ability, ready, .. } => self.edit(unit, |piece| {
                piece.acted = true;
                piece.abilities.extend(ability.clone().zip(ready));
            }),
            Change::Held { unit } => self.edit(unit, |piece| piece.acted = true),
            Change::Missed { .. } => {}
            Change::Hurt { unit, by, hp, .. } => self.edit(unit, |piece| {
                piece.hp = hp;
                if !piece.hurt_by.contains(&by) {
                    piece.hurt_by.push(by);
                }
            }),
            Change::Healed { unit, hp, .. } => self.edit(unit, |piece| piece.hp = hp),
            Change::Bleeding { unit, now } => self.edit(unit, |piece| piece.bleeding = now),
            Change::Poison { unit, now } => self.edit(unit, |piece| piece.poison = now),
            Change::Taunted { unit, by } => self.edit(unit, |piece| piece.taunted_by = Some(by)),
            Change::Mana { unit, mana } => self.edit(unit, |piece| piece.mana = Some(mana)),
            Change::Fell { unit } => self.bury(unit),
            Change::Learned { unit, xp } => self.edit(unit, |piece| piece.xp = xp),
            Change::Promoted { unit, stars, hp, max_hp, attack } => self.edit(unit, |piece| {
                (piece.stars, piece.hp, piece.max_hp, piece.attack) = (stars, hp, max_hp, attack);
            }),
            Change::Earned { side, amount, gold, .. } => {
                let tally = &mut self.tallies[side.index()];
                (tally.gold, tally.earned) = (gold, tally.earned.saturating_add(amount));
            }
            Change::Spent { side, gold, .. } => self.tallies[side.index()].gold = gold,
            Change::Joined { ref piece, how } => self.enlist(piece.clone(), Some(how)),
            Change::Built { ref structure } => {
                self.built += 1;
                self.tallies[structure.side.index()].built += 1;
                self.structures.push(structure.clone());
            }
            Change::Burned { at, .. } => {
                self.tallies[self.side.index()].burned += 1;
                self.structures.retain(|structure| structure.at != at);
            }
            Change::TurnBegan { side, turn } => self.hand_over(side, turn),
            Change::Ended { winner, ending } => self.result = Some((winner, ending)),
        }
    }

    /// Puts a unit on the board. One that was there from the start has no arrival.
    pub(super) fn enlist(&mut self, piece: Piece, how: Option<Arrival>) {
        let tally = &mut self.tallies[piece.side.index()];
        tally.units += 1;
        if how == Some(Arrival::Recruited) {
            tally.recruited += 1;
            self.recruited += 1;
        }
        self.fallen.retain(|body| body.id != piece.id);
        self.last_unit = self.last_unit.max(piece.id);
        self.units.push(piece);
    }

    fn edit(&mut self, unit: UnitId, edit: impl FnOnce(&mut Piece)) {
        if let Some(piece) = self.units.iter_mut().find(|piece| piece.id == unit) {
            edit(piece);
        }
    }

    fn bury(&mut self, unit: UnitId) {
        let Some(place) = self.units.iter().position(|piece| piece.id == unit) else { return };
        let body = self.units.remove(place);
        let tally = &mut self.tallies[body.side.index()];
        tally.units -= 1;
        tally.lost += 1;
        *tally.lost_by_unit.entry(body.kind.clone()).or_default() += 1;
        for piece in &mut self.units {
            piece.taunted_by.take_if(|taunter| *taunter == unit);
        }
        if !body.summoned {
            self.fallen.push(body);
        }
    }

    fn hand_over(&mut self, side: Side, turn: u16) {
        (self.side, self.turn, self.recruited, self.built) = (side, turn, 0, 0);
        for piece in &mut self.units {
            (piece.moved, piece.acted) = (false, false);
            if piece.side != side {
                piece.taunted_by = None;
            }
        }
    }
}
