//! What is due to happen, and in which order.

use imbl::OrdMap;

use crate::prelude::*;

/// The pending timers. A timer is its own key: setting it again moves it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Timers {
    queue: OrdMap<Turn, AnyTimer>,
    pending: OrdMap<AnyTimer, Pending>,
    ever_set: u64,
}

/// A place in the queue. A follow-up goes before the other timers of its millisecond, so that
/// each of those sees the whole result of the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Turn {
    due: WorldTime,
    waits_its_turn: bool,
    number: u64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Pending {
    turn: Turn,
    set_by: u64,
}

impl Timers {
    pub fn next(&self) -> Option<(WorldTime, &AnyTimer)> {
        self.queue.get_min().map(|(turn, timer)| (turn.due, timer))
    }

    pub fn due(&self, timer: impl Into<AnyTimer>) -> Option<WorldTime> {
        self.pending.get(&timer.into()).map(|pending| pending.turn.due)
    }

    /// The record that set `timer`.
    pub fn set_by(&self, timer: &AnyTimer) -> Option<u64> {
        self.pending.get(timer).map(|pending| pending.set_by)
    }

    /// Every timer, soonest first.
    pub fn iter(&self) -> impl Iterator<Item = (WorldTime, &AnyTimer)> {
        self.queue.iter().map(|(turn, timer)| (turn.due, timer))
    }

    pub fn remove(&mut self, timer: &AnyTimer) {
        if let Some(pending) = self.pending.remove(timer) {
            self.queue.remove(&pending.turn);
        }
    }

    fn insert(&mut self, timer: &AnyTimer, due: WorldTime, waits_its_turn: bool, set_by: u64) {
        self.ever_set += 1;
        let turn = Turn { due, waits_its_turn, number: self.ever_set };
        if let Some(moved) = self.pending.insert(timer.clone(), Pending { turn, set_by }) {
            self.queue.remove(&moved.turn);
        }
        self.queue.insert(turn, timer.clone());
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Set { timer: AnyTimer, due: WorldTime },
    FollowUp { timer: AnyTimer },
    Cancelled { timer: AnyTimer },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        match self {
            Event::Set { timer, due } => world.timers.insert(timer, *due, true, world.seq),
            Event::FollowUp { timer } => world.timers.insert(timer, world.time, false, world.seq),
            Event::Cancelled { timer } => world.timers.remove(timer),
        }
    }

    pub fn tell(&self, _: &Cast) -> Option<String> {
        None
    }
}

impl Decision<'_> {
    /// Sets `timer` to fire after `delay`, or moves it if it is pending.
    pub fn after(&mut self, delay: Span, timer: impl Into<AnyTimer>) {
        self.book(Event::Set { timer: timer.into(), due: self.now + delay });
    }

    /// Fires `timer` straight after this record, when it will see this record's events.
    pub fn then(&mut self, timer: impl Into<AnyTimer>) {
        self.book(Event::FollowUp { timer: timer.into() });
    }

    /// Cancels `timer`, if it was pending when this decision began and is not the one firing.
    pub fn cancel(&mut self, timer: impl Into<AnyTimer>) {
        let timer = timer.into();
        if self.world.timers.set_by(&timer).is_some() && self.firing != Some(&timer) {
            self.book(Event::Cancelled { timer });
        }
    }
}
