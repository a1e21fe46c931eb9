//! Two shards and one bucket: from one seed, orders, a store that misbehaves, and shards that are
//! frozen, killed, wiped and cut off.
//!
//! The real [protocol](crate::bucket::protocol) and the real game run on simulated time, with their
//! logs in memory. A shard is a future, so to freeze it is to leave it unpolled, at whatever request
//! it has reached.

mod audit;
mod memory;
mod process;
mod stage;
mod store;

use std::future::Future;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use self::stage::{Machine, Stage};
pub use self::store::Flaw;
use super::{Fault, Finding, Part, Result, Tally};
use crate::panics;

/// How long two sound shards and a sound store are given to answer everything and agree.
const SETTLING: Duration = Duration::from_secs(120);
/// An order with no reply is sent again after this long.
const RESEND: Duration = Duration::from_secs(1);
/// How many of the last doings a finding shows.
const DOINGS_SHOWN: usize = 16;

type Process<'a> = Pin<Box<dyn Future<Output = Result> + 'a>>;

/// Runs one seed for `rounds` rounds, with a bug in the fencing if one is given.
pub(super) fn run(
    seed: u64,
    rounds: u32,
    flaw: Option<Flaw>,
    tally: &mut Tally,
) -> Option<Finding> {
    let stage = Stage::new(seed, flaw);
    let ran = panics::catch(|| Trial::new(&stage).run(rounds).map_err(|fault| fault.0));
    tally.add(&stage.tally.take());
    let doings = stage.doings.take();
    let doings = doings[doings.len().saturating_sub(DOINGS_SHOWN)..].to_vec();
    let fault = ran.and_then(|ran| ran).err();
    fault.map(|fault| Finding { seed, part: Part::Standby, fault, doings, scenario: None })
}

struct Trial<'a> {
    stage: &'a Stage,
    processes: [Option<Process<'a>>; 2],
    /// Before this, each machine's process is neither started nor run.
    idle_until: [Duration; 2],
    /// When the next new order is given; with none, there are no more.
    next_order: Option<Duration>,
    next_resend: Duration,
}

impl<'a> Trial<'a> {
    fn new(stage: &'a Stage) -> Trial<'a> {
        let (idle_until, next_order, next_resend) = ([Duration::ZERO; 2], Some(RESEND), RESEND);
        Trial { stage, processes: [None, None], idle_until, next_order, next_resend }
    }

    fn run(&mut self, rounds: u32) -> Result {
        let stage = self.stage;
        for _ in 0..rounds {
            self.pass(stage.millis(100, 4000))?;
            self.do_harm();
        }
        stage.did("stop all harm".into());
        stage.calm();
        self.next_order = None;
        let deadline = stage.now() + SETTLING;
        while !audit::is_settled(stage) {
            if stage.now() > deadline {
                return Err(Fault("the shards never come to answer every order and agree".into()));
            }
            self.pass(RESEND)?;
        }
        self.processes = [None, None];
        let mut audit = pin!(audit::check_bucket(stage));
        loop {
            match poll(audit.as_mut()) {
                Poll::Ready(audited) => return audited,
                Poll::Pending => stage.move_on(stage.now() + RESEND),
            }
        }
    }

    fn pass(&mut self, time: Duration) -> Result {
        let (stage, until) = (self.stage, self.stage.now() + time);
        while stage.now() < until {
            self.send_orders();
            for (index, machine) in stage.machines.iter().enumerate() {
                if stage.now() < self.idle_until[index] {
                    stage.wake_at(self.idle_until[index]);
                    continue;
                }
                let start = || -> Process<'a> { Box::pin(process::live(stage, machine)) };
                let process = self.processes[index].get_or_insert_with(start);
                if let Poll::Ready(ended) = poll(process.as_mut()) {
                    ended?;
                    self.end(index);
                }
            }
            stage.move_on(self.next_order.unwrap_or(until).min(self.next_resend).min(until));
        }
        Ok(())
    }

    /// Each order goes to any shard that takes itself for the writer, awake or not.
    fn send_orders(&mut self) {
        let (stage, mut orders) = (self.stage, Vec::new());
        if stage.now() >= self.next_resend {
            self.next_resend = stage.now() + RESEND;
            orders.extend(stage.books.borrow().unanswered());
        }
        if self.next_order.is_some_and(|at| stage.now() >= at) {
            // A lull leaves the writer with nothing but its heartbeat.
            let lull = if stage.one_in(40) { 8000 } else { 400 };
            self.next_order = Some(stage.now() + stage.millis(1, lull));
            orders.push(stage.books.borrow_mut().new_order());
        }
        for order in orders {
            let writers = Vec::from_iter(stage.machines.iter().filter(|it| it.is_writing()));
            if let Some(writer) = writers.get(stage.below(writers.len() as u64) as usize) {
                writer.inbox.borrow_mut().iter_mut().for_each(|inbox| inbox.push(order));
            }
        }
    }

    fn do_harm(&mut self) {
        let stage = self.stage;
        let writer = stage.machines.iter().position(Machine::is_writing);
        let index = writer.filter(|_| stage.one_in(2)).unwrap_or(stage.below(2) as usize);
        let time = stage.millis(0, 3 * stage.patience.as_millis() as u64);
        let (machine, until) = (&stage.machines[index], stage.now() + time);
        let (kind, doing) = match stage.below(12) {
            0..=3 => {
                self.idle_until[index] = until;
                ("shards_frozen", format!("freeze shard {index} for {time:?}"))
            }
            4..=5 => {
                self.end(index);
                ("shards_killed", format!("kill shard {index}"))
            }
            6 => {
                self.end(index);
                machine.wipe(stage.below(u64::MAX));
                ("shards_wiped", format!("kill shard {index}, and wipe its disk"))
            }
            7 => {
                machine.is_stopping.set(true);
                ("shards_stopped", format!("stop shard {index}"))
            }
            8 => {
                machine.cut_off_until.set(until);
                ("shards_cut_off", format!("cut shard {index} off for {time:?}"))
            }
            9 => {
                stage.machines.iter().for_each(|machine| machine.cut_off_until.set(until));
                ("bucket_outages", format!("take the store away for {time:?}"))
            }
            _ => return,
        };
        stage.count(kind);
        stage.did(doing);
    }

    /// Ends a machine's process, to be started again in a while.
    fn end(&mut self, index: usize) {
        let (stage, machine) = (self.stage, &self.stage.machines[index]);
        self.processes[index] = None;
        machine.inbox.take();
        machine.is_stopping.set(false);
        self.idle_until[index] = stage.now() + stage.millis(0, 4000);
        stage.wake_at(self.idle_until[index]);
    }
}

fn poll<T>(future: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Poll<T> {
    future.poll(&mut Context::from_waker(Waker::noop()))
}
