//! Deciding one batch while the last is being committed.

use std::thread;

use crossbeam_channel::bounded;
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
        let slice = |decider: &mut Decider| match decider.time.is_leaping() {
            true => decider.turn(Slice::LONG, []).map(Some),
            false => Ok(None),
        };
        self.overlap(slice, |_, world| goes_on(world))
    }

    /// Has another thread take `turn`s until one gives nothing, or `committed` returns false. This
    /// thread commits each turn, and hands what it gave to `committed`.
    pub(super) fn overlap<T: Send>(
        &mut self,
        mut turn: impl FnMut(&mut Decider) -> Result<Option<T>> + Send,
        mut committed: impl FnMut(T, &World) -> bool,
    ) -> Result<()> {
        let (decider, scribe) = (&mut self.decider, &mut self.scribe);
        let ((decided, batches), (stop, stops)) = (bounded(1), bounded(1));
        thread::scope(|scope| {
            let deciding = scope.spawn(move || {
                let kept = std::mem::take(&mut decider.play.keeps_records);
                let mut take_turns = || {
                    while stops.is_empty()
                        && let Some(given) = turn(decider)?
                    {
                        if decided.send((decider.play.take_batch(), given)).is_err() {
                            break;
                        }
                    }
                    Ok(())
                };
                let ended = take_turns();
                decider.play.keeps_records = kept;
                ended
            });
            // Whatever has been decided is committed, even after a stop.
            let written = batches.into_iter().try_for_each(|(batch, given)| {
                scribe.commit(batch)?;
                if !committed(given, &scribe.world) {
                    let _ = stop.try_send(());
                }
                Ok(())
            });
            let played = deciding.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            written.and(played)
        })
    }
}
