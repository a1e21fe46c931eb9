//! A file of buckets, of which a look-up reads only the head and the one that it wants.
//!
//! The file is a checksum of the head, the end and the checksum of each bucket, and then the
//! buckets. All those numbers are 32 bits, little-endian. The head's checksum takes in a seal, which
//! holds the layout and the log's chain hash, so a file from another history counts as damaged.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

const WORD: usize = size_of::<u32>();

#[derive(Debug)]
pub(crate) struct IndexFile {
    path: PathBuf,
    /// Where each bucket ends, and its checksum.
    buckets: Vec<[u32; 2]>,
}

impl IndexFile {
    /// The file of that many `buckets`, unless it is missing, damaged or under another seal.
    pub fn open(path: PathBuf, seal: &[u8], buckets: usize) -> Option<IndexFile> {
        let head = read(&path, 0, head_bytes(buckets))?;
        let words: Vec<u32> = head.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        let is_sound = words[0] == checksum(seal, &head[WORD..]);
        is_sound.then(|| IndexFile { path, buckets: words[1..].as_chunks().0.to_vec() })
    }

    /// Stores `buckets`. Whoever else is storing the same file, each takes its name only when whole.
    pub fn write(path: PathBuf, seal: &[u8], buckets: &[Vec<u8>]) -> io::Result<IndexFile> {
        let (mut listed, mut end) = (Vec::new(), 0);
        for bucket in buckets {
            end += bucket.len();
            listed.push([u32::try_from(end).map_err(io::Error::other)?, checksum(&[], bucket)]);
        }
        let head: Vec<u8> = listed.as_flattened().iter().flat_map(|w| w.to_le_bytes()).collect();
        let bytes = [&checksum(seal, &head).to_le_bytes()[..], &head, &buckets.concat()].concat();

        let folder = path.parent().unwrap_or(Path::new(""));
        // Whatever else is wrong with the folder shows when the file is made.
        let _ = fs::create_dir(folder);
        let mut partial = tempfile::Builder::new()
            .suffix(".partial")
            .make_in(folder, |at| File::create_new(at))?;
        partial.write_all(&bytes)?;
        partial.persist(&path)?;
        Ok(IndexFile { path, buckets: listed })
    }

    /// One bucket, unless it is damaged or gone.
    pub fn bucket(&self, number: usize) -> Option<Vec<u8>> {
        let start = number.checked_sub(1).map_or(0, |before| self.buckets[before][0]);
        let ([end, stated], head) = (self.buckets[number], head_bytes(self.buckets.len()));
        let bytes = match end.checked_sub(start)? {
            0 => Vec::new(),
            count => read(&self.path, head + start as usize, count as usize)?,
        };
        (checksum(&[], &bytes) == stated).then_some(bytes)
    }
}

fn head_bytes(buckets: usize) -> usize {
    (1 + 2 * buckets) * WORD
}

fn checksum(seal: &[u8], bytes: &[u8]) -> u32 {
    let hash = blake3::Hasher::new().update(seal).update(bytes).finalize();
    u32::from_le_bytes(hash.as_bytes().as_chunks().0[0])
}

fn read(path: &Path, first: usize, count: usize) -> Option<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path).ok()?, vec![0; count]);
    file.seek(SeekFrom::Start(first as u64)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
    Some(bytes)
}
