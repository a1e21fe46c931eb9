//! The outcome and the replay.

use super::*;

impl<R> Battle<'_, R> {
    pub fn outcome(&self, ending: Ending) -> Outcome {
        let strength = exact(self.boost(Side::Defender, Bonus::WallStrength));
        let mut damage = Vec::new();
        for (piece, Structure { hp, first_hp, destroyed, .. }) in (0..).zip(&self.ground.pieces) {
            if *destroyed {
                damage.push(PieceDamage { piece, hp: 0 });
            } else if hp < first_hp {
                damage.push(PieceDamage { piece, hp: ((2 * hp / strength + 1) / 2).max(1) as u32 });
            }
        }
        Outcome {
            winner: ending.winner(),
            ending,
            ticks: self.tick,
            pieces_destroyed: damage.iter().filter(|left| left.hp == 0).count() as u32,
            attacker: self.losses(Side::Attacker),
            defender: self.losses(Side::Defender),
            damage,
        }
    }

    pub fn losses(&self, side: Side) -> Losses {
        let troops = match side {
            Side::Attacker => &self.setup.attacker.troops,
            Side::Defender => &self.setup.defender.troops,
        };
        let mut losses = Losses { lost_by_group: vec![0; troops.len()], ..Losses::default() };
        for dead in self.soldiers.iter().filter(|soldier| soldier.side == side && soldier.hp <= 0) {
            losses.lost += 1;
            losses.lost_by_group[dead.group] += 1;
            *losses.lost_by_unit.entry(dead.name.clone()).or_default() += 1;
        }
        losses
    }
}

impl Battle<'_, Vec<(u32, Event)>> {
    pub fn into_replay(self, ending: Ending) -> Replay {
        let strength = self.boost(Side::Defender, Bonus::WallStrength);
        let piece = |piece: &Structure| ReplayPiece {
            name: piece.name.clone(),
            kind: piece.stats.kind,
            at: piece.at,
            size: piece.stats.size,
            hp: shown(piece.first_hp),
            max_hp: shown(times(exact(Fixed::whole(piece.stats.hp as i32)), strength)),
            hidden: piece.stats.kind == PieceKind::Trap,
        };
        let soldier = |soldier: &Soldier| ReplaySoldier {
            side: soldier.side,
            unit: soldier.name.clone(),
            role: soldier.unit.role,
            at: soldier.home,
            on: soldier.on.map(|piece| piece as u32),
            hp: shown(full_hp(self.setup, soldier)),
            hp_left: shown(soldier.hp),
        };
        Replay {
            size: self.ground.size,
            tick_seconds: self.tuning.clock.tick_seconds,
            pieces: self.ground.pieces.iter().map(piece).collect(),
            soldiers: self.soldiers.iter().map(soldier).collect(),
            outcome: self.outcome(ending),
            goal: self.ground.goal,
            events: self.recorder,
        }
    }
}
