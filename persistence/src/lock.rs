//! Who may change the log. The system frees both locks when their process dies.
//!
//! The writer's lock is held for as long as a log is open, and nobody waits for it. The mender's
//! is held briefly and waited for. The first is only ever tried under the second, so a reader
//! that is mending delays a starting shard and never turns it away.

use std::fs::{File, TryLockError};
use std::path::Path;

use crate::Result;
use crate::error::Doing;
use crate::layout::Layout;

#[derive(Debug)]
pub(crate) struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while a child that is being spawned shares the descriptor.
        let _ = self.0.unlock();
    }
}

/// The right to mend closed volumes.
pub(crate) struct Mender {
    layout: Layout,
    _lock: Lock,
}

impl Mender {
    pub fn wait(layout: &Layout) -> Result<Self> {
        let path = layout.mender_lock();
        let file = open(&path)?;
        file.lock().doing("lock", &path)?;
        Ok(Self { layout: layout.clone(), _lock: Lock(file) })
    }

    /// The right to change the newest volume, unless a writer has it.
    pub fn try_writer(&self) -> Result<Option<Lock>> {
        let path = self.layout.writer_lock();
        let file = open(&path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Lock(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error).doing("lock", &path),
        }
    }

    pub fn writer(&self) -> Result<Lock> {
        self.try_writer()?.ok_or_else(|| crate::Error::Locked(self.layout.folder.clone()))
    }
}

fn open(path: &Path) -> Result<File> {
    File::options().append(true).create(true).open(path).doing("open", path)
}
