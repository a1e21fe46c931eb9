//! Wounds and deaths, traps and fire, and pieces falling.

use super::board::Cell;
use super::kind::Kind;
use super::measure::Exact;
use super::{Battle, Id};
use crate::castle::{Bonus, Cause, Event, Point};
use crate::{Fixed, Recorder, Side};

/// Burning ground.
#[derive(Clone, Copy)]
pub struct Fire {
    /// The trap or pot that lit it.
    piece: u32,
    at: Point,
    radius: Fixed,
    per_tick: Exact,
    ticks_left: u32,
}

impl<R: Recorder<(u32, Event)>> Battle<'_, R> {
    /// Hurts a living soldier. Armour has been allowed for.
    pub(super) fn wound(&mut self, id: Id, damage: Exact, cause: Cause) {
        let hp = &mut self.soldiers[id as usize].hp;
        match hp.less(damage) {
            Some(left) => *hp = left,
            None => self.kill(id, cause),
        }
    }

    /// Hurts everyone of `side` within `radius`, by what `attack` gives for him, less his armour.
    pub(super) fn wound_all(
        &mut self,
        side: Side,
        at: Point,
        radius: Fixed,
        cause: Cause,
        attack: impl Fn(&[Kind], &Kind) -> Exact,
    ) {
        let mut dead = Vec::new();
        let elevated = (side == Side::Defender).then_some(&self.elevated);
        for crowd in elevated.into_iter().chain([&self.armies[side.index()].on_ground]) {
            crowd.each_tile_within(at, radius, |cell, _| {
                for id in crowd.on(cell) {
                    let soldier = &mut self.soldiers[id as usize];
                    let victim = &self.kinds[usize::from(soldier.kind)];
                    match soldier.hp.less(victim.after_armour(attack(&self.kinds, victim))) {
                        Some(left) => soldier.hp = left,
                        None => dead.push(id),
                    }
                }
            });
        }
        self.kill_all(dead, cause);
    }

    fn kill_all(&mut self, mut dead: Vec<Id>, cause: Cause) {
        dead.sort_unstable();
        dead.into_iter().for_each(|id| self.kill(id, cause));
    }

    fn kill(&mut self, id: Id, cause: Cause) {
        self.soldiers[id as usize].hp = Exact(0);
        self.leave_tile(id);
        if let Some(n) = self.commander(id) {
            self.commanders.remove(n);
        }
        self.record(|| Event::Death { soldier: id, cause });
    }

    pub(super) fn spring_trap(&mut self, trap: usize, id: Id) {
        let (stats, piece) = (self.terrain.pieces[trap].stats, trap as u32);
        let damage = Exact::from(stats.damage);
        self.terrain.destroy(trap);
        self.record(|| Event::TrapSprung { piece, soldier: id });
        self.wound(id, self.kind(id).after_armour(damage), Cause::Piece(piece));
        if stats.burns {
            let (at, fire) = (self.soldier(id).cell.into(), &self.tuning.fire);
            self.kindle(
                trap,
                at,
                fire.trap_radius,
                damage.times(fire.trap_share),
                fire.trap_seconds,
            );
        }
    }

    /// Lights a fire that does `rate` a second, before `oil_damage`.
    pub(super) fn kindle(
        &mut self,
        piece: usize,
        at: Point,
        radius: Fixed,
        rate: Exact,
        seconds: Fixed,
    ) {
        let oil = self.setup.defender.bonuses.factor(Bonus::OilDamage);
        let per_tick = rate.times(oil).times(self.tuning.clock.tick_seconds);
        let ticks = self.tuning.ticks(seconds);
        self.fires.push(Fire { piece: piece as u32, at, radius, per_tick, ticks_left: ticks });
        self.record(|| Event::Fire { at, radius, ticks });
    }

    pub(super) fn burn(&mut self) {
        if self.fires.is_empty() {
            return;
        }
        let mut fires = std::mem::take(&mut self.fires);
        fires.retain_mut(|fire| {
            let cause = Cause::Fire(fire.piece);
            self.wound_all(Side::Attacker, fire.at, fire.radius, cause, |_, _| fire.per_tick);
            fire.ticks_left -= 1;
            fire.ticks_left > 0
        });
        self.fires = fires;
    }

    /// Hurts a standing piece.
    pub(super) fn damage_piece(&mut self, piece: usize, damage: Exact) {
        let structure = &mut self.terrain.pieces[piece];
        let Some(left) = structure.hp.less(damage) else { return self.fell(piece) };
        structure.hp = left;
        self.keep_field.note_damage(piece);
        self.record(|| Event::PieceDamaged { piece: piece as u32, hp: left.shown() });
    }

    fn fell(&mut self, piece: usize) {
        self.record(|| Event::PieceFell { piece: piece as u32 });
        let tiles = self.terrain.pieces[piece].laid.tiles().map(Cell::from);
        let garrison = tiles.flat_map(|cell| self.elevated.on(cell)).collect();
        self.kill_all(garrison, Cause::Fall(piece as u32));
        self.targets.retain(|target| target.piece != piece);
        self.ways_home.clear();
        self.open_up(piece);
    }

    /// Turns a fallen piece or a filled moat to open ground, which those waiting at it see at once.
    pub(super) fn open_up(&mut self, piece: usize) {
        self.terrain.destroy(piece);
        self.keep_field.note_opening(piece);
        self.armies[Side::Attacker.index()].idlers.wake_all(&mut self.turns);
    }
}
