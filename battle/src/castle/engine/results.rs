//! Writing a finished battle down.

use super::measure::Exact;
use super::terrain::Structure;
use super::{Battle, Id};
use crate::castle::plan::Plan;
use crate::castle::{
    Bonus, Ending, Event, Losses, Outcome, PieceDamage, PieceKind, Replay, ReplayPiece,
    ReplaySoldier, Tile,
};
use crate::{Fixed, Side};

impl<R> Battle<'_, R> {
    pub fn outcome(&self, ending: Ending) -> Outcome {
        let pieces = (0..).zip(&self.terrain.pieces);
        let hurt = pieces.filter(|(_, piece)| piece.destroyed || piece.hp < piece.first_hp);
        let damage: Vec<_> =
            hurt.map(|(n, piece)| PieceDamage { piece: n, hp: self.stored_hp(piece) }).collect();
        let destroyed = self.terrain.pieces.iter().filter(|piece| piece.destroyed).count();
        let [attacker, defender] = Side::BOTH.map(|side| self.losses(side));
        let (winner, ticks) = (ending.winner(), self.tick);
        Outcome {
            winner,
            ending,
            ticks,
            pieces_destroyed: destroyed as u32,
            attacker,
            defender,
            damage,
        }
    }

    fn wall_strength(&self) -> Fixed {
        self.setup.defender.bonuses.factor(Bonus::WallStrength)
    }

    /// `max(1, round(battle hp / (1 + wall strength)))` for a piece that stands.
    fn stored_hp(&self, piece: &Structure) -> u32 {
        let halves = 2 * piece.hp.0 / Exact::from(self.wall_strength()).0;
        (halves.div_ceil(2) as u32).max(u32::from(!piece.destroyed))
    }

    pub(super) fn dead(&self, side: Side) -> impl Iterator<Item = Id> {
        let ids = 0..self.soldiers.len() as Id;
        ids.filter(move |&id| !self.soldier(id).is_alive() && self.kind(id).side == side)
    }

    fn losses(&self, side: Side) -> Losses {
        let troops = self.setup.troops(side);
        let mut lost_by_group = vec![0; troops.len()];
        self.dead(side).for_each(|id| lost_by_group[usize::from(self.groups[id as usize])] += 1);
        let mut losses =
            Losses { lost: lost_by_group.iter().sum(), lost_by_group, ..Losses::default() };
        for (troops, &lost) in
            troops.iter().zip(&losses.lost_by_group).filter(|&(_, &lost)| lost > 0)
        {
            *losses.lost_by_unit.entry(troops.unit.clone()).or_default() += lost;
        }
        losses
    }
}

impl Battle<'_, Vec<(u32, Event)>> {
    pub(in crate::castle) fn into_replay(self, plan: &Plan, ending: Ending) -> Replay {
        Replay {
            size: plan.size,
            tick_seconds: self.tuning.clock.tick_seconds,
            goal: plan.goal_tiles().collect(),
            pieces: self.terrain.pieces.iter().map(|piece| self.replay_piece(piece)).collect(),
            soldiers: (0..self.soldiers.len() as Id)
                .map(|id| self.replay_soldier(id, plan))
                .collect(),
            outcome: self.outcome(ending),
            events: self.recorder,
        }
    }

    fn replay_piece(&self, &Structure { laid, stats, first_hp, .. }: &Structure) -> ReplayPiece {
        ReplayPiece {
            name: laid.placement.kind.clone(),
            kind: stats.kind,
            at: laid.at,
            size: stats.size,
            hp: first_hp.shown(),
            max_hp: Exact::whole(stats.hp).times(self.wall_strength()).shown(),
            hidden: stats.kind == PieceKind::Trap,
        }
    }

    fn replay_soldier(&self, id: Id, plan: &Plan) -> ReplaySoldier {
        let (soldier, kind) = (self.soldier(id), self.kind(id));
        let at = Tile::from(soldier.home);
        ReplaySoldier {
            side: kind.side,
            unit: kind.name.clone(),
            role: kind.role,
            at,
            on: plan.piece_on(at).filter(|_| kind.elevated).map(|piece| piece as u32),
            hp: kind.hp.shown(),
            hp_left: soldier.hp.shown(),
        }
    }
}
