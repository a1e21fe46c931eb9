//! A shard, turn by turn.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use holdfast_persistence::{Log, Snapshots};
use holdfast_world::{Order, Record, Reply, ShardEffect, World, WorldTime};

use super::committer::Committer;
use super::decider::{Decider, Slice};
use super::indexer::Indexer;
use super::play::Play;
use super::snapshots::Snapshotter;
use super::timekeeper::Timekeeper;
use super::{Backing, Cost, Downtime, Options, Result, SPEEDS};
use crate::folder::{Archive, Spacing, remove_stored_replays};

/// The one writer of a world.
///
/// Once opened it takes orders, and its time stands still until it is [started](Shard::start) or
/// told to [skip](Shard::skip_to). Dropping it loses nothing that a turn has returned;
/// [closing](Shard::close) also keeps the idle time since.
#[derive(Debug)]
pub struct Shard {
    folder: PathBuf,
    pub(super) decider: Decider,
    pub(super) committer: Committer,
}

/// What one turn committed.
#[derive(Debug)]
#[non_exhaustive]
pub struct Turn {
    /// What came of each order, in the order given.
    pub outcomes: Vec<Outcome>,
    /// The new records.
    pub records: Arc<[Record]>,
}

/// What came of an order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// What its sender is told.
    pub reply: Reply,
    /// What it asked of the shard. An order that is sent again asks nothing.
    pub(crate) effects: Vec<ShardEffect>,
    /// Nothing, unless it is a lord's.
    pub(crate) cost: Cost,
    /// It was sent again, and until it is committed `reply` may be only part of the first.
    pub(super) is_repeat: bool,
}

impl Outcome {
    /// One that has had no effect and no cost.
    pub(super) fn bare(reply: Reply) -> Outcome {
        Outcome { reply, effects: Vec::new(), cost: Cost::default(), is_repeat: false }
    }
}

impl Shard {
    /// Opens the world in `folder` for writing, mending its log if need be. A folder of an older
    /// format is converted first, after which older releases cannot open it.
    pub fn open(folder: impl AsRef<Path>, options: Options) -> Result<Shard> {
        let mut shard = Shard::open_as_it_is(folder.as_ref(), options)?;
        shard.commit()?;
        Ok(shard)
    }

    /// The same, but nothing is committed until its first turn.
    pub(crate) fn open_as_it_is(folder: &Path, options: Options) -> Result<Shard> {
        let log = Log::open(folder, options.log.clone())?;
        remove_stored_replays(folder);
        let archive = Archive::of(folder, log.reader()?).using_snapshots(options.uses_snapshots);
        let store = Snapshots::with(folder, &options.log);
        let mut spacing = Spacing::at_least(options.snapshot_spacing);
        let (world, now) = (spacing.rebuild(&archive, &options.log)?, archive.now()?);
        tracing::info!(seq = world.seq(), %now, "opened {}", folder.display());
        let time = Timekeeper::new(options.clock.clone(), archive.last_mark()?, now);
        let play = Play::resume(world, now, options.bots_play);
        let world = play.settled().clone();
        let decider = Decider::new(play, time);
        let in_background = options.log.background;
        let indexer = (in_background && options.keeps_index).then(|| Indexer::start(archive));
        let snapshots = Snapshotter::new(store, spacing, in_background, indexer);
        let committer = Committer::new(folder, log, world, snapshots, options.clock);
        Ok(Shard { folder: folder.to_owned(), decider, committer })
    }

    /// Has each commit from now on wait for `backing`.
    pub(crate) fn back_with(&mut self, backing: Arc<dyn Backing>) {
        self.committer.backing = Some(backing);
    }

    /// Starts the clock, at `speed` or else at the speed that it last had.
    ///
    /// # Panics
    ///
    /// If `speed` is not from 0.001 to 1,000,000,000.
    pub fn start(&mut self, speed: Option<f64>, downtime: Downtime) {
        assert!(speed.is_none_or(|speed| SPEEDS.contains(&speed)), "a speed must be in {SPEEDS:?}");
        self.decider.start(speed, downtime);
    }

    /// Has the next turns play up to and including `time`, as fast as they can.
    pub fn skip_to(&mut self, time: WorldTime) {
        self.decider.skip_to(time);
    }

    /// Plays a slice of what is due, decides `orders`, and commits it all at once.
    ///
    /// After an error no order was answered, and the shard is only good for closing.
    pub fn turn<'a>(&mut self, orders: impl IntoIterator<Item = &'a Order>) -> Result<Turn> {
        let mut outcomes = self.decider.turn(Slice::SHORT, orders)?;
        let records = self.commit()?;
        self.committer.fetch_first_replies(&mut outcomes);
        Ok(Turn { outcomes, records })
    }

    /// How much real time may pass before the next turn. With none, only an order can move the
    /// world. While the shard is behind its clock, it is zero.
    pub fn wait(&mut self) -> Option<Duration> {
        self.decider.wait()
    }

    /// Marks the stop, and finishes the chores so that the next opening has nothing to check.
    pub fn close(mut self) -> Result<()> {
        self.decider.mark_closing();
        self.commit()?;
        tracing::info!(seq = self.world().seq(), now = %self.now(), "closing");
        self.committer.close()
    }

    /// The world's folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The world as of the last commit.
    pub fn world(&self) -> &World {
        self.committer.world()
    }

    /// The time up to which everything has happened.
    pub fn now(&self) -> WorldTime {
        self.decider.now()
    }

    /// The time that the next turns will play up to.
    pub(crate) fn goal(&self) -> WorldTime {
        self.decider.goal()
    }

    /// Whether it is still catching up, or skipping.
    pub fn is_leaping(&self) -> bool {
        self.decider.is_leaping()
    }

    fn commit(&mut self) -> Result<Arc<[Record]>> {
        self.committer.commit(self.decider.take_batch())
    }
}
