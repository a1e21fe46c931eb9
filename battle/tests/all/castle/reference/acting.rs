//! What each soldier does with his turn. A rule returns `None` to pass to the next.

use super::*;

impl<R: Recorder<(u32, Event)>> Battle<'_, R> {
    pub fn take_turn(&mut self, id: usize) {
        let soldier = &mut self.soldiers[id];
        if soldier.hp <= 0 || self.tick < soldier.next_turn {
            return;
        }
        if let Some(tile) = soldier.walking_to.take() {
            soldier.tile = tile;
            soldier.filling = 0;
            self.spring_trap(id);
        }
        if self.soldiers[id].hp > 0 {
            self.act(id);
        }
    }

    fn act(&mut self, id: usize) -> Option<()> {
        let Soldier { side, unit, .. } = self.soldiers[id];
        match (side, unit.role) {
            (Side::Defender, Role::Siege) => None,
            (Side::Defender, Role::Ranged) => self.shoot(id).or_else(|| self.guard(id)),
            (Side::Defender, _) => self.swing(id).or_else(|| self.guard(id)),
            (Side::Attacker, Role::Ranged) => self.shoot(id).or_else(|| self.advance(id)),
            (Side::Attacker, Role::Siege) => self.throw(id).or_else(|| self.advance(id)),
            (Side::Attacker, _) => self
                .swing(id)
                .or_else(|| self.fill_moat(id))
                .or_else(|| self.hold_back(id))
                .or_else(|| self.chase(id))
                .or_else(|| self.advance(id)),
        }
    }

    /// The nearest living soldier of `side` within `range`, and of those the first created.
    pub fn nearest(&self, side: Side, from: Point, range: Fixed, aloft: bool) -> Option<usize> {
        let soldiers = self.soldiers.iter().enumerate();
        soldiers
            .filter(|(_, soldier)| soldier.fights_for(side) && (aloft || soldier.on.is_none()))
            .map(|(id, soldier)| (distance_squared(from, soldier.tile), id))
            .filter(|&(distance, _)| distance <= squared(range))
            .min()
            .map(|(_, id)| id)
    }

    pub fn recover(&mut self, id: usize) {
        self.soldiers[id].next_turn = self.tick + self.ticks(self.soldiers[id].unit.seconds);
    }

    fn swing(&mut self, id: usize) -> Option<()> {
        let Soldier { side, tile, .. } = self.soldiers[id];
        let target = self.nearest(side.other(), tile.into(), self.tuning.combat.reach, false)?;
        self.record(Event::Swing { soldier: id as u32, target: target as u32 });
        let damage = self.after_armour(self.attack_on_soldier(id, target), target);
        self.wound(target, damage, Cause::Soldier(id as u32));
        self.recover(id);
        Some(())
    }

    fn fill_moat(&mut self, id: usize) -> Option<()> {
        let Soldier { unit, tile, .. } = self.soldiers[id];
        let piece = self.ground.piece_on(tile)?;
        let kind = self.ground.pieces[piece].stats.kind;
        if unit.role != Role::Peasant || !matches!(kind, PieceKind::Moat | PieceKind::ShallowMoat) {
            return None;
        }
        self.soldiers[id].filling += 1;
        if self.soldiers[id].filling == 1 {
            self.record(Event::Filling { soldier: id as u32, piece: piece as u32 });
        }
        if self.soldiers[id].filling == self.ticks(self.tuning.clock.fill_seconds) {
            self.ground.pieces[piece].destroyed = true;
            self.ground_changed = true;
            self.record(Event::MoatFilled { piece: piece as u32, soldier: id as u32 });
        }
        Some(())
    }

    fn hold_back(&self, id: usize) -> Option<()> {
        let Soldier { unit, tile, .. } = self.soldiers[id];
        let holds = unit.role == Role::Commander
            && self.front > self.walk_of(self.tuning.front.near)
            && self.to_keep[tile] <= self.front + self.walk_of(self.tuning.front.margin);
        holds.then_some(())
    }

    fn chase(&mut self, id: usize) -> Option<()> {
        let Soldier { side, unit, tile, .. } = self.soldiers[id];
        let aggro = match (side, unit.role) {
            (Side::Defender, _) => self.tuning.chase.defenders,
            (Side::Attacker, Role::Commander) => self.tuning.chase.commanders,
            (Side::Attacker, _) => self.tuning.chase.attackers,
        };
        let field = &self.to_enemy[side.index()];
        if field[tile] > aggro.into() {
            return None;
        }
        self.step(id, self.downhill(id, field)?)
    }

    fn guard(&mut self, id: usize) -> Option<()> {
        if self.soldiers[id].on.is_some() {
            return None;
        }
        self.chase(id).or_else(|| self.go_home(id))
    }

    fn go_home(&mut self, id: usize) -> Option<()> {
        let Soldier { home, tile, .. } = self.soldiers[id];
        if tile == home {
            return None;
        }
        if !self.to_home.contains_key(&home) {
            let field = self.steps_to([home].into_iter(), Side::Defender, fields::UNREACHED);
            self.to_home.insert(home, field);
        }
        self.step(id, self.downhill(id, &self.to_home[&home])?)
    }

    fn downhill(&self, id: usize, field: &Field) -> Option<Tile> {
        let Soldier { side, tile, .. } = self.soldiers[id];
        let steps = self.ground.neighbours(tile, side).filter(|&to| self.can_enter(id, to));
        steps.min_by_key(|&to| field[to]).filter(|&to| field[to] < field[tile])
    }

    fn can_enter(&self, id: usize, tile: Tile) -> bool {
        let Soldier { side, unit, .. } = self.soldiers[id];
        self.ground.is_open(tile, side)
            || (unit.role == Role::Peasant && !self.ground.blocks(tile, side))
    }

    fn advance(&mut self, id: usize) -> Option<()> {
        let tile = self.soldiers[id].tile;
        if self.to_keep[tile] == 0 {
            return None;
        }
        let cost = |&to: &Tile| self.cost_by_way_of(tile, to);
        let next = self.ground.neighbours(tile, Side::Attacker).min_by_key(cost)?;
        if !self.ground.blocks(next, Side::Attacker) {
            return if self.can_enter(id, next) { self.step(id, next) } else { None };
        }
        let square_on = self
            .ground
            .neighbours(tile, Side::Attacker)
            .filter(|to| ground::beside(tile, next).contains(to) && self.can_enter(id, *to))
            .min_by_key(cost);
        match square_on {
            Some(to) => self.step(id, to),
            None => self.batter(id, self.ground.piece_on(next)?),
        }
    }

    fn batter(&mut self, id: usize, piece: usize) -> Option<()> {
        let unit = self.soldiers[id].unit;
        if self.ground.pieces[piece].stats.engines_only && unit.role != Role::Siege {
            return None;
        }
        if unit.range > Fixed::ZERO || unit.vs_structures == Fixed::ZERO {
            return None;
        }
        self.record(Event::WallHit { soldier: id as u32, piece: piece as u32 });
        self.damage_piece(piece, self.attack_on_piece(id));
        self.recover(id);
        Some(())
    }

    fn step(&mut self, id: usize, to: Tile) -> Option<()> {
        let ticks = self.step_ticks(&self.soldiers[id], to);
        self.soldiers[id].walking_to = Some(to);
        self.soldiers[id].next_turn = self.tick + ticks;
        self.record(Event::Move { soldier: id as u32, to, ticks });
        Some(())
    }
}
