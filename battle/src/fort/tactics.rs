//! How a unit, or a formation as one, chooses its action for a round.

use super::fighter::{Fighter, modifiers};
use super::{Approach, ForceRout, Tactics, Tuning, WhenSpent};
use crate::{Key, Side};

/// Fighters that act together: a formation, or one unit alone.
pub(super) struct Group {
    pub side: Side,
    pub formation: Option<Key>,
    /// Those still standing.
    pub members: Vec<usize>,
    pub target: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Rest,
    Advance,
    /// An advance that closes the distance, and so ends in an attack.
    Charge,
    Attack,
    ForceRout,
}

impl Group {
    /// Keeps its target while that stands. Otherwise the side's `place`-th group takes the
    /// `place`-th enemy, counting round again if there are fewer.
    pub fn aim(&mut self, all: &[Fighter], place: usize) -> Option<usize> {
        self.target = self.target.filter(|&target| all[target].stands()).or_else(|| {
            let enemies = (0..all.len()).filter(|&i| all[i].side != self.side && all[i].stands());
            enemies.cycle().nth(place)
        });
        self.target
    }

    pub fn choose(
        &self,
        all: &[Fighter],
        target: usize,
        tactics: Tactics,
        tuning: &Tuning,
    ) -> Action {
        let members = || self.members.iter().copied();
        let spent = members().any(|unit| all[unit].overstrain() > 0);
        if spent && tactics.when_spent == WhenSpent::Rest {
            return Action::Rest;
        }

        let gap = |unit| all[target].range_against(unit);
        let speed = |unit: usize| all[unit].stats().speed;
        let mut outranged = members()
            .filter(|&unit| speed(unit) > 0 && gap(unit) > all[unit].range_against(target))
            .peekable();
        if tactics.approach == Approach::Close && outranged.peek().is_some() {
            let closes = outranged.all(|unit| speed(unit) >= gap(unit));
            return if closes { Action::Charge } else { Action::Advance };
        }

        let routs = members().all(|unit| tries_rout(all, unit, target, tactics.force_rout, tuning));
        if routs { Action::ForceRout } else { Action::Attack }
    }
}

fn tries_rout(
    all: &[Fighter],
    unit: usize,
    target: usize,
    when: ForceRout,
    tuning: &Tuning,
) -> bool {
    let enemy = &all[target];
    let allowed = enemy.fort.is_none()
        && enemy.start.morale - enemy.morale >= tuning.rout_after_loss
        && all[unit].daunts(enemy, tuning);
    allowed
        && match when {
            ForceRout::Never => false,
            ForceRout::Always => true,
            ForceRout::WhenLikelier => {
                let hit_over =
                    tuning.hit_over as i32 - modifiers(all, unit, target, tuning).total();
                ((enemy.morale * tuning.rout_per_morale) as i32) < hit_over.min(100)
            }
        }
}
