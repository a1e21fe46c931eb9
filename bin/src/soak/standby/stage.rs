//! What everything in one seed shares: time, dice, the machines and the store's contents.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::sync::Arc;
use std::task::Poll;
use std::time::{Duration, UNIX_EPOCH};

use holdfast_battle::Dice;

use super::Flaw;
use super::audit::Books;
use super::memory::Memory;
use super::store::Contents;
use crate::bucket::protocol::{Ack, Spacing};
use crate::shard::{Clock, ManualClock};
use crate::soak::Tally;

pub(super) struct Stage {
    pub clock: Arc<ManualClock>,
    /// The earliest time that anything is waiting for.
    wake: Cell<Duration>,
    dice: RefCell<Dice>,
    pub machines: [Machine; 2],
    pub contents: RefCell<Contents>,
    /// In how many requests of a thousand each kind of trouble comes.
    pub trouble: Cell<u64>,
    pub flaw: Option<Flaw>,
    pub ack: Ack,
    pub gap: Duration,
    pub patience: Duration,
    pub spacing: Spacing,
    pub books: RefCell<Books>,
    pub tally: RefCell<Tally>,
    pub doings: RefCell<Vec<String>>,
}

#[derive(Default)]
pub(super) struct Machine {
    pub index: usize,
    pub log: Memory,
    pub folder_id: Cell<u64>,
    /// The orders that wait, if its process takes itself for the writer.
    pub inbox: RefCell<Option<Vec<u64>>>,
    pub is_stopping: Cell<bool>,
    pub cut_off_until: Cell<Duration>,
}

impl Machine {
    pub fn is_writing(&self) -> bool {
        self.inbox.borrow().is_some()
    }

    pub fn wipe(&self, folder_id: u64) {
        self.log.clear();
        self.folder_id.set(folder_id);
    }
}

impl Stage {
    pub fn new(seed: u64, flaw: Option<Flaw>) -> Stage {
        let mut dice = Dice::new(seed);
        let machine =
            |index| Machine { index, folder_id: Cell::new(1 + index as u64), ..Machine::default() };
        Stage {
            clock: Arc::new(ManualClock::at(UNIX_EPOCH)),
            wake: Cell::new(Duration::MAX),
            machines: [0, 1].map(machine),
            contents: RefCell::default(),
            trouble: Cell::new([0, 5, 20, 60][dice.below(4) as usize]),
            flaw,
            ack: if dice.below(4) == 0 { Ack::Local } else { Ack::Bucket },
            gap: Duration::from_millis([0, 0, 200, 1000][dice.below(4) as usize]),
            patience: Duration::from_millis(dice.between(1000, 3000)),
            // Small, so that objects are removed while a shard sleeps.
            spacing: Spacing {
                segment_bytes: dice.between(300, 3000) as usize,
                objects: dice.between(2, 10),
                rest: Duration::from_millis(dice.below(1500)),
            },
            dice: RefCell::new(dice),
            books: RefCell::default(),
            tally: RefCell::default(),
            doings: RefCell::default(),
        }
    }

    /// From now on the store is sound.
    pub fn calm(&self) {
        self.trouble.set(0);
        self.contents.borrow_mut().is_calm = true;
    }

    pub fn now(&self) -> Duration {
        self.clock.steady()
    }

    /// Moves time on to the next thing that is waited for, or else to `latest`.
    pub fn move_on(&self, latest: Duration) {
        let next = self.wake.replace(Duration::MAX).min(latest);
        self.clock.pass(next.saturating_sub(self.now()));
    }

    pub fn wake_at(&self, time: Duration) {
        self.wake.set(self.wake.get().min(time));
    }

    /// Has whatever waits [`until`](Stage::until) something look again before time moves.
    pub fn stir(&self) {
        self.wake_at(self.now());
    }

    pub async fn sleep(&self, time: Duration) {
        let at = self.now() + time;
        self.sleep_until(|| at).await;
    }

    /// Sleeps until a time that may change meanwhile.
    pub async fn sleep_until(&self, time: impl Fn() -> Duration) {
        self.until(|| {
            let at = time();
            if at > self.now() {
                self.wake_at(at);
            }
            at <= self.now()
        })
        .await;
    }

    pub async fn until(&self, is_so: impl Fn() -> bool) {
        poll_fn(|_| if is_so() { Poll::Ready(()) } else { Poll::Pending }).await;
    }

    pub fn below(&self, bound: u64) -> u64 {
        self.dice.borrow_mut().below(bound)
    }

    pub fn one_in(&self, count: u64) -> bool {
        self.below(count) == 0
    }

    pub fn millis(&self, least: u64, most: u64) -> Duration {
        Duration::from_millis(self.dice.borrow_mut().between(least, most))
    }

    pub fn count(&self, what: &'static str) {
        self.tally.borrow_mut().count(what);
    }

    pub fn did(&self, doing: String) {
        self.doings.borrow_mut().push(format!("at {:.3?}, {doing}", self.now()));
    }
}
