//! What a soldier does with his turn.
//!
//! Each rule returns the ticks until his next turn, or `None` if it does not apply to him now.

use super::direction::{Direction, Directions};
use super::kind::Kind;
use super::{Battle, Id, Soldier};
use crate::castle::{Cause, Event, PieceKind, Role};
use crate::{Fixed, Recorder, Side};

impl<R: Recorder<(u32, Event)>> Battle<'_, R> {
    pub(super) fn take_turn(&mut self, id: Id) {
        let soldier = self.soldier(id);
        if !soldier.is_alive() {
            return;
        }
        if soldier.next_turn > self.tick {
            return self.turns.book(id, soldier.next_turn);
        }
        if soldier.is_walking() {
            self.arrive(id);
            if !self.soldier(id).is_alive() {
                return;
            }
        }
        match self.act(id) {
            Some(ticks) => {
                self.soldiers[id as usize].next_turn = self.tick + ticks;
                self.turns.book(id, self.tick + ticks);
            }
            None => self.idle(id),
        }
    }

    fn arrive(&mut self, id: Id) {
        self.leave_tile(id);
        let soldier = &mut self.soldiers[id as usize];
        (soldier.cell, soldier.filling) = (soldier.heading, 0);
        self.enter_tile(id);
        if let Some((trap, PieceKind::Trap)) = self.terrain.piece_on(self.soldier(id).cell)
            && self.kind(id).side == Side::Attacker
        {
            self.spring_trap(trap, id);
        }
    }

    fn act(&mut self, id: Id) -> Option<u32> {
        let &Kind { side, role, .. } = self.kind(id);
        match (side, role) {
            (Side::Defender, Role::Siege) => None,
            (Side::Defender, Role::Ranged) => self.shoot(id).or_else(|| self.guard(id)),
            (Side::Defender, _) => self.swing(id).or_else(|| self.guard(id)),
            (Side::Attacker, Role::Siege) => self.throw(id).or_else(|| self.advance(id)),
            (Side::Attacker, Role::Ranged) => self.shoot(id).or_else(|| self.advance(id)),
            (Side::Attacker, _) => self.swing(id).or_else(|| self.storm(id)),
        }
    }

    /// An attacker who fights hand to hand, with nobody in reach.
    fn storm(&mut self, id: Id) -> Option<u32> {
        if self.is_held_back(id) {
            return None;
        }
        self.fill_moat(id).or_else(|| self.chase(id)).or_else(|| self.advance(id))
    }

    /// A defender with nobody in range.
    fn guard(&mut self, id: Id) -> Option<u32> {
        if self.kind(id).elevated {
            return None;
        }
        self.chase(id).or_else(|| self.go_home(id))
    }

    fn is_held_back(&self, id: Id) -> bool {
        self.kind(id).role == Role::Commander
            && self.front.holds_back(self.keep_field.value(self.soldier(id).cell))
    }

    /// Leaves him without turns until something happens that he might act on.
    fn idle(&mut self, id: Id) {
        let (cell, &Kind { side, role, elevated, range_squared, .. }) =
            (self.soldier(id).cell, self.kind(id));
        let chases = match (side, role) {
            (_, Role::Siege) | (Side::Attacker, Role::Ranged) => false,
            (Side::Attacker, _) => !self.is_held_back(id),
            (Side::Defender, _) => !elevated,
        };
        if let Some(n) = self.commander(id) {
            self.commanders[n].held_back = !chases;
        }
        self.armies[side.index()].idlers.add(id, cell, range_squared, chases);
    }

    fn swing(&mut self, id: Id) -> Option<u32> {
        let (cell, &Kind { side, range_squared, recovery, .. }) =
            (self.soldier(id).cell, self.kind(id));
        let (_, target) = self.crowd(side.other(), false).nearest(cell, range_squared)?;
        self.record(|| Event::Swing { soldier: id, target });
        let victim = self.kind(target);
        let damage = victim.after_armour(self.kind(id).attack_on(victim));
        self.wound(target, damage, Cause::Soldier(id));
        Some(recovery)
    }

    fn fill_moat(&mut self, id: Id) -> Option<u32> {
        if self.kind(id).role != Role::Peasant {
            return None;
        }
        let soldier = &mut self.soldiers[id as usize];
        let (moat, PieceKind::Moat | PieceKind::ShallowMoat) =
            self.terrain.piece_on(soldier.cell)?
        else {
            return None;
        };
        soldier.filling += 1;
        let (turns, piece) = (soldier.filling, moat as u32);
        if turns == 1 {
            self.record(|| Event::Filling { soldier: id, piece });
        }
        if turns == self.fill_ticks {
            self.record(|| Event::MoatFilled { piece, soldier: id });
            self.open_up(moat);
        }
        Some(1)
    }

    fn chase(&mut self, id: Id) -> Option<u32> {
        let (cell, steps, &Kind { side, aggro, .. }) =
            (self.soldier(id).cell, self.steps(id), self.kind(id));
        let direction = self.armies[side.index()].chase.downhill(cell, steps, aggro)?;
        Some(self.step(id, direction))
    }

    fn go_home(&mut self, id: Id) -> Option<u32> {
        let &Soldier { cell, home, .. } = self.soldier(id);
        if cell == home {
            return None;
        }
        let direction = self.ways_home.next_step(&self.terrain, cell, home, self.steps(id))?;
        Some(self.step(id, direction))
    }

    /// Follows the keep field, and deals with what blocks his way.
    fn advance(&mut self, id: Id) -> Option<u32> {
        let cell = self.soldier(id).cell;
        let direction = self.keep_field.next_step(&self.terrain, cell)?;
        match self.terrain.piece_on(cell.towards(direction)) {
            Some((_, PieceKind::Moat)) if self.kind(id).role != Role::Peasant => None,
            Some((piece, kind)) if kind.blocks() => {
                self.line_up(id, direction).or_else(|| self.batter(id, piece))
            }
            _ => Some(self.step(id, direction)),
        }
    }

    /// Steps square on to a piece that he meets corner to corner.
    fn line_up(&mut self, id: Id, blocked: Direction) -> Option<u32> {
        if !blocked.is_diagonal() {
            return None;
        }
        let beside = blocked.beside() & self.steps(id);
        let direction = self.keep_field.cheapest(self.soldier(id).cell, beside)?;
        Some(self.step(id, direction))
    }

    fn batter(&mut self, id: Id, piece: usize) -> Option<u32> {
        let &Kind { unit, attack_on_pieces, recovery, .. } = self.kind(id);
        let is_proof = self.terrain.pieces[piece].stats.engines_only && unit.role != Role::Siege;
        if is_proof || unit.range > Fixed::ZERO || unit.vs_structures == Fixed::ZERO {
            return None;
        }
        self.record(|| Event::WallHit { soldier: id, piece: piece as u32 });
        self.damage_piece(piece, attack_on_pieces);
        Some(recovery)
    }

    /// The steps that he could take now.
    fn steps(&self, id: Id) -> Directions {
        let (cell, kind) = (self.soldier(id).cell, self.kind(id));
        let ways = self.terrain.ways(kind.side);
        let enterable = if kind.role == Role::Peasant { &ways.clear } else { &ways.open };
        ways.clear.without_cutting_corners(cell) & enterable.around(cell)
    }

    fn step(&mut self, id: Id, direction: Direction) -> u32 {
        let to = self.soldier(id).cell.towards(direction);
        let ticks =
            self.kind(id).step_ticks(direction, self.terrain.piece_on(to).map(|(_, kind)| kind));
        self.soldiers[id as usize].heading = to;
        self.record(|| Event::Move { soldier: id, to: to.into(), ticks });
        ticks
    }
}
