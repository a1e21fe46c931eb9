//! A log in a temporary folder, and the list that it should equal.

use std::fs;
use std::path::{Path, PathBuf};

use holdfast_persistence::{Commit, Draft, Entry, Log, Options, Reader};
use tempfile::TempDir;

/// A record with its time, or a note.
pub type Item = (Option<u64>, Vec<u8>);

/// Commit number `n`: one to four records of up to 3 KB at time `10n`, and sometimes a note.
pub fn items(n: u64) -> Vec<Item> {
    let record = |i| (Some(n * 10), vec![(n + i) as u8; ((n * 7 + i) * 397 % 3000) as usize]);
    let note = n.is_multiple_of(3).then(|| (None, format!("note {n}").into_bytes()));
    (0..=n % 4).map(record).chain(note).collect()
}

/// All that the first `commits` commits hold.
pub fn first(commits: u64) -> Vec<Item> {
    (0..commits).flat_map(items).collect()
}

pub fn records_in(items: &[Item]) -> u64 {
    items.iter().filter(|(time, _)| time.is_some()).count() as u64
}

pub fn commit_of(items: &[Item]) -> Commit {
    let mut commit = Commit::new();
    for (time, bytes) in items {
        match time {
            Some(time) => commit.record(*time, bytes),
            None => commit.note(bytes),
        };
    }
    commit
}

/// Options under which a dozen commits fill a volume.
pub fn small() -> Options {
    Options::default().with_volume_bytes(40_000)
}

/// A closed log of `commits` commits.
pub fn found(commits: u64) -> TempDir {
    found_with(commits, small())
}

pub fn found_with(commits: u64, options: Options) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let mut draft = Draft::begin(folder.path(), options).unwrap();
    for n in 0..commits {
        draft.commit(&commit_of(&items(n))).unwrap();
    }
    draft.publish().unwrap();
    folder
}

pub fn open(folder: &TempDir) -> Log {
    Log::open(folder.path(), small()).unwrap()
}

pub fn contents(reader: &Reader) -> Vec<Item> {
    let (mut scan, mut items) = (reader.scan(..).unwrap(), Vec::new());
    while let Some(entry) = scan.next_entry().unwrap() {
        items.push(match entry {
            Entry::Record(record) => (Some(record.time), record.bytes.to_vec()),
            Entry::Note { bytes, .. } => (None, bytes.to_vec()),
        });
    }
    items
}

pub fn files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|e| e.unwrap().path()).collect();
    paths.sort();
    paths
        .into_iter()
        .flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] })
        .collect()
}

pub fn flip(path: &Path, at: usize) {
    let mut bytes = fs::read(path).unwrap();
    bytes[at] ^= 0x55;
    fs::write(path, bytes).unwrap();
}

pub fn cut(path: &Path, len: u64) {
    fs::File::options().write(true).open(path).unwrap().set_len(len).unwrap();
}

/// Flips a byte as decay does, leaving the file's size and date.
pub fn decay(path: &Path, at: usize) {
    let date = path.metadata().unwrap().modified().unwrap();
    flip(path, at);
    fs::File::options().write(true).open(path).unwrap().set_modified(date).unwrap();
}
