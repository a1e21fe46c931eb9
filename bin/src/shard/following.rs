//! A shard that decides nothing: it commits what another has decided, and shows it to readers.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use holdfast_persistence::Commit;
use holdfast_world::{Game, Record, WorldTime};
use tokio::sync::{broadcast, watch};

use super::batch::Batch;
use super::committer::Committer;
use super::handle::{Board, Posted};
use super::pace::Pace;
use super::runner::BACKLOG;
use super::{Handle, Live, Options, Reporter, Result, Shard};
use crate::folder::{self, Archive, Mark, MarkKind};

#[derive(Debug)]
pub(crate) struct Following {
    folder: PathBuf,
    /// From the latest time that the log shows, and the moment that it came here.
    pace: Pace,
    handle: Handle,
    commits: broadcast::Sender<Arc<[Record]>>,
    committer: Committer,
    _living: watch::Sender<()>,
}

impl Following {
    /// Opens the world in `folder`, and adds nothing to it.
    pub fn open(folder: &Path, options: Options, reporter: Arc<dyn Reporter>) -> Result<Following> {
        let clock = options.clock.clone();
        let shard = Shard::open_as_it_is(folder, options)?;
        let (time, at) = (shard.now(), clock.steady());
        let mut pace = Pace { time, at, speed: 1.0, paused: false, started: false };
        Archive::open(folder)?.last_mark()?.into_iter().for_each(|mark| obey(&mut pace, mark));

        let committer = shard.committer;
        let (commits, (_living, alive)) = (broadcast::Sender::new(BACKLOG), watch::channel(()));
        let posted = Mutex::new(posting(&committer, pace));
        let handle = Handle {
            requests: crossbeam_channel::unbounded().0,
            lords_requests: crossbeam_channel::unbounded().0,
            stop: crossbeam_channel::bounded(1).0,
            is_stopping: Arc::default(),
            reporter: Some(reporter),
            clock,
            board: Arc::new(Board { posted, commits: commits.downgrade() }),
            alive,
        };
        Ok(Following { folder: folder.to_owned(), pace, handle, commits, committer, _living })
    }

    /// A way to read it. It takes no orders, and stops only when it is closed.
    pub fn handle(&self) -> Handle {
        self.handle.clone()
    }

    pub fn commit(&mut self, commit: Commit) -> Result<()> {
        let (mut world, mut records, mut pace) =
            (self.committer.world().clone(), vec![], self.pace);
        for (time, bytes) in commit.entries() {
            if time.is_none() {
                Mark::decode(bytes).into_iter().for_each(|mark| obey(&mut pace, mark));
                continue;
            }
            let record = Record::decode(bytes).map_err(|cause| {
                let (folder, seq) = (self.folder.clone(), world.seq() + 1);
                folder::Error::Unreadable { folder, seq, cause }
            })?;
            world.apply(&record);
            pace.time = pace.time.max(record.time());
            records.push(record);
        }
        let world = (!records.is_empty()).then_some(world);
        let records = self.committer.commit(Batch { commit, records, world })?;
        self.pace = Pace { at: self.handle.clock.steady(), ..pace };

        let mut posting = posting(&self.committer, self.pace);
        let mut posted = self.handle.board.posted();
        // A commit that was slow to come does not turn the clock back.
        posting.live.now = posting.live.now.max(posted.live.now.min(posting.quiet_until));
        std::mem::swap(&mut *posted, &mut posting);
        drop(posted);
        if !records.is_empty() {
            let _ = self.commits.send(records);
        }
        Ok(())
    }

    pub fn close(self) -> Result<()> {
        self.committer.close()
    }
}

fn obey(pace: &mut Pace, mark: Mark) {
    if mark.kind != MarkKind::Dated {
        (pace.speed, pace.paused) = (mark.speed, mark.paused);
        (pace.time, pace.started) = (pace.time.max(mark.time), mark.kind != MarkKind::Stopped);
    }
}

/// The clock runs on as far as the next timer, which only the writer can decide.
fn posting(committer: &Committer, pace: Pace) -> Posted {
    let mut game = Game::resume(committer.world().clone(), pace.time);
    game.let_bots_play(false);
    let quiet_until = game.next_due().map_or(u64::MAX, |due| due.millis().saturating_sub(1));
    let live = Live {
        world: committer.world().clone(),
        now: pace.time,
        speed: pace.speed,
        paused: pace.paused,
        catching_up: false,
        counters: committer.counters(),
    };
    Posted { live, pace, quiet_until: WorldTime::from_millis(quiet_until) }
}
