//! What is due to happen, and in which order.

use std::hash::Hash;

use siphasher::sip128::{Hasher128, SipHasher13};

use crate::base::Numbered;
use crate::base::trace::{self, Access, Row};
use crate::model::{AnyTimer, World};
use crate::prelude::*;

/// How many follow-ups are kept out of the queue. Any more go into it, so that a long cascade does
/// not search a long list for each.
const AT_HAND: usize = 8;

/// The pending timers. A timer is its own key: setting it again moves it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub(crate) struct Timers {
    /// Half of all timers are follow-ups, which fire at once and a few at a time.
    at_hand: Vec<(AnyTimer, Pending)>,
    queue: Queue,
    ever_set: u64,
}

#[derive(Clone, Debug, Default)]
struct Queue {
    in_turn: Table<Turn, AnyTimer>,
    by_hash: Table<u128, Pending>,
    /// The first of `in_turn`, which is asked for several times as often as it changes.
    first: Option<Turn>,
}

/// A place in the queue. A follow-up goes before the other timers of its millisecond, so that
/// each of those sees the whole result of the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Turn {
    due: WorldTime,
    waits_its_turn: bool,
    number: u64,
}

impl Numbered for Turn {
    fn number(self) -> u128 {
        let place = u64::from(self.waits_its_turn) << 63 | self.number;
        u128::from(self.due.millis()) << 64 | u128::from(place)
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

impl Queue {
    fn insert(&mut self, hash: u128, timer: AnyTimer, pending: Pending) {
        self.by_hash.insert(hash, pending);
        self.in_turn.insert(pending.turn, timer);
        self.first = Some(self.first.map_or(pending.turn, |first| first.min(pending.turn)));
    }

    fn remove(&mut self, hash: u128) {
        let Some(Pending { turn, .. }) = self.by_hash.remove(hash) else { return };
        self.in_turn.remove(turn);
        if self.first == Some(turn) {
            self.first = self.in_turn.first().map(|(turn, _)| turn);
        }
    }
}

impl Timers {
    pub fn next(&self) -> Option<(WorldTime, &AnyTimer)> {
        let at_hand = self.at_hand.iter().min_by_key(|(_, pending)| pending.turn);
        match at_hand.filter(|(_, it)| self.queue.first.is_none_or(|first| it.turn < first)) {
            Some((timer, pending)) => Some((pending.turn.due, timer)),
            None => self.queue.first.map(|turn| (turn.due, &self.queue.in_turn[turn])),
        }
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
        let at_hand = self.at_hand.iter().map(|(timer, pending)| (pending.turn, timer));
        let mut all: Vec<_> = at_hand.chain(self.queue.in_turn.iter()).collect();
        all.sort_by_key(|(turn, _)| *turn);
        all.into_iter().map(|(turn, timer)| (turn.due, timer))
    }

    pub fn remove(&mut self, timer: &AnyTimer) {
        if !self.remove_at_hand(timer) {
            self.queue.remove(hash(timer));
        }
    }

    fn pending(&self, timer: &AnyTimer) -> Option<Pending> {
        trace::note(Access::Read, || [Row::at(timer)]);
        let at_hand = self.at_hand.iter().find(|(held, _)| held == timer).map(|(_, it)| it);
        at_hand.or_else(|| self.queue.by_hash.get(hash(timer))).copied()
    }

    /// Says whether it was there.
    fn remove_at_hand(&mut self, timer: &AnyTimer) -> bool {
        trace::note(Access::Write, || [Row::at(timer)]);
        let place = self.at_hand.iter().position(|(held, _)| held == timer);
        place.map(|place| self.at_hand.swap_remove(place)).is_some()
    }

    pub fn insert(&mut self, timer: &AnyTimer, due: WorldTime, waits_its_turn: bool, set_by: u64) {
        self.ever_set += 1;
        let turn = Turn { due, waits_its_turn, number: self.ever_set };
        self.enter(timer.clone(), Pending { turn, set_by });
    }

    fn enter(&mut self, timer: AnyTimer, pending: Pending) {
        let hash = hash(&timer);
        if !self.remove_at_hand(&timer) {
            self.queue.remove(hash);
        }
        if pending.turn.waits_its_turn || self.at_hand.len() == AT_HAND {
            self.queue.insert(hash, timer, pending);
        } else {
            self.at_hand.push((timer, pending));
        }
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
