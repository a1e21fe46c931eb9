//! A disk that fails on request and forgets what was not synced.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{Disk, Step};

const PAGE_BYTES: usize = 4096;

/// Real files, with a record of what a power cut would leave of them.
///
/// To crash: call [`fail_after`](Self::fail_after), drop whatever uses the disk, then call
/// [`power_cut`](Self::power_cut), or [`revive`](Self::revive) if only the process died.
#[derive(Debug)]
pub struct SimulatedDisk {
    root: PathBuf,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    durable: BTreeMap<PathBuf, Durable>,
    steps_left: Option<u64>,
    failed_at: Option<Step>,
    skip_syncs: bool,
    unwritten: Vec<Unwritten>,
}

/// What a failed sync leaves, as on Linux: pages that are served from memory and are marked clean,
/// so that no later sync writes them unless they change.
#[derive(Debug)]
struct Unwritten {
    /// Held open, so that no other file takes its identity.
    file: File,
    served: Vec<u8>,
    on_disk: Vec<u8>,
}

#[derive(Debug)]
enum Durable {
    File(Vec<u8>),
    Folder(BTreeSet<OsString>),
}

impl SimulatedDisk {
    /// A disk for all that is under the existing folder `root`, which starts out durable.
    pub fn new(root: &Path) -> io::Result<Self> {
        let disk = Self { root: root.to_owned(), state: Mutex::default() };
        disk.settle()?;
        Ok(disk)
    }

    /// Lets this many more steps succeed. Every later one fails; the first, if a write, halfway.
    pub fn fail_after(&self, steps: u64) {
        self.state().steps_left = Some(steps);
    }

    /// The step that failed first, if one has since the disk was last revived.
    pub fn failed_at(&self) -> Option<Step> {
        self.state().failed_at
    }

    /// Makes file syncs do nothing, to prove that a test would notice a missing one.
    pub fn skip_syncs(&self, skip: bool) {
        self.state().skip_syncs = skip;
    }

    /// Stops failing. Unsynced writes stay, as they do when a process is killed.
    pub fn revive(&self) {
        let mut state = self.state();
        (state.steps_left, state.failed_at) = (None, None);
    }

    /// Loses every write and name that was not synced, and stops failing.
    pub fn power_cut(&self) -> io::Result<()> {
        self.state().revert(&self.root)?;
        self.revive();
        self.settle()
    }

    /// Takes all files as they now stand to be durable, as after a long quiet spell.
    pub fn settle(&self) -> io::Result<()> {
        let mut state = self.state();
        state.durable.clear();
        state.unwritten.clear();
        state.keep_tree(&self.root)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn step(&mut self, step: Step) -> io::Result<()> {
        if self.steps_left == Some(0) {
            self.failed_at.get_or_insert(step);
            return Err(io::Error::new(io::ErrorKind::StorageFull, "simulated disk failure"));
        }
        self.steps_left = self.steps_left.map(|left| left - 1);
        Ok(())
    }

    fn keep(&mut self, path: &Path) -> io::Result<()> {
        let durable = match path.is_dir() {
            true => Durable::Folder(names(path)?),
            false => Durable::File(self.as_synced(path)?),
        };
        self.durable.insert(path.to_owned(), durable);
        Ok(())
    }

    /// What the disk would hold of a file after a sync.
    fn as_synced(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (mut bytes, about) = (fs::read(path)?, path.metadata()?);
        for Unwritten { file, served, on_disk } in &self.unwritten {
            if is_same_file(&file.metadata()?, &about) {
                let pages = bytes.chunks_mut(PAGE_BYTES).zip(served.chunks(PAGE_BYTES));
                for ((page, served), on_disk) in pages.zip(on_disk.chunks(PAGE_BYTES)) {
                    if page == served {
                        page.copy_from_slice(on_disk);
                    }
                }
            }
        }
        Ok(bytes)
    }

    fn fail_to_sync(&mut self, path: &Path) -> io::Result<()> {
        let (file, served) = (File::open(path)?, fs::read(path)?);
        let mut on_disk = self.durable_bytes(path).to_vec();
        on_disk.resize(served.len(), 0);
        self.unwritten.push(Unwritten { file, served, on_disk });
        Ok(())
    }

    fn durable_bytes(&self, path: &Path) -> &[u8] {
        if let Some(Durable::File(bytes)) = self.durable.get(path) { bytes } else { &[] }
    }

    fn keep_tree(&mut self, path: &Path) -> io::Result<()> {
        if path.is_dir() {
            names(path)?.iter().try_for_each(|name| self.keep_tree(&path.join(name)))?;
        }
        self.keep(path)
    }

    fn revert(&self, path: &Path) -> io::Result<()> {
        let durable = self.durable.get(path);
        if !path.is_dir() {
            let bytes = self.durable_bytes(path);
            return if fs::read(path)? == bytes { Ok(()) } else { fs::write(path, bytes) };
        }
        for name in names(path)? {
            let entry = path.join(&name);
            match durable {
                Some(Durable::Folder(kept)) if kept.contains(&name) => self.revert(&entry)?,
                _ if entry.is_dir() => fs::remove_dir_all(entry)?,
                _ => fs::remove_file(entry)?,
            }
        }
        Ok(())
    }
}

fn names(folder: &Path) -> io::Result<BTreeSet<OsString>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect()
}

#[cfg(unix)]
fn is_same_file(one: &fs::Metadata, other: &fs::Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    one.ino() == other.ino()
}

/// Elsewhere a failed sync leaves its pages to be written by the next.
#[cfg(not(unix))]
fn is_same_file(_: &fs::Metadata, _: &fs::Metadata) -> bool {
    false
}

impl Disk for SimulatedDisk {
    fn before(&self, step: Step) -> io::Result<()> {
        self.state().step(step)
    }

    fn write(&self, mut file: &File, bytes: &[u8]) -> io::Result<()> {
        let mut state = self.state();
        let was_working = state.failed_at.is_none();
        let allowed = state.step(Step::Write);
        match allowed {
            Ok(()) => file.write_all(bytes)?,
            Err(_) if was_working => file.write_all(&bytes[..bytes.len() / 2])?,
            Err(_) => {}
        }
        allowed
    }

    fn sync_file(&self, _file: &File, path: &Path) -> io::Result<()> {
        let mut state = self.state();
        if state.steps_left == Some(0) && state.failed_at.is_none() {
            state.fail_to_sync(path)?;
        }
        state.step(Step::SyncFile)?;
        if state.skip_syncs { Ok(()) } else { state.keep(path) }
    }

    fn sync_folder(&self, path: &Path) -> io::Result<()> {
        let mut state = self.state();
        state.step(Step::SyncFolder)?;
        state.keep(path)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        let mut state = self.state();
        state.step(Step::Rename)?;
        fs::rename(from, to)?;
        state.durable.retain(|path, _| !path.starts_with(to));
        let moved = |path: PathBuf| match path.strip_prefix(from) {
            Ok(rest) => to.components().chain(rest.components()).collect(),
            Err(_) => path,
        };
        let before = std::mem::take(&mut state.durable);
        state.durable = before.into_iter().map(|(path, kept)| (moved(path), kept)).collect();
        Ok(())
    }
}
