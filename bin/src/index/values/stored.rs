//! A summary as a file: `index/AFTER-LAST.values`.
//!
//! Its first bucket is the [`Head`]. Every other holds the sections whose names hash to it, each
//! compressed alone. A section that would be empty is left out.

use std::collections::BTreeMap;
use std::hash::Hasher;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::{fs, io};

use bincode::Options;
use holdfast_world::{LordId, Mixer, RULES_REVISION, STATE_LAYOUT, World, WorldTime};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::index::{IndexFile, Log};

/// Raised whenever these types change, or what a key of the view means.
const LAYOUT: u8 = 1;
const BUCKETS: usize = 128;
const EXTENSION: &str = ".values";

pub(crate) const COLLECTIONS: [&str; 8] =
    ["lords", "villages", "armies", "provinces", "sites", "forts", "houses", "matches"];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Head {
    /// Whether it has every key, and not only the main ones.
    pub is_full: bool,
    /// The chain's hash after the record that it starts from, and after its last. They tie it to
    /// its history.
    pub chain: [[u8; 32]; 2],
    /// The times of those two records.
    pub times: [WorldTime; 2],
    /// The time up to which it has followed the values.
    pub until: WorldTime,
    /// The time of the first sample, the time between two, and how many there are.
    pub sampling: (u64, u64, u64),
}

/// Every subject of one collection that existed at some point of the stretch.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Roster {
    /// One to a line.
    pub names: String,
    pub members: Vec<Membership>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Membership {
    /// Whether it existed throughout.
    pub is_constant: bool,
    /// Its lord, if it had the same one throughout.
    pub lord: Option<LordId>,
    /// Whether a record changed any of its keys, and whether time did.
    pub changed: [bool; 2],
    /// How many samples were taken before it existed.
    pub samples_missed: u64,
}

/// What changed under one key, for the subjects that existed throughout.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Changes {
    /// From the key down.
    pub paths: Vec<String>,
    /// By place in the roster: twice the place of each path, plus 1 if it was time that changed it.
    pub of: Vec<(u32, Vec<u32>)>,
}

/// All the values that were seen at the paths of one shape.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Range {
    pub numbers: Option<(f64, f64)>,
    /// The other single values, as JSON.
    pub words: Vec<String>,
    /// Whether there were tables, lists or more words than those.
    pub has_more: bool,
}

/// The ranges under one key. In a shape, `*` stands for any part.
pub(super) type Ranges = Vec<(String, Range)>;

/// The numbers under one tracked key. One that is absent counts as 0.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Tracks {
    /// What stands below the key: a good, a unit, or nothing.
    pub parts: Vec<String>,
    /// A place in the roster, a place in `parts`, the least, and how much more the greatest is.
    pub of: Vec<(u32, u32, u64, u64)>,
}

/// For each of the [`Tracks`], by how much each sample differs from the one before.
pub(super) type Samples = Vec<Vec<i64>>;

#[derive(Debug, Default)]
pub(super) struct Sections(BTreeMap<String, Vec<u8>>);

impl Sections {
    pub fn add(&mut self, name: String, section: &impl Serialize) {
        let packed = zstd::bulk::compress(&encode(section), 3).expect("memory refuses no write");
        self.0.insert(name, packed);
    }

    pub fn write(self, log: &impl Log, range: (u64, u64), head: &Head) -> io::Result<()> {
        let path = path(log, range).ok_or(io::ErrorKind::NotFound)?;
        let mut sorted = vec![Vec::new(); BUCKETS];
        self.0.into_iter().for_each(|section| sorted[bucket_of(&section.0)].push(section));
        let mut buckets: Vec<_> = sorted.iter().map(encode).collect();
        buckets[0] = encode(head);
        IndexFile::write(path, &seal(range), &buckets).map(drop)
    }
}

/// Tells whether files are of one history. Asking the log is slow, so a file that ends where the
/// last one began is tried against that.
#[derive(Default)]
pub(super) struct Lineage(Option<(u64, [u8; 32])>);

impl Lineage {
    pub fn has(&mut self, log: &impl Log, (after, last): (u64, u64), head: &Head) -> bool {
        let known = self.0.filter(|(seq, _)| *seq == last).map(|(_, hash)| hash);
        let is_of_it = known.or_else(|| log.chain_at(last)) == Some(head.chain[1]);
        self.0 = is_of_it.then_some((after, head.chain[0]));
        is_of_it
    }
}

/// A file that was sound when it was opened, though it may be of another history.
#[derive(Debug)]
pub(super) struct Stored {
    file: IndexFile,
    path: PathBuf,
    pub head: Head,
}

impl Stored {
    pub fn open(log: &impl Log, range: (u64, u64)) -> Option<Stored> {
        let path = path(log, range)?;
        let file = IndexFile::open(path.clone(), &seal(range), BUCKETS)?;
        Some(Stored { head: decode(&file.bucket(0)?)?, file, path })
    }

    /// One section, unless the file is damaged. It is then taken away, to be written again.
    pub fn section<T: DeserializeOwned + Default>(&self, name: &str) -> Option<T> {
        let read = || {
            let bucket = self.file.bucket(bucket_of(name))?;
            let sections: Vec<(&str, &[u8])> = bincode::options().deserialize(&bucket).ok()?;
            match sections.into_iter().find(|(own, _)| *own == name) {
                Some((_, packed)) => decode(&zstd::decode_all(packed).ok()?),
                None => Some(T::default()),
            }
        };
        read().or_else(|| fs::remove_file(&self.path).ok().and(None))
    }
}

/// The stretches that have a file and lie within `log`, by their last records.
pub(super) fn listed(log: &impl Log) -> Vec<(u64, u64)> {
    let range = |file: fs::DirEntry| {
        let name = file.file_name().into_string().ok()?;
        let (after, last) = name.strip_suffix(EXTENSION)?.split_once('-')?;
        Some((after.parse().ok()?, last.parse().ok()?))
    };
    let files = log.index_folder().and_then(|folder| fs::read_dir(folder).ok());
    let mut ranges: Vec<(u64, u64)> =
        files.into_iter().flatten().flatten().filter_map(range).collect();
    ranges.retain(|(after, last)| after <= last && *last <= log.last_seq());
    ranges.sort_unstable_by_key(|(after, last)| (*last, *after));
    ranges
}

pub(super) fn path(log: &impl Log, (after, last): (u64, u64)) -> Option<PathBuf> {
    Some(log.index_folder()?.join(format!("{after:012}-{last:012}{EXTENSION}")))
}

/// Another build may show other values of the same history, so its files do not count.
fn seal(range: (u64, u64)) -> Vec<u8> {
    static BUILD: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let keys = COLLECTIONS.map(World::keys_of);
        encode(&(LAYOUT, env!("CARGO_PKG_VERSION"), RULES_REVISION, STATE_LAYOUT, keys))
    });
    [&BUILD[..], &encode(&range)].concat()
}

fn bucket_of(name: &str) -> usize {
    let mut hasher = Mixer::default();
    hasher.write(name.as_bytes());
    1 + (hasher.finish() % (BUCKETS as u64 - 1)) as usize
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    bincode::options().serialize(value).expect("a summary is plain data")
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    bincode::options().deserialize(bytes).ok()
}
