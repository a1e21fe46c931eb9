//! The loop's body.

use std::path::{Path, PathBuf};
use std::time::Duration;

use holdfast_persistence::{Commit, Log, Snapshots};
use holdfast_world::{Order, Record, Reply, ShardEffect, World, WorldTime};

use super::play::Play;
use super::replays::Replayer;
use super::snapshots::Snapshotter;
use super::timekeeper::Timekeeper;
use super::{Counters, Downtime, Error, Options, Result, SPEEDS};
use crate::folder::{Archive, Mark, Replays, Spacing};

/// A turn plays no further instant once it has made this many records, or taken this long.
const SLICE_RECORDS: usize = 4096;
const SLICE_TIME: Duration = Duration::from_millis(50);

/// The one writer of a world.
///
/// Once opened it takes orders, and its time stands still until it is [started](Shard::start) or
/// told to [skip](Shard::skip_to). Dropping it loses nothing that a turn has returned;
/// [closing](Shard::close) also keeps the idle time since.
#[derive(Debug)]
pub struct Shard {
    folder: PathBuf,
    pub(super) play: Play,
    pub(super) time: Timekeeper,
    counters: Counters,
    commit: Commit,
    /// How many of the play's records are in `commit`.
    staged: usize,
    snapshots: Snapshotter,
    pub(super) replays: Replayer,
    // Last, so that the folder stays locked until the caches are written.
    log: Log,
}

/// What one turn committed.
#[derive(Debug)]
#[non_exhaustive]
pub struct Turn {
    /// What came of each order, in the order given.
    pub outcomes: Vec<Outcome>,
    /// The new records.
    pub records: Vec<Record>,
}

/// What came of an order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// What its sender is told.
    pub reply: Reply,
    /// What it asked of the shard. An order that is sent again asks nothing.
    pub(crate) effects: Vec<ShardEffect>,
}

impl Shard {
    /// Opens the world in `folder` for writing, mending its log if need be.
    pub fn open(folder: impl AsRef<Path>, options: Options) -> Result<Shard> {
        let folder = folder.as_ref();
        let log = Log::open(folder, options.log.clone())?;
        let archive = Archive::of(folder, log.reader()?).using_snapshots(options.uses_snapshots);
        let store = Snapshots::on(folder, options.log.disk.clone());
        let mut spacing = Spacing::at_least(options.snapshot_spacing);
        let (world, now) = (spacing.rebuild(&archive, &store)?, archive.now()?);
        tracing::info!(seq = world.seq(), %now, "opened {}", folder.display());
        let mut shard = Shard {
            folder: folder.to_owned(),
            play: Play::resume(world, now, options.bots_play),
            time: Timekeeper::new(options.clock, archive.last_mark()?, now),
            counters: Counters { log_bytes: log.end().bytes, ..Counters::default() },
            commit: Commit::new(),
            staged: 0,
            snapshots: Snapshotter::new(archive, store, spacing, options.log.background),
            replays: Replayer::new(Replays::of(folder)),
            log,
        };
        shard.play.game.upgrade(&mut shard.play.records);
        shard.commit()?;
        Ok(shard)
    }

    /// Starts the clock, at `speed` or else at the speed that it last had.
    ///
    /// # Panics
    ///
    /// If `speed` is not from 0.001 to 1,000,000,000.
    pub fn start(&mut self, speed: Option<f64>, downtime: Downtime) {
        assert!(speed.is_none_or(|speed| SPEEDS.contains(&speed)), "a speed must be in {SPEEDS:?}");
        self.time.start(self.now(), speed, downtime);
    }

    /// Has the next turns play up to and including `time`, as fast as they can.
    pub fn skip_to(&mut self, time: WorldTime) {
        self.time.skip_to(time);
    }

    /// Plays a slice of what is due, decides `orders`, and commits it all at once.
    ///
    /// After an error no order was answered, and the shard is only good for closing.
    pub fn turn<'a>(&mut self, orders: impl IntoIterator<Item = &'a Order>) -> Result<Turn> {
        let mut orders = orders.into_iter().peekable();
        let has_orders = orders.peek().is_some();
        // Nobody gives orders in the past of a world that is catching up.
        let must_arrive = has_orders && self.time.is_catching_up();
        self.play_slice(must_arrive)?;
        if has_orders {
            let mark = self.time.mark_before_orders(self.now());
            self.stage(mark);
        }
        let outcomes = orders.map(|order| self.decide(order)).collect();
        let mark = self.time.mark_after_turn(self.now());
        self.stage(mark);
        Ok(Turn { outcomes, records: self.commit()? })
    }

    /// How much real time may pass before the next turn. With none, only an order can move the
    /// world. While the shard is behind its clock, it is zero.
    pub fn wait(&mut self) -> Option<Duration> {
        let due = self.play.game.next_due();
        self.time.wait_for(due)
    }

    /// Marks the stop, and finishes the chores so that the next opening has nothing to check.
    pub fn close(mut self) -> Result<()> {
        let mark = self.time.closing_mark(self.now());
        self.stage(mark);
        self.commit()?;
        tracing::info!(seq = self.world().seq(), now = %self.now(), "closing");
        self.replays.finish();
        drop(self.snapshots);
        Ok(self.log.close()?)
    }

    /// The world's folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The world as of the last commit.
    pub fn world(&self) -> &World {
        &self.play.committed
    }

    /// The time up to which everything has happened.
    pub fn now(&self) -> WorldTime {
        self.play.game.now()
    }

    /// The time that the next turns will play up to.
    pub(crate) fn goal(&self) -> WorldTime {
        self.time.goal()
    }

    /// Whether it is still catching up, or skipping.
    pub fn is_leaping(&self) -> bool {
        self.time.is_leaping()
    }

    /// What it has done since it was opened.
    pub(crate) fn counters(&self) -> Counters {
        self.counters
    }

    fn play_slice(&mut self, must_arrive: bool) -> Result<()> {
        let (goal, began) = (self.time.goal(), self.time.clock.steady());
        if let Some(due) = self.play.game.next_due().filter(|due| *due <= goal) {
            self.counters.timer_lag = self.time.lateness(due);
        }
        while self.play.step(goal)? {
            let is_spent = self.play.records.len() >= SLICE_RECORDS
                || self.time.clock.steady() >= began + SLICE_TIME;
            if is_spent && !must_arrive {
                return Ok(());
            }
        }
        let mark = self.time.arrive(self.now());
        self.stage(mark);
        Ok(())
    }

    fn decide(&mut self, order: &Order) -> Outcome {
        let first = self.play.records.len();
        let reply = self.play.send(order);
        let effects: Vec<_> =
            self.play.records[first..].iter().flat_map(Record::shard_effects).collect();
        for effect in &effects {
            self.time.obey(effect, self.play.game.now());
        }
        *if reply.is_ok() { &mut self.counters.accepted } else { &mut self.counters.refused } += 1;
        Outcome { reply, effects }
    }

    /// Adds the records so far to the commit, and then `mark`.
    fn stage(&mut self, mark: Option<Mark>) {
        for record in &self.play.records[self.staged..] {
            self.commit.record_with(record.time().millis(), |out| record.encode_into(out));
        }
        self.staged = self.play.records.len();
        if let Some(mark) = mark {
            self.commit.note(&mark.encode());
        }
    }

    fn commit(&mut self) -> Result<Vec<Record>> {
        self.stage(None);
        if self.commit.is_empty() {
            return Ok(Vec::new());
        }
        let (began, last_good) = (self.time.clock.steady(), self.world().seq());
        let end =
            self.log.commit(&self.commit).map_err(|cause| Error::Write { cause, last_good })?;
        let took = self.time.clock.steady() - began;
        tracing::debug!(seq = end.seq, records = self.staged, ?took, "committed");
        self.counters.count_commit(took, end.bytes);
        // A commit that changes the rules leaves its battles to be fought again when asked for.
        if self.play.committed.rules() == self.play.game.world().rules() {
            self.replays.after_commit(&self.play.records, self.play.committed.rules());
        }
        let records = self.play.settle();
        if !records.is_empty() {
            self.snapshots.after_commit(self.commit.bytes(), &self.play.committed, end.hash);
        }
        self.commit.clear();
        self.staged = 0;
        Ok(records)
    }
}
