//! A full chunk as a file, of which a look-up reads only the head and one bucket.
//!
//! The file is little-endian 64-bit words: a checksum of the head, the first battle, the end and
//! the checksum of each bucket, then the buckets' entries. The head's checksum takes in the log's
//! chain hash at the chunk's end, so a file from another history counts as damaged.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;

use super::chunk::{Chunk, RECORDS, Topic};
use crate::folder::Archive;
use crate::history::Result;

/// Raised whenever the words, the topics or the aspects change.
const LAYOUT: u8 = 1;
const BUCKET_BITS: u32 = 4;
const BUCKETS: usize = 1 << BUCKET_BITS;
const HEAD_WORDS: usize = 2 + 2 * BUCKETS;

#[derive(Debug)]
pub(super) struct ChunkFile {
    path: PathBuf,
    pub first_battle: u64,
    /// Where each bucket's entries end, and their checksum.
    buckets: Vec<[u64; 2]>,
}

impl ChunkFile {
    pub fn path(archive: &Archive, number: u64) -> PathBuf {
        archive.log().mirror_folder().join(format!("{:012}.subjects", number * RECORDS + 1))
    }

    /// The file for a chunk, unless it is missing, damaged or of another history.
    pub fn open(archive: &Archive, number: u64) -> Result<Option<ChunkFile>> {
        let path = ChunkFile::path(archive, number);
        let Some(head) = read_words(&path, 0, HEAD_WORDS as u64) else { return Ok(None) };
        let is_sound = head[0] == checksum(&seal(archive, number)?, &head[1..]);
        let buckets = head[2..].as_chunks().0.to_vec();
        Ok(is_sound.then_some(ChunkFile { path, first_battle: head[1], buckets }))
    }

    /// Stores a full chunk, if the folder can be written to. Whoever else is storing it is writing
    /// the same bytes, and each takes the name only when whole.
    pub fn write(archive: &Archive, number: u64, chunk: &Chunk) -> Option<ChunkFile> {
        let (mut entries, mut buckets) = (Vec::new(), Vec::new());
        for bucket in 0..BUCKETS {
            let start = entries.len();
            entries.extend(chunk.entries.iter().filter(|entry| bucket_of(**entry) == bucket));
            buckets.push([entries.len() as u64, checksum(&[], &entries[start..])]);
        }
        let head = [&[chunk.first_battle], buckets.as_flattened()].concat();
        let sealed = [checksum(&seal(archive, number).ok()?, &head)];
        let path = ChunkFile::path(archive, number);
        let partial = path.with_extension(format!("partial-{}", std::process::id()));
        let written = fs::write(&partial, to_bytes(&[&sealed[..], &head, &entries].concat()));
        if let Err(error) = written.and_then(|()| fs::rename(&partial, &path)) {
            tracing::debug!("{} stays in memory: {error}", path.display());
            let _ = fs::remove_file(partial);
            return None;
        }
        Some(ChunkFile { path, first_battle: chunk.first_battle, buckets })
    }

    /// The entries among which are those of `topic`, unless they are damaged or gone.
    pub fn bucket(&self, topic: Topic) -> Option<Vec<u64>> {
        let bucket = bucket_of(topic.0);
        let start = bucket.checked_sub(1).map_or(0, |before| self.buckets[before][0]);
        let [end, stated] = self.buckets[bucket];
        let entries = read_words(&self.path, HEAD_WORDS as u64 + start, end.checked_sub(start)?)?;
        (checksum(&[], &entries) == stated).then_some(entries)
    }
}

fn bucket_of(entry: u64) -> usize {
    (entry >> (u64::BITS - BUCKET_BITS)) as usize
}

/// What ties a chunk's file to this layout and this log.
fn seal(archive: &Archive, number: u64) -> Result<Vec<u8>> {
    Ok([&[LAYOUT][..], &archive.log().position((number + 1) * RECORDS)?.hash.0].concat())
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
