//! A shard that has a bucket. It follows the writer, or is the writer, and may change from one to
//! the other any number of times. `run --replicate` and `follow` differ only in how they begin.

mod following;
mod options;
mod writing;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};
use holdfast_persistence::holds_log;

pub(super) use self::options::{Access, Conduct, Reached};
use super::news::News;
use super::run::{Playing, Telling};
use super::serving::{self, Serving};
use super::{Global, Output, Result, demo, note, opening, progress};
use crate::bucket::protocol::{Compaction, Follower, Identity, Replica, Writer};
use crate::bucket::{self, Error, Folder, Membership, Outages, finish, persist};
use crate::http::{Listener, Server};
use crate::shard::{Handle, Options, Shard};
use crate::signals;
use crate::tokens::Tokens;
use crate::webhook::Webhook;

/// The wait after a request that failed.
const RETRY: Duration = Duration::from_millis(250);

/// What was asked for.
pub(super) struct Plan {
    pub url: String,
    pub dir: PathBuf,
    /// Whether a bucket with no world is given this one.
    pub fills: bool,
    pub speed: Option<f64>,
    pub conduct: Conduct,
    pub playing: Playing,
    pub telling: Telling,
    pub serving: Serving,
}

/// How a time as a follower or as the writer ends.
enum Change {
    Follow,
    Write(Box<Writer>),
    Stop,
}

struct Node<'a> {
    plan: Plan,
    reached: Reached,
    global: Global,
    out: &'a mut Output,
    listener: Listener,
    /// Only the writer posts to it.
    webhook: Option<Webhook>,
    stop: Stop,
    /// The id by which the bucket knows this folder.
    folder_id: u64,
    /// Whether an earlier start has raced this bucket's store.
    had_raced: bool,
    has_served: bool,
    has_written: bool,
}

pub(super) fn run(plan: Plan, global: Global, out: &mut Output) -> Result {
    let (stop, reached) = (Stop::on_signal()?, plan.conduct.access.reach(&plan.url)?);
    let (webhook, listener) = (plan.telling.webhook()?, plan.serving.bind(&plan.dir)?);
    let had = Membership::of(&plan.dir)?;
    let folder_id = had.as_ref().map_or_else(bucket::random, |had| Ok(had.folder))?;
    let had_raced = had.is_some_and(|had| had.has_raced && had.url == reached.address.to_string());
    let (has_served, has_written) = (false, false);
    let mut node = Node {
        plan,
        reached,
        global,
        out,
        listener,
        webhook,
        stop,
        folder_id,
        had_raced,
        has_served,
        has_written,
    };
    if node.inspect().map_err(|error| node.reached.failure(error))? {
        node.fill()?;
    }
    let mut change = Change::Follow;
    while !matches!(change, Change::Stop) {
        change = match change {
            Change::Write(writer) => node.write(*writer)?,
            _ if node.stop.comes_within(Duration::ZERO) => Change::Stop,
            _ => node.follow()?,
        };
    }
    Ok(())
}

impl Node<'_> {
    /// Refuses a bucket that will not do, and says whether it is to be filled.
    fn inspect(&self) -> bucket::Result<bool> {
        let bucket = &*self.reached.bucket;
        let mut folder = Folder::look_at(&self.plan.dir)?;
        let (dir, url) = (&self.plan.dir, self.reached.address.to_string());
        let is_known = Membership::of(dir)?.is_some_and(|had| had.url == url);
        // A bucket that has never been reached is more likely mistyped than away.
        let mut outages = Outages::default();
        while is_known && matches!(outages.note(self.join(&mut folder)), Ok(None)) {
            if self.stop.comes_within(RETRY) {
                return Ok(false);
            }
        }
        let is_empty = match persist(|| self.join(&mut folder)) {
            Err(Error::Empty) if self.plan.fills => true,
            joined => {
                joined.and_then(|it| persist(|| finish(it.find_gaps(bucket)))).map(|()| false)?
            }
        };
        if is_empty && is_known {
            return Err(Error::local(format!(
                "{url} had this world, and is now empty. If it is a disk, see that it is mounted. \
                 To fill it anew, delete {}",
                Membership::path(dir).display()
            )));
        }
        if self.plan.conduct.take_over_after.is_some() {
            persist(|| bucket::probe(&bucket.store, bucket::random()?, !self.had_raced))?;
        }
        Ok(is_empty)
    }

    fn fill(&self) -> Result {
        let dir = &self.plan.dir;
        if !holds_log(dir) {
            demo::found(dir, self.plan.speed, self.plan.playing.bots)?;
        }
        // Opening it takes the lock, and any snapshots that it lacks.
        let _shard = Shard::open_as_it_is(dir, self.options())?;
        self.upload(&mut Folder::look_at(dir)?).map_err(|error| self.reached.failure(error))
    }

    fn upload(&self, folder: &mut Folder) -> bucket::Result {
        let (bucket, end) = (&*self.reached.bucket, folder.end());
        note(format!("Uploading the world to {}, up to record {}.", self.reached.address, end.seq));
        let (mut compaction, bar) =
            (Compaction::first(bucket::random()?, end), progress::of_records(end.seq));
        while !self.stop.comes_within(Duration::ZERO)
            && !persist(|| finish(compaction.step(bucket, folder)))?
        {
            bar.set_position(compaction.reached().seq);
        }
        Ok(())
    }

    fn options(&self) -> Options {
        opening::options(self.global, self.plan.playing.bots)
    }

    fn join(&self, folder: &mut Folder) -> bucket::Result<Follower> {
        let me = Identity { folder: self.folder_id, run: bucket::random()? };
        finish(Follower::join(&*self.reached.bucket, folder, me, self.plan.conduct.poll()))
    }

    /// Serves `shard` until it stops. Between two shards, connections wait to be accepted.
    fn serve(&mut self, shard: &Handle, tokens: Arc<Tokens>) -> Result<Served> {
        let (Plan { dir, serving, telling, .. }, listener) = (&self.plan, self.listener.share()?);
        let server = listener.serve_with(dir, shard.clone(), tokens, serving.limits())?;
        if !std::mem::replace(&mut self.has_served, true) {
            serving::announce(&server, telling.quiet, None, self.out)?;
        }
        Ok(Served { server, news: telling.news(Vec::new(), shard, dir, self.global) })
    }
}

struct Served {
    server: Server,
    news: Option<News>,
}

impl Served {
    /// Waits for the last replies of a shard that has stopped.
    fn join(self) {
        self.server.join();
        self.news.into_iter().for_each(News::finish);
    }
}

/// Ctrl-C or SIGTERM, which once it has come stays for all to see.
#[derive(Clone)]
struct Stop(Sender<()>, Receiver<()>);

impl Stop {
    fn on_signal() -> Result<Stop> {
        let (come, comes) = crossbeam_channel::bounded(1);
        let stop = Stop(come, comes);
        let signalled = stop.clone();
        signals::on_stop(move || signalled.come())?;
        Ok(stop)
    }

    fn come(&self) {
        let _ = self.0.try_send(());
    }

    fn comes_within(&self, time: Duration) -> bool {
        self.1.recv_timeout(time).map(|()| self.come()).is_ok()
    }
}
