//! One volume's sled database. This is the only module that calls sled.
//!
//! A commit's bytes are cut into values of at most 4 KB, keyed by the commit's first sequence
//! number and the value's offset in the volume, as eight big-endian bytes each. In key order they
//! spell the mirror's segment.

use std::cell::Cell;
use std::fs::{self, File, TryLockError};
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::thread;
use std::time::Duration;

use crate::block::blocks;
use crate::error::{Doing, if_present};
use crate::layout::{Layout, clear, list};
use crate::position::take;
use crate::{Disk, Error, Result, Step};

/// sled moves a leaf of over 128 KB to a blob file, which it never syncs. A leaf holds up to 17
/// values.
const VALUE_BYTES: usize = 4096;
pub(crate) const KEY_BYTES: usize = 16;
const CACHE_BYTES: u64 = 4 << 20;
/// The widest hole that a damaged database is believed to have.
pub(crate) const MAX_GAP: usize = 64 << 20;
/// A database that takes longer than this to read is taken to be stuck on damage.
const PATIENCE: Duration = Duration::from_secs(120);
/// sled's threads can hold its lock for a moment after it is dropped.
const LOCK_WAIT_MS: u32 = 5000;

#[derive(Debug)]
pub(crate) struct Volume {
    db: sled::Db,
    /// sled's own data file, which `flush` does not make durable.
    file: File,
    file_path: PathBuf,
}

impl Volume {
    pub fn create(disk: &dyn Disk, path: &Path) -> Result<Self> {
        disk.before(Step::OpenSled).doing("create", path)?;
        let db = contain(|| config(path).create_new(true).open()).doing("create", path)?;
        Self::make_durable(disk, db, path)
    }

    /// Opens a database if it holds exactly `expected`. Opening destroys what is left of a
    /// damaged one, so the caller must have those bytes safe elsewhere.
    pub fn open(disk: &dyn Disk, path: &Path, expected: &[u8]) -> Result<Option<Self>> {
        disk.before(Step::OpenSled).doing("open", path)?;
        match load(path)? {
            (Some(db), bytes) if bytes == expected => Self::make_durable(disk, db, path).map(Some),
            _ => Ok(None),
        }
    }

    /// All that can be read from a database, by way of a copy at `scratch`; holes are zeros.
    pub fn read_copy(path: &Path, scratch: &Path) -> Result<Vec<u8>> {
        clear(scratch)?;
        let loaded = copy_tree(path, scratch).and_then(|()| load(scratch));
        let bytes = loaded.map(|(_db, bytes)| bytes);
        clear(scratch)?;
        bytes
    }

    /// Gives a volume a new database that holds `bytes`, which are whole blocks. The old one is
    /// moved `aside`, or else removed. Meanwhile the mirror is the only copy.
    pub fn rebuild(
        disk: &dyn Disk,
        layout: &Layout,
        volume: u32,
        bytes: &[u8],
        aside: Option<&Path>,
    ) -> Result<()> {
        let (path, scratch) = (layout.sled(volume), layout.scratch());
        clear(&scratch)?;
        Self::build(disk, &scratch, bytes).inspect_err(|_| drop(clear(&scratch)))?;
        match aside {
            Some(aside) => disk.move_durably(&path, aside)?,
            None => Self::discard(disk, layout, volume)?,
        }
        disk.create_folder(&layout.sled_folder())?;
        disk.move_durably(&scratch, &path)
    }

    /// Removes a volume's database, all at once, if it has one.
    pub fn discard(disk: &dyn Disk, layout: &Layout, volume: u32) -> Result<()> {
        let (path, discarded) = (layout.sled(volume), layout.discarded());
        disk.remove(&discarded)?;
        if path.exists() {
            disk.rename(&path, &discarded).doing("rename", &path)?;
            disk.sync_name(&path)?;
        }
        disk.remove(&discarded)
    }

    fn build(disk: &dyn Disk, path: &Path, bytes: &[u8]) -> Result<()> {
        let volume = Self::create(disk, path)?;
        volume.commit(disk, 0, bytes)?;
        volume.close(disk)
    }

    /// Stores whole commits at `offset`, and returns once they would survive a power cut.
    pub fn commit(&self, disk: &dyn Disk, offset: u64, bytes: &[u8]) -> Result<()> {
        let mut batch = sled::Batch::default();
        let (mut start, mut end, mut first_seq) = (0, 0, None);
        for (header, _) in blocks(bytes) {
            let seq = *first_seq.get_or_insert(header.seq_before() + 1);
            end += header.len;
            if header.ends_commit {
                add_values(&mut batch, seq, offset + start as u64, &bytes[start..end]);
                (start, first_seq) = (end, None);
            }
        }
        self.apply(disk, batch)
    }

    pub fn close(self, disk: &dyn Disk) -> Result<()> {
        let Self { db, file, file_path } = self;
        drop(db);
        wait_for_lock(&file_path)?;
        disk.sync_file(&file, &file_path).doing("sync", &file_path)
    }

    /// Lets go of a database after a failed write, when even dropping it can hang.
    pub fn abandon(self) {
        let (dropped, wait) = crossbeam_channel::bounded::<()>(0);
        let _ = thread::Builder::new().name("sled-drop".into()).spawn(move || {
            drop(self);
            drop(dropped);
        });
        let _ = wait.recv_timeout(Duration::from_secs(2));
    }

    fn make_durable(disk: &dyn Disk, db: sled::Db, path: &Path) -> Result<Self> {
        contain(|| db.flush()).doing("write", path)?;
        disk.sync_tree(path)?;
        disk.sync_name(path)?;
        let file_path = path.join("db");
        let file = File::options().write(true).open(&file_path).doing("open", &file_path)?;
        Ok(Self { db, file, file_path })
    }

    fn apply(&self, disk: &dyn Disk, batch: sled::Batch) -> Result<()> {
        let write = || {
            disk.before(Step::Insert)?;
            contain(|| self.db.apply_batch(batch))?;
            disk.before(Step::Flush)?;
            contain(|| self.db.flush())
        };
        write().doing("write", &self.file_path)?;
        disk.sync_file(&self.file, &self.file_path).doing("sync", &self.file_path)
    }
}

fn config(path: &Path) -> sled::Config {
    // Every commit flushes, and a timer would keep an idle shard awake.
    sled::Config::new().path(path).cache_capacity(CACHE_BYTES).flush_every_ms(None)
}

fn add_values(batch: &mut sled::Batch, first_seq: u64, mut offset: u64, bytes: &[u8]) {
    for value in bytes.chunks(VALUE_BYTES) {
        batch.insert([first_seq.to_be_bytes(), offset.to_be_bytes()].as_flattened(), value);
        offset += value.len() as u64;
    }
}

/// Opens and reads a database that may be damaged. Only the system's own errors are errors.
fn load(path: &Path) -> Result<(Option<sled::Db>, Vec<u8>)> {
    if !["db", "conf"].iter().all(|name| path.join(name).is_file()) {
        return Ok((None, Vec::new()));
    }
    wait_for_lock(&path.join("db"))?;
    let (send, receive) = crossbeam_channel::bounded(1);
    let config = config(path);
    let read = move || {
        let mut bytes = Vec::new();
        let db = contain(|| config.open().and_then(|db| read_values(&db, &mut bytes).map(|()| db)));
        drop(config);
        let _ = send.send((db, bytes));
    };
    thread::Builder::new().name("sled-open".into()).spawn(read).doing("open", path)?;
    match receive.recv_timeout(PATIENCE) {
        Ok((Err(error), _)) if is_the_systems(&error) => Err(error).doing("open", path),
        Ok((db, bytes)) => Ok((db.ok(), bytes)),
        Err(_) => Ok((None, Vec::new())),
    }
}

fn is_the_systems(error: &io::Error) -> bool {
    use io::ErrorKind::{InvalidInput, NotFound};
    error.raw_os_error().is_some() && !matches!(error.kind(), NotFound | InvalidInput)
}

fn read_values(db: &sled::Db, bytes: &mut Vec<u8>) -> sled::Result<()> {
    for pair in db.iter() {
        let (key, value) = pair?;
        match offset_in(&key) {
            Some(at) if (bytes.len()..bytes.len() + MAX_GAP).contains(&at) => bytes.resize(at, 0),
            _ => return Err(sled::Error::Unsupported("a key is out of place".into())),
        }
        bytes.extend_from_slice(&value);
    }
    Ok(())
}

/// The place in the volume of the value with this key.
pub(crate) fn offset_in(key: &[u8]) -> Option<usize> {
    u64::from_be_bytes(take(&mut key.get(8..)?)?).try_into().ok()
}

fn wait_for_lock(db_file: &Path) -> Result<()> {
    let Some(file) = if_present(File::open(db_file)).doing("open", db_file)? else { return Ok(()) };
    for _ in 0..LOCK_WAIT_MS {
        match file.try_lock() {
            Ok(()) => return file.unlock().doing("unlock", db_file),
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(1)),
            Err(TryLockError::Error(error)) => return Err(error).doing("lock", db_file),
        }
    }
    Err(Error::Locked(db_file.to_owned()))
}

fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to).doing("create", to)?;
    for path in list(from)? {
        let copy = to.join(path.file_name().unwrap_or_default());
        match path.is_dir() {
            true => copy_tree(&path, &copy)?,
            false => fs::copy(&path, &copy).map(drop).doing("copy", &path)?,
        }
    }
    Ok(())
}

thread_local! {
    static IN_SLED: Cell<bool> = const { Cell::new(false) };
}

/// Calls sled, which panics on some kinds of damage, and turns a panic into an error.
fn contain<T>(call: impl FnOnce() -> sled::Result<T>) -> io::Result<T> {
    static QUIETEN: Once = Once::new();
    QUIETEN.call_once(quieten_sled_panics);
    IN_SLED.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    IN_SLED.set(false);
    match outcome {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(sled::Error::Io(error))) => Err(as_the_system_gave_it(error)),
        Ok(Err(error)) => Err(io::Error::other(error)),
        Err(_) => Err(io::Error::other("sled found its own files damaged")),
    }
}

/// sled copies an error by printing it, as `Os { code: 28, .. }`.
fn as_the_system_gave_it(error: io::Error) -> io::Error {
    let printed = error.to_string();
    let code = printed.split_once("Os { code: ").and_then(|(_, rest)| rest.split_once(','));
    code.and_then(|(code, _)| code.parse().ok()).map_or(error, io::Error::from_raw_os_error)
}

fn quieten_sled_panics() {
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |report| {
        let on_sleds_thread =
            thread::current().name().is_some_and(|name| name.starts_with("sled-"));
        match IN_SLED.get() || on_sleds_thread {
            true => tracing::debug!("sled gave up: {report}"),
            false => previous(report),
        }
    }));
}
