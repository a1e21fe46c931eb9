//! Shots, fire, traps, and the harm they do.

use super::*;

pub struct Shot {
    by: Thing,
    target: Thing,
    lands: u32,
    miss: Option<Point>,
}

#[derive(Clone, Copy)]
pub struct Fire {
    piece: u32,
    at: Point,
    radius: Fixed,
    per_tick: Exact,
    ticks_left: u32,
}

impl<R: Recorder<(u32, Event)>> Battle<'_, R> {
    pub fn shoot(&mut self, id: usize) -> Option<()> {
        let Soldier { side, unit, tile, on, .. } = self.soldiers[id];
        let height = if on.is_some() { self.tuning.combat.height_range } else { Fixed::ZERO };
        let target = self.nearest(side.other(), tile.into(), unit.range + height, true)?;
        let odds = &self.tuning.hit_chance;
        let chance = if self.soldiers[target].on.is_some() { odds.elevated } else { odds.ground };
        let (by, target) = (Thing::Soldier(id as u32), Thing::Soldier(target as u32));
        self.launch(by, target, unit.projectile.as_ref()?, chance);
        self.recover(id);
        Some(())
    }

    pub fn throw(&mut self, id: usize) -> Option<()> {
        let Soldier { unit, tile, .. } = self.soldiers[id];
        if unit.range == Fixed::ZERO {
            return None;
        }
        let score = |piece: &Structure| {
            let distance = distance_squared(tile, piece.centre());
            let shoots = piece.stats.attack.is_some();
            let weight = if shoots { self.tuning.combat.shooter_weight } else { Fixed::ONE };
            let breakable = piece.hp > 0 && piece.stats.kind != PieceKind::Keep;
            (breakable && distance <= squared(unit.range))
                .then(|| Exact::from(distance) * Exact::from(squared(weight)))
        };
        let pieces = self.ground.pieces.iter().zip(0..);
        let (_, piece) = pieces.filter_map(|(piece, n)| Some((score(piece)?, n))).min()?;
        let (by, chance) = (Thing::Soldier(id as u32), self.tuning.hit_chance.siege);
        self.launch(by, Thing::Piece(piece), unit.projectile.as_ref()?, chance);
        self.recover(id);
        Some(())
    }

    pub fn towers_fire(&mut self) {
        for n in 0..self.ground.pieces.len() {
            let piece = &self.ground.pieces[n];
            if let Some(attack) = &piece.stats.attack
                && !piece.destroyed
                && piece.next_shot <= self.tick
                && let Some(target) =
                    self.nearest(Side::Attacker, piece.centre(), attack.range, true)
            {
                let (by, target) = (Thing::Piece(n as u32), Thing::Soldier(target as u32));
                self.launch(by, target, &attack.projectile, self.tuning.hit_chance.tower);
                self.ground.pieces[n].next_shot = self.tick + self.ticks(attack.seconds);
            }
        }
    }

    fn place_of(&self, thing: Thing) -> Point {
        match thing {
            Thing::Soldier(id) => self.soldiers[id as usize].tile.into(),
            Thing::Piece(piece) => self.ground.pieces[piece as usize].centre(),
        }
    }

    fn launch(&mut self, by: Thing, target: Thing, projectile: &Key, chance: Fixed) {
        let aim = self.place_of(target);
        let speed = exact(self.tuning.projectiles[projectile]);
        let ticks = self.travel_ticks(distance_squared(self.place_of(by), aim), speed);
        let hits = self.dice.chance(chance);
        let miss = (!hits).then(|| Point(aim.0 + self.scatter(), aim.1 + self.scatter()));
        self.shots.push(Shot { by, target, lands: self.tick + ticks, miss });
        self.record(Event::Shot { by, target, ticks, miss });
    }

    fn scatter(&mut self) -> Fixed {
        let most = self.tuning.combat.scatter;
        Fixed::from_millionths(self.dice.between(0, 2 * most.millionths() as u64) as i64) - most
    }

    pub fn land_shots(&mut self) {
        let due: Vec<Shot> = self.shots.extract_if(.., |shot| shot.lands == self.tick).collect();
        for Shot { by, target, miss, .. } in due {
            let (at, hits) = (miss.unwrap_or(self.place_of(target)), miss.is_none());
            match (by, target) {
                (Thing::Soldier(id), Thing::Soldier(target)) if hits => {
                    self.land_arrow(id as usize, target as usize);
                }
                (Thing::Soldier(id), Thing::Piece(piece)) => {
                    self.land_stone(id as usize, hits.then_some(piece as usize), at);
                }
                (Thing::Piece(tower), Thing::Soldier(target)) => {
                    self.land_tower_shot(tower, hits.then_some(target as usize), at);
                }
                _ => {}
            }
        }
    }

    fn land_arrow(&mut self, id: usize, target: usize) {
        let mut damage = self.after_armour(self.attack_on_soldier(id, target), target);
        if self.soldiers[target].on.is_some() {
            damage = times(damage, self.tuning.combat.cover);
        }
        self.wound(target, damage, Cause::Soldier(id as u32));
    }

    fn land_stone(&mut self, id: usize, struck: Option<usize>, at: Point) {
        if let Some(piece) = struck {
            self.damage_piece(piece, self.attack_on_piece(id));
        }
        let splash = self.soldiers[id].unit.splash;
        if splash == Fixed::ZERO {
            return;
        }
        for victim in self.within(Side::Defender, at, splash) {
            let attack = times(self.attack_on_soldier(id, victim), self.tuning.combat.siege_splash);
            self.wound(victim, self.after_armour(attack, victim), Cause::Soldier(id as u32));
        }
    }

    fn land_tower_shot(&mut self, piece: u32, struck: Option<usize>, at: Point) {
        let Some(attack) = &self.ground.pieces[piece as usize].stats.attack else { return };
        let victims = if attack.splash > Fixed::ZERO {
            self.within(Side::Attacker, at, attack.splash)
        } else {
            Vec::from_iter(struck)
        };
        for victim in victims {
            let damage = self.after_armour(exact(attack.damage), victim);
            self.wound(victim, damage, Cause::Piece(piece));
        }
        if attack.burns {
            let fire = &self.tuning.fire;
            let rate = times(exact(attack.damage), fire.shot_share);
            self.kindle(piece, at, fire.shot_radius.max(attack.splash), rate, fire.shot_seconds);
        }
    }

    pub fn spring_trap(&mut self, id: usize) {
        let Soldier { side, tile, .. } = self.soldiers[id];
        let Some(piece) = self.ground.piece_on(tile) else { return };
        let trap = self.ground.pieces[piece].stats;
        if side == Side::Defender || trap.kind != PieceKind::Trap {
            return;
        }
        self.ground.pieces[piece].destroyed = true;
        let piece = piece as u32;
        self.record(Event::TrapSprung { piece, soldier: id as u32 });
        self.wound(id, self.after_armour(exact(trap.damage), id), Cause::Piece(piece));
        if trap.burns {
            let fire = &self.tuning.fire;
            let rate = times(exact(trap.damage), fire.trap_share);
            self.kindle(piece, tile.into(), fire.trap_radius, rate, fire.trap_seconds);
        }
    }

    fn kindle(&mut self, piece: u32, at: Point, radius: Fixed, rate: Exact, seconds: Fixed) {
        let rate = times(rate, self.boost(Side::Defender, Bonus::OilDamage));
        let (per_tick, ticks) = (times(rate, self.tuning.clock.tick_seconds), self.ticks(seconds));
        self.fires.push(Fire { piece, at, radius, per_tick, ticks_left: ticks });
        self.record(Event::Fire { at, radius, ticks });
    }

    pub fn burn(&mut self) {
        for n in 0..self.fires.len() {
            let Fire { piece, at, radius, per_tick, .. } = self.fires[n];
            for victim in self.within(Side::Attacker, at, radius) {
                self.wound(victim, self.after_armour(per_tick, victim), Cause::Fire(piece));
            }
            self.fires[n].ticks_left -= 1;
        }
        self.fires.retain(|fire| fire.ticks_left > 0);
    }

    fn within(&self, side: Side, at: Point, radius: Fixed) -> Vec<usize> {
        let inside = |soldier: &Soldier| {
            soldier.fights_for(side) && distance_squared(at, soldier.tile) <= squared(radius)
        };
        (0..self.soldiers.len()).filter(|&id| inside(&self.soldiers[id])).collect()
    }

    pub fn wound(&mut self, id: usize, damage: Exact, cause: Cause) {
        if self.soldiers[id].hp > 0 {
            self.soldiers[id].hp -= damage;
            if self.soldiers[id].hp <= 0 {
                self.record(Event::Death { soldier: id as u32, cause });
            }
        }
    }

    pub fn damage_piece(&mut self, n: usize, damage: Exact) {
        let piece = &mut self.ground.pieces[n];
        if piece.destroyed {
            return;
        }
        piece.hp -= damage;
        if piece.hp > 0 {
            let hp = shown(piece.hp);
            return self.record(Event::PieceDamaged { piece: n as u32, hp });
        }
        piece.destroyed = true;
        self.ground_changed = true;
        self.to_home.clear();
        self.record(Event::PieceFell { piece: n as u32 });
        for id in 0..self.soldiers.len() {
            if self.soldiers[id].on == Some(n) {
                self.wound(id, self.soldiers[id].hp, Cause::Fall(n as u32));
            }
        }
    }
}
