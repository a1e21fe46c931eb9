//! Deciding one batch while the last is being committed.

use std::thread;

use crossbeam_channel::{Receiver, TryRecvError, bounded};
use holdfast_world::{World, WorldTime};

use super::decider::{Decider, Slice};
use super::{Result, Shard};

impl Shard {
    /// Plays up to and including `time` as fast as it can, on two threads. `goes_on` sees the world
    /// after each commit; once it returns false, the play soon stops short.
    pub fn play_until(
        &mut self,
        time: WorldTime,
        mut goes_on: impl FnMut(&World) -> bool,
    ) -> Result<()> {
        self.skip_to(time);
        let slice = |decider: &mut Decider, _: &Receiver<()>| match decider.time.is_leaping() {
            true => decider.turn(Slice::LONG, []).map(Some),
            false => Ok(None),
        };
        self.overlap(slice, |_, world| goes_on(world))
    }

    /// Has another thread take `turn`s until one gives nothing, a commit fails or `committed`
    /// returns false. This thread commits each turn, and hands what it gave to `committed`.
    ///
    /// A turn that waits for anything must also wait for its receiver, which closes at the end.
    pub(super) fn overlap<T: Send>(
        &mut self,
        mut turn: impl FnMut(&mut Decider, &Receiver<()>) -> Result<Option<T>> + Send,
        mut committed: impl FnMut(T, &World) -> bool,
    ) -> Result<()> {
        let (decider, scribe) = (&mut self.decider, &mut self.scribe);
        thread::scope(|scope| {
            let ((decided, batches), (going_on, ended)) = (bounded(1), bounded(0));
            let deciding = scope.spawn(move || {
                let kept = std::mem::take(&mut decider.play.keeps_records);
                let mut take_turns = || {
                    while ended.try_recv() == Err(TryRecvError::Empty)
                        && let Some(given) = turn(decider, &ended)?
                    {
                        if decided.send((decider.play.take_batch(), given)).is_err() {
                            break;
                        }
                    }
                    Ok(())
                };
                let played = take_turns();
                decider.play.keeps_records = kept;
                played
            });
            // Whatever has been decided is committed, even after `committed` has had enough.
            let mut going_on = Some(going_on);
            let written = batches.into_iter().try_for_each(|(batch, given)| {
                scribe.commit(batch)?;
                if !committed(given, &scribe.world) {
                    going_on = None;
                }
                Ok(())
            });
            drop(going_on);
            let played = deciding.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            written.and(played)
        })
    }
}
