//! Founding a log, all at once.

use std::path::Path;
use std::sync::Arc;

use crate::error::Doing;
use crate::layout::{Layout, clear};
use crate::lock::{Lock, Mender};
use crate::{Commit, Disk, Error, Log, Options, Position, Result};

/// A log in the making. Until it is published its folder holds no log, and dropping it or
/// crashing leaves the folder free to be founded again.
#[derive(Debug)]
pub struct Draft {
    log: Log,
    disk: Arc<dyn Disk>,
    remains: Remains,
}

/// Removes an unpublished draft, while the folder is still ours.
#[derive(Debug)]
struct Remains {
    layout: Layout,
    _lock: Arc<Lock>,
}

impl Drop for Remains {
    fn drop(&mut self) {
        let _ = clear(&self.layout.log);
    }
}

impl Draft {
    /// Starts a log in a folder that is new or empty.
    pub fn begin(folder: &Path, options: Options) -> Result<Self> {
        let (layout, disk) = (Layout::draft(folder), options.disk.clone());
        layout.check_vacant()?;
        disk.create_folder(folder)?;
        let lock = Arc::new(Mender::wait(&layout)?.writer()?);
        // Another founder may have finished in the meantime.
        layout.check_vacant()?;
        clear(&layout.log)?;
        let remains = Remains { layout: layout.clone(), _lock: lock.clone() };
        Ok(Self { log: Log::create(layout, options, lock)?, disk, remains })
    }

    /// Adds a commit, and returns the draft's new end.
    pub fn commit(&mut self, commit: &Commit) -> Result<Position> {
        self.log.commit(commit)
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.remains.layout
    }

    /// Makes the draft the folder's log, closed and durable, and returns its end.
    pub fn publish(self) -> Result<Position> {
        let Self { log, disk, remains } = self;
        let (end, draft) = (log.end(), &remains.layout);
        if end.seq == 0 {
            return Err(Error::BadCommit("a log is founded with at least one record".into()));
        }
        log.close()?;
        disk.sync_folder(&draft.log).doing("sync", &draft.log)?;
        disk.move_durably(&draft.log, &Layout::of(&draft.folder).log)?;
        Ok(end)
    }
}
