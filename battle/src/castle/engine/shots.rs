//! Arrows, stones and what towers fire: choosing a target, the flight and the landing.

use super::board::Cell;
use super::kind::Kind;
use super::measure::{Centre, Exact, Flight, range_squared, squared};
use super::terrain::Terrain;
use super::{Battle, Id};
use crate::castle::{Cause, Event, PieceAttack, PieceKind, Point, Thing, Tuning};
use crate::{Fixed, Recorder, Side};

/// A piece that shoots by itself.
pub struct Tower<'a> {
    piece: usize,
    attack: &'a PieceAttack,
    flight: Flight,
    next_shot: u32,
    /// The attackers' shifts when it last found none of them in range.
    looked_after: Option<u64>,
}

impl<'a> Tower<'a> {
    pub fn all(terrain: &Terrain<'a>, tuning: &Tuning) -> Vec<Tower<'a>> {
        let towers = terrain.pieces.iter().enumerate().filter_map(|(piece, structure)| {
            let attack = structure.stats.attack.as_ref()?;
            let flight = Flight::new(tuning.projectiles[&attack.projectile]);
            Some(Tower { piece, attack, flight, next_shot: 0, looked_after: None })
        });
        towers.collect()
    }
}

/// A standing piece that engines may throw at.
pub struct Target {
    pub piece: usize,
    centre: Centre,
    /// What its squared distance is multiplied by.
    weight: u64,
}

impl Target {
    pub fn all(terrain: &Terrain, tuning: &Tuning) -> Vec<Target> {
        let targets = terrain.pieces.iter().enumerate().filter_map(|(piece, structure)| {
            let (kind, shoots) = (structure.stats.kind, structure.stats.attack.is_some());
            let weight = squared(if shoots { tuning.combat.shooter_weight } else { Fixed::ONE });
            (kind.blocks() && kind != PieceKind::Keep).then_some(Target {
                piece,
                centre: structure.centre,
                weight,
            })
        });
        targets.collect()
    }
}

#[derive(Clone, Copy)]
enum Shot {
    /// One that will hit. A miss does nothing, and is not kept.
    Arrow {
        bowman: Id,
        target: Id,
    },
    Stone {
        engine: Id,
        piece: u32,
        miss: Option<Point>,
    },
    FromTower {
        tower: u32,
        target: Id,
        miss: Option<Point>,
    },
}

/// Shots in the air with their landing ticks, in firing order, filed by the tick's remainder.
#[derive(Default)]
pub struct Shots([Vec<(u32, Shot)>; 16]);

impl Shots {
    fn slot(&mut self, tick: u32) -> &mut Vec<(u32, Shot)> {
        &mut self.0[tick as usize % self.0.len()]
    }

    fn push(&mut self, lands: u32, shot: Shot) {
        self.slot(lands).push((lands, shot));
    }
}

impl<R: Recorder<(u32, Event)>> Battle<'_, R> {
    pub(super) fn shoot(&mut self, id: Id) -> Option<u32> {
        let (cell, &Kind { side, range_squared, recovery, .. }) =
            (self.soldier(id).cell, self.kind(id));
        let target = self.nearest_enemy(side, cell, range_squared)?;
        let odds = &self.tuning.hit_chance;
        let chance = if self.kind(target).elevated { odds.elevated } else { odds.ground };
        let aim = Centre::of(self.soldier(target).cell, 1);
        let ticks = self.flight_from(id, aim);
        if self.loose(Thing::Soldier(id), Thing::Soldier(target), aim, ticks, chance).is_none() {
            self.shots.push(self.tick + ticks, Shot::Arrow { bowman: id, target });
        }
        Some(recovery)
    }

    /// On the ground or on a piece.
    fn nearest_enemy(&mut self, side: Side, from: Cell, range_squared: u32) -> Option<Id> {
        let on_ground = self.crowd(side.other(), false).nearest(from, range_squared);
        let elevated = match side {
            Side::Attacker => self
                .elevated
                .nearest(from, on_ground.map_or(range_squared, |(distance, _)| distance)),
            Side::Defender => None,
        };
        on_ground.into_iter().chain(elevated).min().map(|(_, id)| id)
    }

    pub(super) fn throw(&mut self, id: Id) -> Option<u32> {
        let &Kind { unit, recovery, .. } = self.kind(id);
        if unit.range == Fixed::ZERO {
            return None;
        }
        let (from, range) =
            (Centre::of(self.soldier(id).cell, 1), range_squared(unit.range + unit.range));
        let scores = self.targets.iter().filter_map(|target| {
            let distance = from.distance_squared(target.centre);
            (distance <= range).then(|| (u64::from(distance) * target.weight, target))
        });
        let (_, &Target { piece, centre, .. }) = scores.min_by_key(|&(score, _)| score)?;
        let (piece, ticks, chance) =
            (piece as u32, self.flight_from(id, centre), self.tuning.hit_chance.siege);
        let miss = self.loose(Thing::Soldier(id), Thing::Piece(piece), centre, ticks, chance);
        self.shots.push(self.tick + ticks, Shot::Stone { engine: id, piece, miss });
        Some(recovery)
    }

    fn flight_from(&mut self, id: Id, aim: Centre) -> u32 {
        let soldier = &self.soldiers[id as usize];
        self.kinds[usize::from(soldier.kind)].flight.ticks(
            Centre::of(soldier.cell, 1),
            aim,
            self.tuning,
        )
    }

    pub(super) fn towers_fire(&mut self) {
        let shifts = Some(self.armies[Side::Attacker.index()].on_ground.shifts());
        for n in 0..self.towers.len() {
            let tower = &self.towers[n];
            if tower.next_shot <= self.tick
                && tower.looked_after != shifts
                && self.fire_tower(n).is_none()
            {
                self.towers[n].looked_after = shifts;
            }
        }
    }

    fn fire_tower(&mut self, n: usize) -> Option<()> {
        let tower = &mut self.towers[n];
        let from = Some(&self.terrain.pieces[tower.piece]).filter(|piece| !piece.destroyed)?.centre;
        let attackers = &self.armies[Side::Attacker.index()].on_ground;
        let target = attackers.nearest_to_point(from.into(), tower.attack.range)?;
        let aim = Centre::of(self.soldiers[target as usize].cell, 1);
        let (by, ticks) =
            (Thing::Piece(tower.piece as u32), tower.flight.ticks(from, aim, self.tuning));
        tower.next_shot = self.tick + self.tuning.ticks(tower.attack.seconds);
        let miss = self.loose(by, Thing::Soldier(target), aim, ticks, self.tuning.hit_chance.tower);
        self.shots.push(self.tick + ticks, Shot::FromTower { tower: n as u32, target, miss });
        Some(())
    }

    /// Rolls to hit, and says where a miss will land.
    fn loose(
        &mut self,
        by: Thing,
        target: Thing,
        aim: Centre,
        ticks: u32,
        chance: Fixed,
    ) -> Option<Point> {
        let miss = (!self.dice.chance(chance)).then(|| {
            let (Point(x, y), most) = (aim.into(), self.tuning.combat.scatter.millionths());
            let mut scatter =
                || Fixed::from_millionths(self.dice.below(2 * most as u64 + 1) as i64 - most);
            Point(x + scatter(), y + scatter())
        });
        self.record(|| Event::Shot { by, target, ticks, miss });
        miss
    }

    pub(super) fn land_shots(&mut self) {
        if self.shots.slot(self.tick).is_empty() {
            return;
        }
        let (tick, mut shots) = (self.tick, std::mem::take(self.shots.slot(self.tick)));
        shots.retain(|&(lands, shot)| {
            match shot {
                _ if lands > tick => return true,
                Shot::Arrow { bowman, target } => self.land_arrow(bowman, target),
                Shot::Stone { engine, piece, miss } => {
                    self.land_stone(engine, piece as usize, miss)
                }
                Shot::FromTower { tower, target, miss } => {
                    self.land_from_tower(tower, target, miss)
                }
            }
            false
        });
        *self.shots.slot(tick) = shots;
    }

    fn land_arrow(&mut self, bowman: Id, target: Id) {
        if self.soldier(target).is_alive() {
            let victim = self.kind(target);
            let damage = victim.after_armour(self.kind(bowman).attack_on(victim));
            let damage =
                if victim.elevated { damage.times(self.tuning.combat.cover) } else { damage };
            self.wound(target, damage, Cause::Soldier(bowman));
        }
    }

    fn land_stone(&mut self, engine: Id, piece: usize, miss: Option<Point>) {
        let &Kind { unit, attack_on_pieces, .. } = self.kind(engine);
        if miss.is_none() && !self.terrain.pieces[piece].destroyed {
            self.damage_piece(piece, attack_on_pieces);
        }
        if unit.splash > Fixed::ZERO {
            let at = miss.unwrap_or(self.terrain.pieces[piece].centre.into());
            let (kind, share) =
                (usize::from(self.soldier(engine).kind), self.tuning.combat.siege_splash);
            self.wound_all(
                Side::Defender,
                at,
                unit.splash,
                Cause::Soldier(engine),
                |kinds, victim| kinds[kind].attack_on(victim).times(share),
            );
        }
    }

    fn land_from_tower(&mut self, tower: u32, target: Id, miss: Option<Point>) {
        let Tower { piece, attack, .. } = self.towers[tower as usize];
        let at = miss.unwrap_or(self.soldier(target).cell.into());
        let (damage, cause) = (Exact::from(attack.damage), Cause::Piece(piece as u32));
        if attack.splash > Fixed::ZERO {
            self.wound_all(Side::Attacker, at, attack.splash, cause, |_, _| damage);
        } else if miss.is_none() && self.soldier(target).is_alive() {
            self.wound(target, self.kind(target).after_armour(damage), cause);
        }
        if attack.burns {
            let fire = &self.tuning.fire;
            let radius = attack.splash.max(fire.shot_radius);
            self.kindle(piece, at, radius, damage.times(fire.shot_share), fire.shot_seconds);
        }
    }
}
