//! A lord's leave, and their notice of it.

use crate::model::World;
use crate::prelude::*;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Leave {
    /// Whether it has begun. Until then these times are as they were announced.
    pub away: bool,
    pub begins: WorldTime,
    pub until: WorldTime,
}

impl Leave {
    pub fn length(&self) -> Span {
        self.until.since(self.begins)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Announced {
        lord: LordId,
        begins: WorldTime,
        until: WorldTime,
    },
    /// It will begin once the lord is at peace.
    PutOff {
        lord: LordId,
    },
    CalledOff {
        lord: LordId,
        reason: Key,
    },
    /// The work and the damage in these villages, and the lord's cards, end later by as long as
    /// the leave is to last.
    Begun {
        lord: LordId,
        villages: Vec<VillageId>,
        until: WorldTime,
    },
    /// They end `sooner` again, if the lord is back early.
    Ended {
        lord: LordId,
        villages: Vec<VillageId>,
        sooner: Span,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    Begins(LordId),
    Ends(LordId),
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        match *self {
            Event::Announced { lord, begins, until } => {
                world.leaves.insert(lord, Leave { away: false, begins, until });
            }
            Event::PutOff { .. } => {}
            Event::CalledOff { lord, .. } => _ = world.leaves.remove(lord),
            Event::Begun { lord, ref villages, until } => {
                let leave = Leave { away: true, begins: world.time, until };
                world.leaves.insert(lord, leave);
                move_ends(world, lord, villages, |time| time + leave.length());
            }
            Event::Ended { lord, ref villages, sooner } => {
                world.leaves.remove(lord);
                move_ends(world, lord, villages, |time| time.less(sooner));
            }
        }
    }
}

fn move_ends(
    world: &mut World,
    lord: LordId,
    villages: &[VillageId],
    to: impl Fn(WorldTime) -> WorldTime,
) {
    let now = world.time;
    world.cards.update(lord, |played| {
        played.values_mut().filter(|until| **until > now).for_each(|until| *until = to(*until));
    });
    for village in villages {
        world.works.update(*village, |works| {
            works.jobs.iter_mut().for_each(|job| job.begins = to(job.begins));
        });
        world.buildings.update(*village, |buildings| {
            buildings.damaged.iter_mut().for_each(|(_, until)| *until = to(*until));
        });
    }
}

/// Every leave will begin or end, and a lord who is away has nothing abroad.
pub(crate) fn check(world: &World) -> Result<(), String> {
    for (id, leave) in world.leaves.iter() {
        let lord = &world.lords[id];
        let is_sound = if leave.away {
            world.timers.due(Timer::Ends(id)) == Some(leave.until)
                && lord.armies.is_empty()
                && lord.matches.is_empty()
                && world.carts_of(id).is_empty()
        } else {
            world.timers.due(Timer::Begins(id)).is_some()
        };
        if !is_sound {
            return Err(format!("{}'s leave has no timer, or they have something out", lord.name));
        }
    }
    Ok(())
}

impl World {
    /// Whether a lord's leave has begun.
    pub(crate) fn is_away(&self, lord: LordId) -> bool {
        self.leaves.get(lord).is_some_and(|leave| leave.away)
    }

    /// Whether a lord has given notice of a leave that has not begun.
    pub(crate) fn is_under_notice(&self, lord: LordId) -> bool {
        self.leaves.get(lord).is_some_and(|leave| !leave.away)
    }

    /// When a lord whose leave `begins` then may end it.
    pub(crate) fn earliest_return(&self, begins: WorldTime) -> WorldTime {
        begins + self.rules.leave.least
    }
}
