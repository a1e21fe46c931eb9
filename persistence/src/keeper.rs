//! The writer's chores that no reply waits for: syncing the mirror, and closing full volumes
//! and passing them on to be sealed.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use crate::error::Doing;
use crate::layout::Layout;
use crate::sealer::Sealer;
use crate::volume::Volume;
use crate::{Disk, Error, Options, Position, Result, mend};

/// The mirror and the head are synced this long after a commit, at the latest.
const SYNC_DELAY: Duration = Duration::from_millis(500);
/// A writer that is this far ahead of its chores waits for them.
const MAX_CHORES: usize = 8;

/// A volume that takes no more commits.
pub(crate) struct Full {
    pub number: u32,
    pub sled: Volume,
    pub end: Position,
}

enum Chore {
    SyncSoon(u32),
    Close(Full),
}

#[derive(Clone, Debug)]
struct Chores {
    disk: Arc<dyn Disk>,
    layout: Layout,
    sealer: Option<Arc<Sealer>>,
}

#[derive(Debug)]
pub(crate) struct Keeper {
    chores: Chores,
    thread: Option<(Sender<Chore>, JoinHandle<Result<()>>)>,
    /// The volume whose sync was last asked for, and a time before which it will not begin.
    asked: Option<(u32, Instant)>,
}

impl Keeper {
    pub fn start(options: &Options, layout: Layout, sealer: Option<Sealer>) -> Result<Self> {
        let chores = Chores { disk: options.disk.clone(), layout, sealer: sealer.map(Arc::new) };
        let mut thread = None;
        if options.background {
            let (send, receive) = crossbeam_channel::bounded(MAX_CHORES);
            let own = chores.clone();
            let keeper = thread::Builder::new().name("log-keeper".into());
            let started = keeper.spawn(move || own.work(&receive));
            thread = Some((send, started.doing("start a thread for", &chores.layout.log)?));
        }
        Ok(Self { chores, thread, asked: None })
    }

    /// Returns the error that stopped the background thread, if one has.
    pub fn check(&mut self) -> Result<()> {
        match &self.thread {
            Some((_, thread)) if thread.is_finished() => self.finish(),
            _ => Ok(()),
        }
    }

    /// Sees to it that what has just been written to a volume's mirror is synced soon.
    pub fn sync_soon(&mut self, volume: u32) {
        let now = Instant::now();
        let Some((chores, _)) = &self.thread else { return };
        if self.asked.is_none_or(|(asked, due)| asked != volume || due <= now) {
            self.asked = Some((volume, now + SYNC_DELAY));
            // A thread that has stopped gives its reason at the next check.
            let _ = chores.send(Chore::SyncSoon(volume));
        }
    }

    pub fn close(&mut self, full: Full) -> Result<()> {
        match &self.thread {
            Some((chores, _)) => chores.send(Chore::Close(full)).or_else(|_| self.finish()),
            None => self.chores.close_and_seal(full),
        }
    }

    /// Closes the newest volume, which is not sealed. The chores must be finished.
    pub fn close_newest(&self, newest: Full) -> Result<()> {
        self.chores.close(newest)
    }

    /// Waits for the chores in hand, sealing too. Later ones are done on the caller's thread.
    pub fn finish(&mut self) -> Result<()> {
        self.chores.sealer = None;
        let Some((chores, thread)) = self.thread.take() else { return Ok(()) };
        drop(chores);
        thread.join().unwrap_or(Err(Error::Stopped))
    }
}

impl Chores {
    fn work(&self, chores: &Receiver<Chore>) -> Result<()> {
        let mut due: Option<(u32, Instant)> = None;
        loop {
            let chore = match due {
                Some((_, at)) => chores.recv_deadline(at),
                None => chores.recv().map_err(RecvTimeoutError::from),
            };
            match chore {
                Ok(Chore::Close(full)) => {
                    // Closing syncs its mirror, which is soon gone.
                    due.take_if(|(volume, _)| *volume == full.number);
                    self.close_and_seal(full)?;
                }
                Ok(Chore::SyncSoon(volume)) => {
                    // The writer asks again for one volume only once the last sync is due.
                    if due.is_some_and(|(waiting, _)| waiting == volume) {
                        self.sync(volume)?;
                    }
                    due = Some((volume, Instant::now() + SYNC_DELAY));
                }
                Err(RecvTimeoutError::Timeout) => {
                    due.take().map_or(Ok(()), |(volume, _)| self.sync(volume))?;
                }
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
        }
    }

    fn sync(&self, volume: u32) -> Result<()> {
        let segment = self.layout.segment(volume);
        self.disk.sync_path(&segment)?;
        self.disk.sync_name(&segment)?;
        self.disk.sync_path(&self.layout.head())
    }

    fn close_and_seal(&self, full: Full) -> Result<()> {
        let number = full.number;
        self.close(full)?;
        self.sealer.iter().for_each(|sealer| sealer.take(number));
        Ok(())
    }

    fn close(&self, full: Full) -> Result<()> {
        full.sled.close(&*self.disk)?;
        self.disk.sync_path(&self.layout.head())?;
        mend::stamp(&*self.disk, &self.layout, full.number, &full.end)
    }
}
