//! A shard on threads of its own, and the committing side of it: publish, then reply.

use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use holdfast_world::{Record, WorldTime};
use tokio::sync::{broadcast, watch};

use super::committer::Committer;
use super::decider::Status;
use super::handle::{Board, Posted};
use super::intake::{Intake, Owed};
use super::{Counters, Error, Handle, Live, Reporter, Result, Shard};

/// How many commits a subscriber may fall behind.
pub(super) const BACKLOG: usize = 512;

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
        let (lords_request, lords_requests) = crossbeam_channel::unbounded();
        let (stop, stops) = crossbeam_channel::bounded(1);
        let (commits, (living, alive)) = (broadcast::Sender::new(BACKLOG), watch::channel(()));
        let posted = Mutex::new(posting(self.decider.status(), &self.committer));
        let board = Arc::new(Board { posted, commits: commits.downgrade() });
        let clock = self.decider.clock();
        let reporter = self.committer.backing.clone().map(|backing| backing as Arc<dyn Reporter>);
        let intake = Intake::new(requests, lords_requests, stops, reporter.is_some());
        let handle = Handle {
            requests: request,
            lords_requests: lords_request,
            stop,
            is_stopping: intake.is_stopping.clone(),
            reporter,
            clock,
            board: board.clone(),
            alive,
        };
        let runner = Runner { board, commits };
        let thread = thread::Builder::new().name("shard".into()).spawn(move || {
            let _living = living;
            runner.run(self, intake)
        });
        Ok(Running { handle, thread: thread.map_err(|error| Error::Thread(error.to_string()))? })
    }
}

struct Runner {
    board: Arc<Board>,
    commits: broadcast::Sender<Arc<[Record]>>,
}

impl Runner {
    fn run(self, mut shard: Shard, mut intake: Intake) -> Result<()> {
        let served = shard.pipeline(
            |decider, downstream| intake.fill_batch(decider, downstream),
            |(mut owed, status), records, committer| {
                owed.replies.iter_mut().for_each(|(_, it)| committer.fetch_first_replies(it));
                self.publish(posting(status, committer), records);
                answer(owed, status.now);
                Ok(true)
            },
        );
        let mut posted = self.board.posted();
        posted.quiet_until = WorldTime::ZERO;
        if served.is_ok() {
            posted.live.now = shard.now();
        }
        drop(posted);
        served.and(shard.close())
    }

    fn publish(&self, mut posting: Posted, records: Arc<[Record]>) {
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

/// A sender that has gone away has had its order carried out all the same.
fn answer(owed: Owed, now: WorldTime) {
    owed.replies.into_iter().for_each(|(sender, outcomes)| _ = sender.send(outcomes));
    owed.steps.into_iter().for_each(|sender| _ = sender.send(now));
}

/// What readers are shown, given the decider's status at the end of the last committed batch.
fn posting(status: Status, committer: &Committer) -> Posted {
    let Status { now, pace, next_due, is_catching_up, counters, .. } = status;
    let Counters { accepted, refused, timer_lag, .. } = counters;
    let live = Live {
        world: committer.world().clone(),
        now,
        speed: pace.speed,
        paused: pace.paused,
        catching_up: is_catching_up,
        counters: Counters { accepted, refused, timer_lag, ..committer.counters() },
    };
    let quiet_until = next_due.map_or(u64::MAX, |due| due.millis().saturating_sub(1));
    Posted { live, pace, quiet_until: WorldTime::from_millis(quiet_until) }
}
