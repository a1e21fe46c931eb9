//! The deciding side of a running shard: sleep until an order or a timer, and fill a batch for as
//! long as the last one is being committed.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, never, select_biased};
use holdfast_world::WorldTime;
use tokio::sync::oneshot;

use super::decider::{Decider, Slice, Status};
use super::handle::Request;
use super::pipeline::Downstream;
use super::{Outcome, Result};

/// A batch takes no further request once it has this many orders.
const BATCH_ORDERS: usize = 4096;
/// A turn takes no more lords' orders than this, so timers and the operator wait for few of them.
const TURN_LORDS: usize = 64;
/// Timers that fall due within this of the last turn share a commit, which spares the disk.
const SHORTEST_SLEEP: Duration = Duration::from_millis(10);
/// The same where each commit is a request to a bucket, which is paid for.
const SHORTEST_PAID_SLEEP: Duration = Duration::from_secs(1);

/// A batch that answers this many senders shows a crowd. The next then lets it gather, since a
/// commit costs the processor as much as dozens of orders do.
const CROWD: usize = 16;
const GATHERING: Duration = Duration::from_micros(400);

/// What is owed to senders once a batch is durable.
#[derive(Default)]
pub(super) struct Owed {
    pub replies: Vec<(oneshot::Sender<Vec<Outcome>>, Vec<Outcome>)>,
    /// Those whose step has ended.
    pub steps: Vec<oneshot::Sender<WorldTime>>,
    orders: usize,
}

pub(super) struct Intake {
    requests: Receiver<Request>,
    lords_requests: Receiver<Request>,
    stops: Receiver<()>,
    shortest_sleep: Duration,
    /// Those who wait for a step to end.
    stepping: Vec<oneshot::Sender<WorldTime>>,
    has_crowd: bool,
    /// Handles read it, and queue nothing more.
    pub is_stopping: Arc<AtomicBool>,
    has_stopped: bool,
}

/// What ends a wait.
enum Woken {
    Work(Option<Request>),
    LookAgain,
    End,
}

impl Intake {
    pub fn new(
        requests: Receiver<Request>,
        lords_requests: Receiver<Request>,
        stops: Receiver<()>,
        has_bucket: bool,
    ) -> Intake {
        let shortest_sleep = if has_bucket { SHORTEST_PAID_SLEEP } else { SHORTEST_SLEEP };
        let (has_crowd, is_stopping, has_stopped) = (false, Arc::default(), false);
        Intake {
            requests,
            lords_requests,
            stops,
            shortest_sleep,
            stepping: Vec::new(),
            has_crowd,
            is_stopping,
            has_stopped,
        }
    }

    /// Takes turns until there is something to commit and the committer is free for it. After a
    /// stop it answers what was queued, brings the world up to its clock, and gives nothing more.
    pub fn fill_batch(
        &mut self,
        decider: &mut Decider,
        downstream: &mut Downstream,
    ) -> Result<Option<(Owed, Status)>> {
        let mut owed: Option<Owed> = None;
        loop {
            self.has_stopped |= self.is_stopping() && decider.is_catching_up();
            if owed.is_none() && self.has_stopped {
                return Ok(None);
            }
            if let Some(owed) = owed.take_if(|_| self.has_stopped || downstream.is_idle()) {
                self.has_crowd = owed.replies.len() >= CROWD;
                return Ok(Some((owed, decider.status())));
            }
            if self.has_crowd
                && self.requests.len() < BATCH_ORDERS
                && self.lords_requests.len() < TURN_LORDS
            {
                thread::sleep(GATHERING);
            }
            match self.wait(decider, downstream, owed.as_ref()) {
                Woken::Work(first) => self.turn(decider, first, owed.get_or_insert_default())?,
                Woken::LookAgain => {}
                Woken::End => return Ok(None),
            }
        }
    }

    fn is_stopping(&self) -> bool {
        self.is_stopping.load(Relaxed)
    }

    fn wait(
        &mut self,
        decider: &mut Decider,
        downstream: &mut Downstream,
        owed: Option<&Owed>,
    ) -> Woken {
        let is_full = owed.is_some_and(|owed| owed.orders >= BATCH_ORDERS || decider.is_full());
        if self.is_stopping() && !is_full {
            return Woken::Work(None);
        }
        let sleep = decider.wait().filter(|_| !is_full);
        let sleep =
            sleep.map(|wait| if wait.is_zero() { wait } else { wait.max(self.shortest_sleep) });
        let (no_request, no_signal) = (never(), never());
        let stops = if self.is_stopping() { &no_signal } else { &self.stops };
        let takes_requests = !is_full && !decider.is_catching_up();
        let [requests, lords_requests] = [&self.requests, &self.lords_requests]
            .map(|queue| if takes_requests { queue } else { &no_request });
        let commits = if owed.is_some() { &downstream.commits } else { &no_signal };
        select_biased! {
            recv(downstream.ended) -> _ => Woken::End,
            recv(stops) -> _ => {
                self.is_stopping.store(true, Relaxed);
                Woken::LookAgain
            }
            recv(requests) -> request => Woken::Work(request.ok()),
            recv(lords_requests) -> request => Woken::Work(request.ok()),
            recv(commits) -> _ => {
                downstream.unfinished -= 1;
                Woken::LookAgain
            }
            default(sleep.unwrap_or(Duration::MAX)) => Woken::Work(None),
        }
    }

    /// Plays a slice of what is due, and decides what is queued.
    fn turn(
        &mut self,
        decider: &mut Decider,
        first: Option<Request>,
        owed: &mut Owed,
    ) -> Result<()> {
        let (mut senders, mut next) = (Vec::new(), first);
        let mut lords = self.lords_requests.try_iter().take(TURN_LORDS);
        while !decider.is_catching_up() {
            let operators = || self.requests.try_recv().ok();
            let operators = || (owed.orders < BATCH_ORDERS).then(operators).flatten();
            match next.take().or_else(operators).or_else(|| lords.next()) {
                Some(Request::Orders(orders, reply)) => {
                    owed.orders += orders.len().max(1);
                    senders.push((orders, reply));
                }
                Some(Request::Step(span, reply)) => {
                    decider.step(span);
                    owed.orders += 1;
                    self.stepping.push(reply);
                }
                None => break,
            }
        }
        let orders = senders.iter().flat_map(|(orders, _)| orders);
        let mut outcomes = decider.turn(Slice::SHORT, orders)?.into_iter();
        for (orders, reply) in senders {
            owed.replies.push((reply, outcomes.by_ref().take(orders.len()).collect()));
        }
        if !decider.is_leaping() {
            owed.steps.append(&mut self.stepping);
        }
        self.has_stopped =
            self.is_stopping() && self.requests.is_empty() && self.lords_requests.is_empty();
        Ok(())
    }
}
