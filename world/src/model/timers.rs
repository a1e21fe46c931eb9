//! What is due to happen, and in which order.

use std::hash::Hash;

use siphasher::sip128::{Hasher128, SipHasher13};

use crate::base::Numbered;
use crate::model::{AnyTimer, World};
use crate::prelude::*;

/// The pending timers. A timer is its own key: setting it again moves it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub(crate) struct Timers {
    /// Half of all timers are follow-ups, so they are spared the long queue.
    follow_ups: Queue,
    waiting: Queue,
    ever_set: u64,
}

#[derive(Clone, Debug, Default)]
struct Queue {
    in_turn: Table<Turn, AnyTimer>,
    by_hash: Table<u128, Pending>,
}

/// A place in the queue. A follow-up goes before the other timers of its millisecond, so that
/// each of those sees the whole result of the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Turn {
    due: WorldTime,
    waits_its_turn: bool,
    number: u64,
}

/// Within one of the two queues.
impl Numbered for Turn {
    fn number(self) -> u128 {
        u128::from(self.due.millis()) << 64 | u128::from(self.number)
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Pending {
    turn: Turn,
    set_by: u64,
}

/// It is too wide for two timers to share. It differs between machines, and is never stored.
fn hash(timer: &AnyTimer) -> u128 {
    let mut hasher = SipHasher13::new();
    timer.hash(&mut hasher);
    hasher.finish128().as_u128()
}

impl Timers {
    pub fn next(&self) -> Option<(WorldTime, &AnyTimer)> {
        let firsts =
            self.follow_ups.in_turn.first().into_iter().chain(self.waiting.in_turn.first());
        firsts.min_by_key(|(turn, _)| *turn).map(|(turn, timer)| (turn.due, timer))
    }

    pub fn due(&self, timer: impl Into<AnyTimer>) -> Option<WorldTime> {
        self.pending(&timer.into()).map(|pending| pending.turn.due)
    }

    /// The record that set `timer`.
    pub fn set_by(&self, timer: &AnyTimer) -> Option<u64> {
        self.pending(timer).map(|pending| pending.set_by)
    }

    /// Every timer, soonest first.
    pub fn iter(&self) -> impl Iterator<Item = (WorldTime, &AnyTimer)> {
        let mut all: Vec<_> =
            self.follow_ups.in_turn.iter().chain(self.waiting.in_turn.iter()).collect();
        all.sort_by_key(|(turn, _)| *turn);
        all.into_iter().map(|(turn, timer)| (turn.due, timer))
    }

    pub fn remove(&mut self, timer: &AnyTimer) {
        self.remove_hashed(hash(timer));
    }

    fn pending(&self, timer: &AnyTimer) -> Option<Pending> {
        let hash = hash(timer);
        self.follow_ups.by_hash.get(hash).or_else(|| self.waiting.by_hash.get(hash)).copied()
    }

    fn remove_hashed(&mut self, hash: u128) {
        for queue in [&mut self.follow_ups, &mut self.waiting] {
            if let Some(Pending { turn, .. }) = queue.by_hash.remove(hash) {
                return drop(queue.in_turn.remove(turn));
            }
        }
    }

    pub fn insert(&mut self, timer: &AnyTimer, due: WorldTime, waits_its_turn: bool, set_by: u64) {
        self.ever_set += 1;
        let turn = Turn { due, waits_its_turn, number: self.ever_set };
        self.enter(timer.clone(), Pending { turn, set_by });
    }

    fn enter(&mut self, timer: AnyTimer, pending: Pending) {
        let (hash, turn) = (hash(&timer), pending.turn);
        self.remove_hashed(hash);
        let queue = if turn.waits_its_turn { &mut self.waiting } else { &mut self.follow_ups };
        queue.by_hash.insert(hash, pending);
        queue.in_turn.insert(turn, timer);
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    pending: Vec<(AnyTimer, Pending)>,
    ever_set: u64,
}

impl From<Timers> for Stored {
    fn from(timers: Timers) -> Stored {
        let pending =
            timers.iter().filter_map(|(_, timer)| Some((timer.clone(), timers.pending(timer)?)));
        Stored { pending: pending.collect(), ever_set: timers.ever_set }
    }
}

impl From<Stored> for Timers {
    fn from(Stored { pending, ever_set }: Stored) -> Timers {
        let mut timers = Timers { ever_set, ..Timers::default() };
        pending.into_iter().for_each(|(timer, pending)| timers.enter(timer, pending));
        timers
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
}
