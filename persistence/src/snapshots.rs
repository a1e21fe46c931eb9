//! Compressed, checksummed files that each hold some state as of one record. They are caches.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::checked::{self, Kind};
use crate::layout::list;
use crate::position::{take, take_u64};
use crate::{ChainHash, Disk, Reader, RealDisk, Result};

const SNAPSHOT: Kind = *b"HFSN";
const EXTENSION: &str = "snapshot";
/// LZ4 makes no more bytes than this of one.
const DENSEST: usize = 256;

/// The snapshots in a world's folder.
#[derive(Clone, Debug)]
pub struct Snapshots {
    folder: PathBuf,
    disk: Arc<dyn Disk>,
}

/// An undamaged snapshot that belongs to the log it was checked against.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Snapshot {
    /// The last record that it takes in.
    pub seq: u64,
    /// What was written.
    pub bytes: Vec<u8>,
}

impl Snapshots {
    /// The snapshots of the world in `folder`.
    pub fn of(folder: &Path) -> Self {
        Self::on(folder, Arc::new(RealDisk))
    }

    /// The same, written through another disk.
    pub fn on(folder: &Path, disk: Arc<dyn Disk>) -> Self {
        Self { folder: folder.join("snapshots"), disk }
    }

    /// The records that have a snapshot file, in order.
    pub fn list(&self) -> Result<Vec<u64>> {
        let seq = |path: &PathBuf| {
            let seq = path.file_stem()?.to_str()?.parse().ok()?;
            (*path == self.path(seq)).then_some(seq)
        };
        Ok(list(&self.folder)?.iter().filter_map(seq).collect())
    }

    /// The file for the snapshot at a record.
    pub fn path(&self, seq: u64) -> PathBuf {
        self.folder.join(format!("{seq:020}.{EXTENSION}"))
    }

    /// Stores the state as of record `seq`, where the chain stood at `hash`. Returns the file's size.
    pub fn write(&self, seq: u64, hash: ChainHash, state: &[u8]) -> Result<u64> {
        let bytes = checked::wrap(SNAPSHOT, |out| {
            out.extend(hash.0);
            out.extend((state.len() as u64).to_le_bytes());
            out.extend(lz4_flex::compress(state));
        });
        if !self.folder.is_dir() {
            self.disk.create_folder(&self.folder)?;
        }
        self.disk.replace(&self.path(seq), &bytes)?;
        Ok(bytes.len() as u64)
    }

    /// The snapshot at a record, unless it is missing, damaged or from another history.
    pub fn read(&self, seq: u64, log: &Reader) -> Result<Option<Snapshot>> {
        if seq > log.end().seq {
            return Ok(None);
        }
        let hash = log.position(seq)?.hash;
        Ok(checked::read(SNAPSHOT, &self.path(seq), |input| {
            let size = (take(input)? == hash.0).then(|| take_u64(input))??;
            let size = usize::try_from(size).ok().filter(|size| size / DENSEST <= input.len())?;
            Some(Snapshot { seq, bytes: lz4_flex::decompress(input, size).ok()? })
        }))
    }
}
