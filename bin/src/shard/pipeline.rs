//! Deciding one batch while the last is being committed. `send`, `simulate` and the serving loop
//! are each a pair of functions around [`Shard::pipeline`].

use std::sync::Arc;
use std::thread;

use crossbeam_channel::{Receiver, TryRecvError, bounded, unbounded};
use holdfast_world::{Record, Steering, World, WorldTime};

use super::committer::Committer;
use super::decider::{Decider, Slice};
use super::{Result, Shard};
use crate::outside::{BotFault, OutsideBots, Stage};

/// What the deciding thread knows of the committing one.
pub(super) struct Downstream {
    /// Closes when no more turns are wanted. A turn that waits for anything must also wait for it.
    pub ended: Receiver<()>,
    /// Has a message for each batch that has been committed.
    pub commits: Receiver<()>,
    /// How many batches have been handed over, less the messages taken from `commits`.
    pub unfinished: usize,
}

impl Downstream {
    /// Whether a batch that was handed over now would be committed at once.
    pub fn is_idle(&mut self) -> bool {
        self.unfinished -= self.commits.try_iter().count();
        self.unfinished == 0
    }

    pub fn has_ended(&self) -> bool {
        self.ended.try_recv() != Err(TryRecvError::Empty)
    }
}

impl Shard {
    /// Plays up to and including `time` as fast as it can, on two threads. `goes_on` sees the world
    /// after each commit; once it returns false, the play soon stops short.
    pub fn play_until(
        &mut self,
        time: WorldTime,
        goes_on: impl FnMut(&World) -> bool,
    ) -> Result<()> {
        self.play_beside(&mut OutsideBots::default(), time, goes_on).map(drop)
    }

    /// The same, halting for each turn of the outside `bots`. If one of them fails, the play ends
    /// at that instant, with all before it committed, and the fault is returned.
    pub(crate) fn play_beside(
        &mut self,
        bots: &mut OutsideBots,
        time: WorldTime,
        mut goes_on: impl FnMut(&World) -> bool,
    ) -> Result<Option<BotFault>> {
        let next_halt = |bots: &OutsideBots| bots.next_waking().unwrap_or(time).min(time);
        self.decider.steer_bots(Steering { silenced: bots.lords(), ..Steering::default() });
        self.skip_to(next_halt(bots));
        let mut fault = None;
        let slice = |decider: &mut Decider, _: &mut Downstream| {
            if !decider.is_leaping() {
                return Ok(None);
            }
            decider.turn(Slice::LONG, [])?;
            if !decider.is_leaping() && decider.now() < time && !decider.world().is_over() {
                match bots.take_turns(decider) {
                    Ok(()) => decider.skip_to(next_halt(bots)),
                    Err(failed) => fault = Some(failed),
                }
            }
            bots.hear(decider.unheard());
            Ok(Some(()))
        };
        self.without_records(|shard| {
            shard.pipeline(slice, |(), _, committer| Ok(goes_on(committer.world())))
        })?;
        Ok(fault)
    }

    /// Does `work` with batches that hold their records only as bytes, which is quicker.
    pub(super) fn without_records<T>(&mut self, work: impl FnOnce(&mut Shard) -> T) -> T {
        self.decider.keep_records(false);
        let done = work(self);
        self.decider.keep_records(true);
        done
    }

    /// Has another thread take `turn`s until one gives nothing, a commit fails or `committed`
    /// returns false. This thread commits each turn, and only then hands what it gave, with its
    /// records, to `committed`: the one place from which anything is answered or shown.
    pub(super) fn pipeline<T: Send>(
        &mut self,
        mut turn: impl FnMut(&mut Decider, &mut Downstream) -> Result<Option<T>> + Send,
        mut committed: impl FnMut(T, Arc<[Record]>, &mut Committer) -> Result<bool>,
    ) -> Result<()> {
        let (decider, committer) = (&mut self.decider, &mut self.committer);
        thread::scope(|scope| {
            let ((decided, batches), (going_on, ended)) = (bounded(1), bounded(0));
            let (report, commits) = unbounded();
            let mut downstream = Downstream { ended, commits, unfinished: 0 };
            let take_turns = move || {
                while !downstream.has_ended()
                    && let Some(given) = turn(decider, &mut downstream)?
                    && decided.send((decider.take_batch(), given)).is_ok()
                {
                    downstream.unfinished += 1;
                    downstream.is_idle();
                }
                Ok(())
            };
            let deciding = thread::Builder::new().name("decider".into());
            let deciding = (deciding.spawn_scoped(scope, take_turns))
                .map_err(|error| super::Error::Thread(error.to_string()))?;
            // Whatever has been decided is committed, even after `committed` has had enough.
            let mut going_on = Some(going_on);
            let written = batches.into_iter().try_for_each(|(batch, given)| {
                let records = committer.commit(batch)?;
                if !committed(given, records, committer)? {
                    going_on = None;
                }
                let _ = report.send(());
                Ok(())
            });
            drop(going_on);
            let played = deciding.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            written.and(played)
        })
    }
}
