//! Reaching a shard that runs on its own thread.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crossbeam_channel::Sender;
use holdfast_world::{Order, Record, Span, World, WorldTime};
use tokio::sync::{broadcast, oneshot, watch};

use super::pace::Pace;
use super::{Clock, Commits, Counters, Outcome, Reporter, Standing};

/// How many requests may wait for the loop, in each of its two queues.
const QUEUE: usize = 8192;

/// A way to a running shard, for any number of threads and tasks. Nothing here blocks, and
/// nothing done here can hold the shard up. Speed and pause are changed by sending orders.
#[derive(Clone, Debug)]
pub struct Handle {
    pub(super) requests: Sender<Request>,
    /// Lords wait apart, so that however many there are, the operator gets through.
    pub(super) lords_requests: Sender<Request>,
    pub(super) stop: Sender<()>,
    /// Set once the loop has heard the stop, so that its queues come to an end.
    pub(super) is_stopping: Arc<AtomicBool>,
    /// With none, the shard has no bucket.
    pub(super) reporter: Option<Arc<dyn Reporter>>,
    pub(super) clock: Arc<dyn Clock>,
    pub(super) board: Arc<Board>,
    /// Closed when the shard has stopped.
    pub(super) alive: watch::Receiver<()>,
}

#[derive(Debug)]
pub(super) enum Request {
    Orders(Vec<Order>, oneshot::Sender<Vec<Outcome>>),
    Step(Option<Span>, oneshot::Sender<WorldTime>),
}

/// Where the loop posts what it has committed.
#[derive(Debug)]
pub(super) struct Board {
    pub posted: Mutex<Posted>,
    pub commits: broadcast::WeakSender<Arc<[Record]>>,
}

#[derive(Debug)]
pub(super) struct Posted {
    pub live: Live,
    pub pace: Pace,
    /// The clock may be read as far as this before the loop has played any more.
    pub quiet_until: WorldTime,
}

/// A running world, as of its last commit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Live {
    /// The state after the last committed record.
    pub world: World,
    /// The world time now. Nothing has happened between the last record and this.
    pub now: WorldTime,
    /// World seconds for each real second, when the world is not paused.
    pub speed: f64,
    /// Whether the world is paused.
    pub paused: bool,
    /// Whether it is still playing the time that it missed. Orders wait until it has.
    pub catching_up: bool,
    /// What the shard has done since it was opened.
    #[doc(hidden)]
    pub counters: Counters,
}

/// Why an order got no reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unavailable {
    /// The queue is full. The order was not taken.
    #[error("the shard's queue is full; send the order again shortly")]
    Busy,
    /// The shard stopped first. The order may or may not be in the log.
    #[error("the shard has stopped; once it is back, send the order again with the same id")]
    Stopped,
    /// The shard is not its bucket's writer. The order was not taken.
    #[doc(hidden)]
    #[error("this shard only follows the world; send orders to the one whose /healthz is 200")]
    Following,
    /// The order may yet be carried out, once the bucket is back.
    #[doc(hidden)]
    #[error("the shard cannot reach its bucket; send the order again shortly, with the same id")]
    BucketAway,
}

impl Handle {
    /// Gives an order, and returns what came of it once that is durable.
    pub async fn send(&self, order: Order) -> Result<Outcome, Unavailable> {
        self.send_all(vec![order]).await?.pop().ok_or(Unavailable::Stopped)
    }

    /// Gives orders that are decided one after another and committed together.
    pub async fn send_all(&self, orders: Vec<Order>) -> Result<Vec<Outcome>, Unavailable> {
        self.ask(&self.requests, |reply| Request::Orders(orders, reply)).await
    }

    /// The same for an order that a lord has sent, which waits behind the operator's.
    pub(crate) async fn send_for_lord(&self, order: Order) -> Result<Outcome, Unavailable> {
        let asked = self.ask(&self.lords_requests, |reply| Request::Orders(vec![order], reply));
        asked.await?.pop().ok_or(Unavailable::Stopped)
    }

    /// Plays `span` of world time at once, paused or not; with none, plays the next instant at
    /// which anything is due. Returns the time reached.
    pub async fn step(&self, span: Option<Span>) -> Result<WorldTime, Unavailable> {
        self.ask(&self.requests, |reply| Request::Step(span, reply)).await
    }

    /// The world and its clock now.
    pub fn live(&self) -> Live {
        let mut posted = self.board.posted();
        if !posted.live.world.is_over() {
            let shown = posted.pace.time_at(self.clock.steady()).min(posted.quiet_until);
            posted.live.now = posted.live.now.max(shown);
        }
        posted.live.clone()
    }

    /// Looks at the world as of its last commit. The loop's next commit waits for `look`, so it
    /// must do no more than look something up.
    pub(crate) fn peek<T>(&self, look: impl FnOnce(&World) -> T) -> T {
        look(&self.board.posted().live.world)
    }

    /// How it stands with its bucket, if it has one.
    pub(crate) fn standing(&self) -> Option<Standing> {
        self.reporter.as_ref().map(|reporter| reporter.standing())
    }

    /// Fails as an order would, on a shard that is stopping, follows, or has lost its bucket.
    pub(crate) fn check_takes_orders(&self) -> Result<(), Unavailable> {
        if self.is_stopping.load(Relaxed) {
            return Err(Unavailable::Stopped);
        }
        self.standing().and_then(|standing| standing.refusal()).map_or(Ok(()), Err)
    }

    /// What `work`, which waits for the bucket if there is one, gives while that is worth waiting for.
    pub(crate) async fn unless_cut_off<T>(
        &self,
        work: impl Future<Output = T>,
    ) -> Result<T, Unavailable> {
        let Some(reporter) = &self.reporter else { return Ok(work.await) };
        tokio::select! {
            biased;
            done = work => Ok(done),
            refusal = reporter.refusal() => Err(refusal),
        }
    }

    /// How many requests are waiting for the loop.
    pub(crate) fn queued(&self) -> usize {
        self.requests.len() + self.lords_requests.len()
    }

    /// The records of each commit from now on; by then [`live`](Handle::live) and the mirror have
    /// them too.
    pub fn subscribe(&self) -> Commits {
        let sender = self.board.commits.upgrade();
        Commits(sender.map_or_else(|| broadcast::channel(1).1, |to| to.subscribe()))
    }

    /// Asks the shard to answer the orders that it has queued, and stop.
    pub fn stop(&self) {
        let _ = self.stop.try_send(());
    }

    /// Resolves once the shard has stopped, for whatever reason.
    pub async fn stopped(&self) {
        let _ = self.alive.clone().changed().await;
    }

    async fn ask<T>(
        &self,
        queue: &Sender<Request>,
        request: impl FnOnce(oneshot::Sender<T>) -> Request,
    ) -> Result<T, Unavailable> {
        self.check_takes_orders()?;
        // The bound is kept here because only an unbounded channel drops what is queued when its
        // receiver goes, which is how those who wait learn that the shard has stopped.
        if queue.len() >= QUEUE {
            return Err(if self.alive.has_changed().is_ok() {
                Unavailable::Busy
            } else {
                Unavailable::Stopped
            });
        }
        let (reply, replied) = oneshot::channel();
        queue.send(request(reply)).map_err(|_| Unavailable::Stopped)?;
        self.unless_cut_off(replied).await?.map_err(|_| Unavailable::Stopped)
    }
}

impl Board {
    pub fn posted(&self) -> MutexGuard<'_, Posted> {
        self.posted.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
