//! A world's folder, as the protocol reads it and adds to it.

use std::fs;
use std::path::{Path, PathBuf};

use holdfast_persistence::{
    ChainHash, Commit, Draft, Entry, Log, Reader, Scan, Snapshots, holds_log,
};

use super::protocol::{Digest, Entries, Place, Replica, Snapshot, Source};
use super::{Error, Membership, Result};
use crate::shard::{Following, Handle, Options, Reporter};

/// Where a log is founded in a folder that has other things in it.
const STAGE: &str = ".arriving";

/// A folder's log, read beside whoever is writing it.
#[derive(Debug)]
pub(crate) struct Reading {
    reader: Reader,
    snapshots: Snapshots,
}

impl Reading {
    pub fn open(folder: &Path) -> Result<Reading> {
        Ok(Reading { reader: Reader::open(folder)?, snapshots: Snapshots::of(folder) })
    }

    pub fn end(&mut self) -> Result<Place> {
        self.reader.refresh()?;
        let end = self.reader.end();
        let (mut at, mut scan) = (Place::at(end.seq, end.hash), self.reader.scan(end.seq + 1..)?);
        while let Some((time, bytes)) = next(&mut scan)? {
            at = at.then(time, bytes);
        }
        Ok(at)
    }

    /// A scan from `place` on, if the log passes through it.
    fn scan_from(&mut self, place: &Place) -> Result<Option<Scan>> {
        self.reader.refresh()?;
        if place.seq > self.reader.end().seq {
            return Ok(None);
        }
        let mut at = Place::at(place.seq, self.reader.position(place.seq)?.hash);
        let mut scan = self.reader.scan(place.seq + 1..)?;
        while at.notes < place.notes {
            let Some((None, note)) = next(&mut scan)? else { return Ok(None) };
            at = at.then(None, note);
        }
        Ok((at == *place).then_some(scan))
    }
}

fn next(scan: &mut Scan) -> Result<Option<(Option<u64>, &[u8])>> {
    Ok(scan.next_entry()?.map(|entry| match entry {
        Entry::Record(record) => (Some(record.time), record.bytes),
        Entry::Note { bytes, .. } => (None, bytes),
    }))
}

impl Source for Reading {
    fn holds(&mut self, place: &Place) -> Result<bool> {
        Ok(self.scan_from(place)?.is_some())
    }

    fn read(&mut self, from: &Place, until: &Place, bytes: usize) -> Result<Entries> {
        let parted = || Error::local("the folder's log has parted from the bucket's");
        let mut scan = self.scan_from(from)?.ok_or_else(parted)?;
        let (mut entries, mut at) = (Entries::default(), (from.seq, from.notes));
        while at < (until.seq, until.notes) {
            let (time, entry) = next(&mut scan)?.ok_or_else(parted)?;
            entries.push(time, entry);
            at = if time.is_some() { (at.0 + 1, 0) } else { (at.0, at.1 + 1) };
            if entries.bytes().len() >= bytes && scan.is_between_commits() {
                break;
            }
        }
        Ok(entries)
    }

    fn snapshot_by(&mut self, seq: u64) -> Result<Option<u64>> {
        Ok(self.snapshots.list()?.into_iter().rfind(|at| *at <= seq))
    }

    fn snapshot(&mut self, seq: u64) -> Result<Option<Snapshot>> {
        let Some(stored) = self.snapshots.read(seq, &self.reader)? else { return Ok(None) };
        let chain = Digest(self.reader.position(seq)?.hash.0);
        Ok(Some(Snapshot { seq, chain, state: stored.bytes }))
    }
}

/// A folder that is being kept up with a bucket. It is locked from the time that it has a log.
#[derive(Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    options: Options,
    end: Place,
    reading: Option<Reading>,
    sink: Sink,
}

#[derive(Debug)]
enum Sink {
    /// A commit can only found a log.
    Closed,
    /// Commits are only stored, which is the quick way to catch up.
    Stored(Box<Log>),
    /// Commits are also applied, and shown to readers.
    Shown(Box<Following>),
}

impl Folder {
    /// Opens a world's folder, or one that is to have a world.
    pub fn open(path: &Path, options: Options) -> Result<Folder> {
        let mut folder = Folder::new(path, options);
        if holds_log(path) {
            folder.open_log()?;
        }
        Ok(folder)
    }

    /// The same only to be read, so that it is neither locked nor converted.
    pub fn look_at(path: &Path) -> Result<Folder> {
        let mut folder = Folder::new(path, Options::default());
        if holds_log(path) {
            folder.use_sink(Sink::Closed)?;
        }
        Ok(folder)
    }

    fn new(path: &Path, options: Options) -> Folder {
        let (path, end) = (path.to_owned(), Place::default());
        Folder { path, options, end, reading: None, sink: Sink::Closed }
    }

    /// Rebuilds the world, and keeps it up from now on for whoever has the handle.
    pub fn show(&mut self, reporter: std::sync::Arc<dyn Reporter>) -> Result<Handle> {
        self.close()?;
        let following = Following::open(&self.path, self.options.clone(), reporter);
        let following = following.map_err(Error::local)?;
        let handle = following.handle();
        self.use_sink(Sink::Shown(Box::new(following))).map(|()| handle)
    }

    /// Finishes the chores, and unlocks the folder.
    pub fn close(&mut self) -> Result {
        match std::mem::replace(&mut self.sink, Sink::Closed) {
            Sink::Closed => Ok(()),
            Sink::Stored(log) => Ok(log.close()?),
            Sink::Shown(following) => following.close().map_err(Error::local),
        }
    }

    fn open_log(&mut self) -> Result {
        let log = Log::open(&self.path, self.options.log.clone())?;
        self.use_sink(Sink::Stored(Box::new(log)))
    }

    fn use_sink(&mut self, sink: Sink) -> Result {
        self.sink = sink;
        self.end = self.reading.insert(Reading::open(&self.path)?).end()?;
        Ok(())
    }

    /// A folder whose log has been set aside is not empty, but is ours to fill.
    fn found(&mut self, commit: &Commit) -> Result {
        let stage = self.path.join(STAGE);
        let is_staged = Membership::of(&self.path)?.is_some();
        if is_staged && stage.exists() {
            fs::remove_dir_all(&stage).map_err(|error| at(&stage, error))?;
        }
        let place = if is_staged { &stage } else { &self.path };
        let mut draft = Draft::begin(place, self.options.log.clone())?;
        draft.commit(commit)?;
        draft.publish()?;
        if is_staged {
            move_world(&stage, &self.path)?;
            fs::remove_dir_all(&stage).map_err(|error| at(&stage, error))?;
        }
        self.open_log()
    }

    fn reading(&mut self) -> Result<&mut Reading> {
        self.reading.as_mut().ok_or_else(|| Error::local("the folder has no log"))
    }
}

impl Source for Folder {
    fn holds(&mut self, place: &Place) -> Result<bool> {
        if *place == self.end { Ok(true) } else { self.reading()?.holds(place) }
    }

    fn read(&mut self, from: &Place, until: &Place, bytes: usize) -> Result<Entries> {
        self.reading()?.read(from, until, bytes)
    }

    fn snapshot_by(&mut self, seq: u64) -> Result<Option<u64>> {
        self.reading()?.snapshot_by(seq)
    }

    fn snapshot(&mut self, seq: u64) -> Result<Option<Snapshot>> {
        self.reading()?.snapshot(seq)
    }
}

impl Replica for Folder {
    fn end(&self) -> Place {
        self.end
    }

    fn append(&mut self, entries: &Entries, to: Place) -> Result {
        let mut commit = Commit::new();
        for (time, bytes) in entries.iter() {
            match time {
                Some(time) => commit.record(time, bytes),
                None => commit.note(bytes),
            };
        }
        match &mut self.sink {
            Sink::Closed => return self.found(&commit),
            Sink::Stored(log) => _ = log.commit(&commit)?,
            Sink::Shown(following) => following.commit(commit).map_err(Error::local)?,
        }
        self.end = to;
        Ok(())
    }

    fn keep_snapshot(&mut self, Snapshot { seq, chain, state }: Snapshot) -> Result {
        // A world that is being shown takes its own.
        if let Sink::Stored(_) = self.sink {
            Snapshots::of(&self.path).write(seq, ChainHash(chain.0), &state)?;
        }
        Ok(())
    }
}

/// Moves a world that is not open into a folder that has none. The log goes last, since it is what
/// makes a folder a world.
pub(crate) fn move_world(from: &Path, to: &Path) -> Result {
    for name in ["tokens", "tokens.twin", "operator.token", "snapshots", "index", "replays", "log"]
    {
        let part = from.join(name);
        if part.exists() {
            fs::rename(&part, to.join(name)).map_err(|error| at(&part, error))?;
        }
    }
    sync_folder(to).and_then(|()| sync_folder(from))
}

pub(super) fn sync_folder(folder: &Path) -> Result {
    use holdfast_persistence::{Disk, RealDisk};
    RealDisk.sync_folder(folder).map_err(|error| at(folder, error))
}

pub(super) fn at(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::local(format!("{}: {cause}", path.display()))
}
