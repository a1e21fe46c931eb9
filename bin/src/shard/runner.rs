//! The shard's thread: sleep until an order or a timer, take a turn, publish, reply.

use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crossbeam_channel::{Receiver, never, select_biased};
use holdfast_world::{Record, WorldTime};
use tokio::sync::{broadcast, oneshot, watch};

use super::handle::{Board, Posted, QUEUE, Request};
use super::{Error, Handle, Live, Result, Shard};

/// A turn takes no further request once it has this many orders.
const TURN_ORDERS: usize = 4096;
/// How many commits a subscriber may fall behind.
const BACKLOG: usize = 512;
/// Timers that fall due within this of the last turn share a commit, which spares the disk.
const SHORTEST_SLEEP: Duration = Duration::from_millis(10);

/// A turn that answers this many senders shows a crowd. The next then lets it gather, since a commit
/// costs the processor as much as dozens of orders do.
const CROWD: usize = 16;
const GATHERING: Duration = Duration::from_micros(400);

/// A shard on its own thread.
#[derive(Debug)]
pub struct Running {
    handle: Handle,
    thread: JoinHandle<Result<()>>,
}

impl Running {
    /// A way to reach it.
    pub fn handle(&self) -> Handle {
        self.handle.clone()
    }

    /// Waits until it has been [stopped](Handle::stop) and has closed, or has failed.
    pub fn join(self) -> Result<()> {
        self.thread.join().unwrap_or_else(|_| Err(Error::Thread("it panicked".into())))
    }
}

impl Shard {
    /// Runs the shard on a thread of its own.
    pub fn spawn(mut self) -> Result<Running> {
        let (request, requests) = crossbeam_channel::unbounded();
        let (stop, stops) = crossbeam_channel::bounded(1);
        let (commits, (living, alive)) = (broadcast::Sender::new(BACKLOG), watch::channel(()));
        let posted = Mutex::new(self.posting());
        let board = Arc::new(Board { posted, commits: commits.downgrade() });
        let clock = self.decider.time.clock.clone();
        let handle = Handle { requests: request, stop, clock, board: board.clone(), alive };
        let runner = Runner { shard: self, requests, stops, board, commits, stepping: Vec::new() };
        let thread = thread::Builder::new().name("shard".into()).spawn(move || {
            let _living = living;
            runner.run()
        });
        Ok(Running { handle, thread: thread.map_err(|error| Error::Thread(error.to_string()))? })
    }

    fn posting(&mut self) -> Posted {
        let (pace, due) = (self.decider.time.pace, self.decider.play.game.next_due());
        let live = Live {
            world: self.world().clone(),
            now: self.now(),
            speed: pace.speed,
            paused: pace.paused,
            catching_up: self.decider.time.is_catching_up(),
            counters: self.counters(),
        };
        let quiet_until = due.map_or(u64::MAX, |due| due.millis().saturating_sub(1));
        Posted { live, pace, quiet_until: WorldTime::from_millis(quiet_until) }
    }
}

struct Runner {
    shard: Shard,
    requests: Receiver<Request>,
    stops: Receiver<()>,
    board: Arc<Board>,
    commits: broadcast::Sender<Arc<[Record]>>,
    /// Those who wait for a step to end.
    stepping: Vec<oneshot::Sender<WorldTime>>,
}

impl Runner {
    fn run(mut self) -> Result<()> {
        let served = self.serve();
        let mut posted = self.board.posted();
        posted.quiet_until = WorldTime::ZERO;
        if served.is_ok() {
            posted.live.now = self.shard.now();
        }
        drop(posted);
        served.and(self.shard.close())
    }

    fn serve(&mut self) -> Result<()> {
        loop {
            let wait = self.shard.wait();
            let sleep =
                wait.map(|wait| if wait.is_zero() { wait } else { wait.max(SHORTEST_SLEEP) });
            let (requests, nothing) = (self.requests.clone(), never());
            let requests =
                if self.shard.decider.time.is_catching_up() { &nothing } else { &requests };
            let first = select_biased! {
                recv(self.stops) -> _ => return self.wind_down(),
                recv(requests) -> request => request.ok(),
                default(sleep.unwrap_or(Duration::MAX)) => None,
            };
            let senders = self.turn(first.into_iter().chain(requests.try_iter()))?;
            if senders >= CROWD && requests.len() < TURN_ORDERS {
                thread::sleep(GATHERING);
            }
        }
    }

    /// Answers what was queued when the stop came, and brings the world up to its clock.
    fn wind_down(&mut self) -> Result<()> {
        if self.shard.decider.time.is_catching_up() {
            return Ok(());
        }
        let mut queued = Vec::from_iter(self.requests.try_iter().take(QUEUE)).into_iter();
        loop {
            self.turn(&mut queued)?;
            if queued.len() == 0 {
                return Ok(());
            }
        }
    }

    /// Returns how many senders it answered.
    fn turn(&mut self, requests: impl Iterator<Item = Request>) -> Result<usize> {
        let (mut batches, mut count) = (Vec::new(), 0);
        for request in requests.take(TURN_ORDERS) {
            match request {
                Request::Orders(orders, reply) => {
                    count += orders.len();
                    batches.push((orders, reply));
                }
                Request::Step(span, reply) => {
                    let by_span = span.map(|span| self.shard.goal() + span);
                    let until = by_span.or_else(|| self.shard.decider.play.game.next_due());
                    self.shard.skip_to(until.unwrap_or_default());
                    self.stepping.push(reply);
                }
            }
            if count >= TURN_ORDERS {
                break;
            }
        }
        let turn = self.shard.turn(batches.iter().flat_map(|(orders, _)| orders))?;
        self.publish(turn.records);
        // A sender that has gone away has had its order carried out all the same.
        let (mut outcomes, senders) = (turn.outcomes.into_iter(), batches.len());
        for (orders, reply) in batches {
            let _ = reply.send(outcomes.by_ref().take(orders.len()).collect());
        }
        if !self.shard.is_leaping() {
            self.shard.scribe.replays.start_writing();
            self.stepping.drain(..).for_each(|reply| _ = reply.send(self.shard.now()));
        }
        Ok(senders)
    }

    fn publish(&mut self, records: Arc<[Record]>) {
        let mut posting = self.shard.posting();
        let mut posted = self.board.posted();
        posting.live.now = posting.live.now.max(posted.live.now);
        // The old world is dropped outside the lock.
        std::mem::swap(&mut *posted, &mut posting);
        drop(posted);
        if !records.is_empty() {
            let _ = self.commits.send(records);
        }
    }
}
