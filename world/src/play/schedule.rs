//! When bots wake. It all follows from the seed and their names, so it is never stored.

use std::collections::BTreeSet;

use crate::model::{AnyEvent, Force, Record, World, lords};
use crate::prelude::*;

/// How a simulation or an experiment would have the bots wake otherwise than usual.
#[derive(Clone, Debug, Default)]
pub struct Steering {
    /// Lords who never wake, since another program plays them.
    pub silenced: Vec<LordId>,
    /// Whether players wake as if they were bots.
    pub plays_everyone: bool,
    /// Each number gives the bots other moments of waking; 0 gives the usual ones.
    pub stagger: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Schedule {
    steering: Steering,
    period: u64,
    /// Each bot's millisecond in the period.
    phases: BTreeSet<(u64, LordId)>,
    /// Lords before this one have been looked at.
    unseen: LordId,
    lords_seen: usize,
}

impl Schedule {
    pub fn steered(steering: Steering) -> Schedule {
        Schedule { steering, ..Schedule::default() }
    }

    /// Starts afresh if `record` may change who is a bot, or the name that a waking follows from.
    pub fn follow(&mut self, record: &Record) {
        let upsets = |event: &AnyEvent| {
            matches!(event, AnyEvent::Names(_) | AnyEvent::Lords(lords::Event::Handed { .. }))
        };
        if record.events.iter().any(|logged| upsets(&logged.event)) {
            *self = Schedule::steered(self.steering.clone());
        }
    }

    /// The first waking after `now`.
    pub fn next_waking(&mut self, world: &World, now: WorldTime) -> Option<WorldTime> {
        self.catch_up(world);
        let phase = now.millis() % self.period;
        let wait = match self.phases.range((phase + 1, LordId(0))..).next() {
            Some((later, _)) => later - phase,
            None => self.period - phase + self.phases.first()?.0,
        };
        Some(now + Span::from_millis(wait)).filter(|waking| *waking > now)
    }

    /// The bots who wake at `now`.
    pub fn waking_at(&mut self, world: &World, now: WorldTime) -> Vec<LordId> {
        self.catch_up(world);
        let phase = now.millis() % self.period;
        self.phases.range((phase, LordId(0))..(phase + 1, LordId(0))).map(|(_, id)| *id).collect()
    }

    fn catch_up(&mut self, world: &World) {
        let period = world.rules.bots.every.millis();
        if period != self.period {
            *self = Schedule { period, ..Schedule::steered(self.steering.clone()) };
        }
        if self.lords_seen == world.lords.len() || !world.forces.contains(&Force::Bots) {
            return;
        }
        let Steering { silenced, plays_everyone, stagger } = &self.steering;
        for (id, lord) in world.lords.iter_from(self.unseen) {
            if (lord.bot || *plays_everyone) && !silenced.contains(&id) {
                let phase =
                    Dice::derive_seed(world.seed, "waking", *stagger, &[&lord.name]) % period;
                self.phases.insert((phase, id));
            }
            self.unseen = LordId(id.0 + 1);
        }
        self.lords_seen = world.lords.len();
    }
}
