//! The seam between the log and storage, where tests inject faults.

use std::fmt::Debug;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::Result;
use crate::error::{Doing, if_present};

/// A change to storage, any of which may fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Step {
    /// Opening or creating a sled database.
    OpenSled,
    /// Handing a batch to sled.
    Insert,
    /// Having sled write its buffers.
    Flush,
    /// Writing to a plain file.
    Write,
    /// Making a file's contents durable.
    SyncFile,
    /// Making a folder's entries durable.
    SyncFolder,
    /// Renaming a file or folder.
    Rename,
    /// Removing a file or folder.
    Remove,
}

/// Storage. The provided methods are the real thing.
pub trait Disk: Debug + Send + Sync {
    /// Called before each step that has no method of its own; an error stands for the step's failure.
    fn before(&self, _step: Step) -> io::Result<()> {
        Ok(())
    }

    /// Writes all of `bytes` at the file's cursor.
    fn write(&self, mut file: &File, bytes: &[u8]) -> io::Result<()> {
        file.write_all(bytes)
    }

    /// Makes the contents of `file`, which is at `path`, survive a power cut.
    fn sync_file(&self, file: &File, _path: &Path) -> io::Result<()> {
        file.sync_data()
    }

    /// Makes the names in a folder survive a power cut.
    fn sync_folder(&self, path: &Path) -> io::Result<()> {
        if cfg!(unix) { File::open(path)?.sync_all() } else { Ok(()) }
    }

    /// Renames a file or folder.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }
}

/// The operating system's storage.
#[derive(Clone, Copy, Debug, Default)]
pub struct RealDisk;

impl Disk for RealDisk {}

impl dyn Disk + '_ {
    /// Writes a file that can be made again, and so is not synced.
    pub(crate) fn write_cache(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        File::create(path).and_then(|file| self.write(&file, bytes)).doing("write", path)
    }

    /// Writes, syncs and renames, so that `path` is at all times the old file or the new.
    pub(crate) fn replace(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let partial = path.with_extension("partial");
        let written = self
            .write_cache(&partial, bytes)
            .and_then(|()| self.sync_path(&partial))
            .and_then(|()| self.move_durably(&partial, path));
        if written.is_err() {
            // On a full disk the room matters more than the remains.
            let _ = fs::remove_file(&partial);
        }
        written
    }

    pub(crate) fn move_durably(&self, from: &Path, to: &Path) -> Result<()> {
        self.rename(from, to).doing("rename", from)?;
        self.sync_name(to)
    }

    /// Removes a file or a folder of our own making, if it is there.
    pub(crate) fn remove(&self, path: &Path) -> Result<()> {
        let Ok(about) = path.symlink_metadata() else { return Ok(()) };
        self.before(Step::Remove).doing("remove", path)?;
        let removed = if about.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
        if_present(removed).map(drop).doing("remove", path)
    }

    /// The same, so that a power cut does not bring it back.
    pub(crate) fn remove_durably(&self, path: &Path) -> Result<()> {
        self.remove(path)?;
        if path.parent().is_some_and(Path::is_dir) { self.sync_name(path) } else { Ok(()) }
    }

    pub(crate) fn sync_path(&self, path: &Path) -> Result<()> {
        let file = File::options().write(true).open(path);
        file.and_then(|file| self.sync_file(&file, path)).doing("sync", path)
    }

    /// Syncs the folder that holds `path`.
    pub(crate) fn sync_name(&self, path: &Path) -> Result<()> {
        let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty());
        let parent = parent.unwrap_or(Path::new("."));
        self.sync_folder(parent).doing("sync", parent)
    }

    /// Syncs a folder and all that is in it.
    pub(crate) fn sync_tree(&self, folder: &Path) -> Result<()> {
        for path in crate::layout::list(folder)? {
            if path.is_dir() { self.sync_tree(&path)? } else { self.sync_path(&path)? }
        }
        self.sync_folder(folder).doing("sync", folder)
    }

    /// Creates a folder and any missing parents, durably.
    pub(crate) fn create_folder(&self, folder: &Path) -> Result<()> {
        let is_missing = |path: &&Path| !path.as_os_str().is_empty() && !path.is_dir();
        let missing: Vec<_> = folder.ancestors().take_while(is_missing).collect();
        fs::create_dir_all(folder).doing("create", folder)?;
        self.sync_name(folder)?;
        missing.iter().skip(1).try_for_each(|parent| self.sync_name(parent))
    }
}
