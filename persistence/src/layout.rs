//! Where things are in a world's folder.
//!
//! ```text
//! log/sealed/000001.vol     a full volume, compressed
//! log/mirror/000001.vol     the same bytes again
//! log/mirror/000001.stamp   how both copies looked when they last agreed; a cache
//! log/sled/000002/          the sled database of a volume that is not sealed
//! log/mirror/000002.seg     the same bytes as a plain file
//! log/mirror/000002.index   offsets and notes; a cache
//! log/head                  the format, and how far the log is known to reach
//! snapshots/                caches
//! damaged/                  what mending replaced
//! writer.lock, mender.lock
//! ```

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::error::{Doing, if_present};
use crate::{Error, Result};

const LOG: &str = "log";
const DRAFT: &str = "log.draft";
const SCRATCH: &str = "scratch";
const WRITER_LOCK: &str = "writer.lock";
const MENDER_LOCK: &str = "mender.lock";

/// Whether a folder holds a log, sound or not.
pub fn holds_log(folder: &Path) -> bool {
    let layout = Layout::of(folder);
    [layout.head(), layout.sled_folder(), layout.mirror_folder(), layout.sealed_folder()]
        .iter()
        .any(|path| path.exists())
}

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub folder: PathBuf,
    pub log: PathBuf,
}

impl Layout {
    pub fn of(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), log: folder.join(LOG) }
    }

    pub fn existing(folder: &Path) -> Result<Self> {
        match holds_log(folder) {
            true => Ok(Self::of(folder)),
            false => Err(Error::NoLog(folder.to_owned())),
        }
    }

    /// Where a log is built before it takes its name.
    pub fn draft(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), log: folder.join(DRAFT) }
    }

    pub fn is_draft(&self) -> bool {
        self.log.ends_with(DRAFT)
    }

    /// Refuses a folder with more in it than hidden files and what a failed founding leaves.
    pub fn check_vacant(&self) -> Result<()> {
        if holds_log(&self.folder) {
            return Err(Error::Exists(self.folder.clone()));
        }
        let is_harmless = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with('.')
                || [DRAFT, WRITER_LOCK, MENDER_LOCK, "lost+found"].contains(&&*name)
        };
        match list(&self.folder)?.iter().all(is_harmless) {
            true => Ok(()),
            false => Err(Error::Occupied(self.folder.clone())),
        }
    }

    pub fn head(&self) -> PathBuf {
        self.log.join("head")
    }

    pub fn sled_folder(&self) -> PathBuf {
        self.log.join("sled")
    }

    pub fn mirror_folder(&self) -> PathBuf {
        self.log.join("mirror")
    }

    pub fn sealed_folder(&self) -> PathBuf {
        self.log.join("sealed")
    }

    /// Both copies of a sealed volume.
    pub fn sealed(&self, volume: u32) -> [PathBuf; 2] {
        [self.sealed_folder(), self.mirror_folder()].map(|at| at.join(format!("{volume:06}.vol")))
    }

    pub fn is_sealed(&self, volume: u32) -> bool {
        self.sealed(volume).iter().any(|path| path.exists())
    }

    /// Whether a volume has a database or a plain segment.
    pub fn has_open_files(&self, volume: u32) -> bool {
        self.segment(volume).exists() || self.sled(volume).exists()
    }

    pub fn sled(&self, volume: u32) -> PathBuf {
        self.sled_folder().join(format!("{volume:06}"))
    }

    pub fn segment(&self, volume: u32) -> PathBuf {
        self.mirror_folder().join(format!("{volume:06}.seg"))
    }

    pub fn index(&self, volume: u32) -> PathBuf {
        self.segment(volume).with_extension("index")
    }

    pub fn stamp(&self, volume: u32) -> PathBuf {
        self.segment(volume).with_extension("stamp")
    }

    pub fn scratch(&self) -> PathBuf {
        self.log.join(SCRATCH)
    }

    /// Where a database is moved to be removed, so that half of one is never left in its place.
    pub fn discarded(&self) -> PathBuf {
        self.log.join("discarded")
    }

    pub fn damaged(&self) -> PathBuf {
        self.folder.join("damaged")
    }

    pub fn writer_lock(&self) -> PathBuf {
        self.folder.join(WRITER_LOCK)
    }

    pub fn mender_lock(&self) -> PathBuf {
        self.folder.join(MENDER_LOCK)
    }

    /// The newest sealed volume; 0 if there is none.
    pub fn last_sealed(&self) -> Result<u32> {
        Ok(highest(&self.sealed_folder(), ".vol")?.max(highest(&self.mirror_folder(), ".vol")?))
    }

    /// The newest volume that readers can know of. A sealed volume is never the newest.
    pub fn last_segment(&self) -> Result<u32> {
        let segment = highest(&self.mirror_folder(), ".seg")?;
        Ok(segment.max(self.last_sealed()?.saturating_add(1)))
    }

    /// The newest volume in either copy.
    pub fn last_volume(&self) -> Result<u32> {
        Ok(self.last_segment()?.max(highest(&self.sled_folder(), "")?))
    }

    pub fn lost_after(&self, last_good: u64) -> Error {
        Error::Lost { folder: self.folder.clone(), last_good }
    }
}

fn highest(folder: &Path, suffix: &str) -> Result<u32> {
    let number = |path: &PathBuf| {
        let digits = path.file_name()?.to_str()?.strip_suffix(suffix)?;
        digits.parse().ok().filter(|number: &u32| format!("{number:06}") == digits)
    };
    Ok(list(folder)?.iter().filter_map(number).fold(0, u32::max))
}

/// What is in a folder, sorted. A missing folder is empty.
pub(crate) fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = if_present(fs::read_dir(folder)).doing("list", folder)?;
    let paths = entries.into_iter().flatten().map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<std::io::Result<Vec<_>>>().doing("list", folder)?;
    paths.sort();
    Ok(paths)
}

/// A file's bytes, up to the first that the disk cannot read. A missing file is empty.
pub(crate) fn read_if_present(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if let Some(mut file) = if_present(File::open(path)).doing("open", path)?
        && let Err(error) = file.read_to_end(&mut bytes)
    {
        tracing::warn!("{} cannot be read past byte {}: {error}", path.display(), bytes.len());
    }
    Ok(bytes)
}

/// Removes a folder of our own making, if it is there.
pub(crate) fn clear(folder: &Path) -> Result<()> {
    if_present(fs::remove_dir_all(folder)).map(drop).doing("remove", folder)
}
