//! A full chunk or a summary as a file, of which a look-up reads only the head and one bucket.
//!
//! The file is little-endian 64-bit words: a checksum of the head, the end and the checksum of each
//! bucket, then the buckets' entries. The head's checksum takes in the log's chain hash at the
//! stretch's end, so a file from another history counts as damaged.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;

use super::chunk::Topic;
use super::stretch::Stretch;
use crate::folder::Archive;
use crate::history::Result;

/// Raised whenever the words, the topics or the aspects change.
const LAYOUT: u8 = 1;

#[derive(Debug)]
pub(super) struct IndexFile {
    path: PathBuf,
    /// Where each bucket's entries end, and their checksum.
    buckets: Vec<[u64; 2]>,
}

impl IndexFile {
    pub fn path(archive: &Archive, stretch: Stretch) -> PathBuf {
        let name = match (stretch.level, stretch.first(), stretch.last()) {
            (0, first, _) => format!("{first:012}.subjects"),
            (_, first, last) => format!("{first:012}-{last:012}.subjects"),
        };
        archive.log().mirror_folder().join(name)
    }

    /// The file for a stretch, unless it is missing, damaged or of another history.
    pub fn open(archive: &Archive, stretch: Stretch) -> Result<Option<IndexFile>> {
        let path = IndexFile::path(archive, stretch);
        let Some(head) = read_words(&path, 0, head_words(buckets_in(stretch))) else {
            return Ok(None);
        };
        let is_sound = head[0] == checksum(&seal(archive, stretch)?, &head[1..]);
        Ok(is_sound.then(|| IndexFile { path, buckets: head[1..].as_chunks().0.to_vec() }))
    }

    /// Stores a full stretch's entries, if the folder can be written to. Whoever else is storing it
    /// is writing the same bytes, and each takes the name only when whole.
    pub fn write(archive: &Archive, stretch: Stretch, entries: &[u64]) -> Option<IndexFile> {
        let mut sorted = vec![Vec::new(); buckets_in(stretch)];
        entries.iter().for_each(|&entry| sorted[bucket_of(entry, buckets_in(stretch))].push(entry));
        let ends = sorted.iter().scan(0, |end, bucket| {
            *end += bucket.len() as u64;
            Some([*end, checksum(&[], bucket)])
        });
        let buckets: Vec<_> = ends.collect();
        let sealed = [checksum(&seal(archive, stretch).ok()?, buckets.as_flattened())];
        let words = [&sealed[..], buckets.as_flattened(), &sorted.concat()].concat();
        let path = IndexFile::path(archive, stretch);
        let partial = path.with_extension(format!("partial-{}", std::process::id()));
        let written = fs::write(&partial, to_bytes(&words));
        if let Err(error) = written.and_then(|()| fs::rename(&partial, &path)) {
            tracing::debug!("{} stays in memory: {error}", path.display());
            let _ = fs::remove_file(partial);
            return None;
        }
        Some(IndexFile { path, buckets })
    }

    /// The entries among which are those of `topic`, unless they are damaged or gone.
    pub fn bucket(&self, topic: Topic) -> Option<Vec<u64>> {
        self.read_bucket(bucket_of(topic.0, self.buckets.len()))
    }

    /// All the entries, unless any are damaged or gone.
    pub fn entries(&self) -> Option<Vec<u64>> {
        let buckets = (0..self.buckets.len()).map(|bucket| self.read_bucket(bucket));
        Some(buckets.collect::<Option<Vec<_>>>()?.concat())
    }

    fn read_bucket(&self, bucket: usize) -> Option<Vec<u64>> {
        let start = bucket.checked_sub(1).map_or(0, |before| self.buckets[before][0]);
        let ([end, stated], head) = (self.buckets[bucket], head_words(self.buckets.len()));
        let count = end.checked_sub(start)?;
        let entries = if count > 0 { read_words(&self.path, head + start, count)? } else { vec![] };
        (checksum(&[], &entries) == stated).then_some(entries)
    }
}

fn buckets_in(stretch: Stretch) -> usize {
    16 << (2 * stretch.level)
}

fn head_words(buckets: usize) -> u64 {
    1 + 2 * buckets as u64
}

fn bucket_of(entry: u64, buckets: usize) -> usize {
    (entry >> (u64::BITS - buckets.ilog2())) as usize
}

/// What ties a file to this layout and this log.
fn seal(archive: &Archive, stretch: Stretch) -> Result<Vec<u8>> {
    let chain = archive.log().position(stretch.last())?.hash.0;
    Ok([&[LAYOUT, stretch.level as u8][..], &chain].concat())
}

fn checksum(seal: &[u8], words: &[u64]) -> u64 {
    let hash = blake3::Hasher::new().update(seal).update(&to_bytes(words)).finalize();
    u64::from_le_bytes(hash.as_bytes().as_chunks().0[0])
}

fn to_bytes(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn read_words(path: &std::path::Path, first: u64, count: u64) -> Option<Vec<u64>> {
    let mut file = File::open(path).ok()?;
    let mut bytes = vec![0; usize::try_from(count).ok()? * 8];
    file.seek(SeekFrom::Start(first * 8)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
    Some(bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect())
}
