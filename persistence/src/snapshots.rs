//! Compressed, checksummed files that each hold some state as of one record. They are caches.
//!
//! Most of a state is as it was a while ago, so most snapshots are compressed against an earlier
//! one, their base. They are counted in runs of sixteen. The first of a run stands alone, and the
//! base of any other is the one whose count lacks the lowest bit of its own: 7 rests on 6, which
//! rests on 4, which rests on 0. So a base is mostly close, and reading takes five files at most.
//!
//! ```text
//! file      = "HFSN" version(4) chain(32) payload crc32(4)
//! version 2 = count_in_run(1) record_of_base(8) crc32_of_base(4) zstd(0x00 state)
//! version 1 = length(8) lz4_block(state)
//! ```
//!
//! A base is used with its leading zero, both for its checksum and as zstd's raw dictionary. For the
//! first of a run it is empty. A file of any other version is passed over, and taken again.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zstd::zstd_safe::{CCtx, CParameter, compress_bound, get_error_name};

use crate::checked::{self, Kind};
use crate::compression::{decompress, new_dictionary};
use crate::error::Doing;
use crate::layout::list;
use crate::position::{take, take_u32, take_u64};
use crate::{ChainHash, Disk, FORMAT, Options, Reader, Result};

const SNAPSHOT: Kind = *b"HFSN";
const EXTENSION: &str = "snapshot";
const RUN: u8 = 16;
const LEVEL: i32 = 3;
/// LZ4 makes no more bytes than this of one.
const DENSEST: usize = 256;

/// The snapshots in a world's folder.
#[derive(Clone, Debug)]
pub struct Snapshots {
    folder: PathBuf,
    disk: Arc<dyn Disk>,
    format: u32,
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

/// One file of version 2.
struct Stored {
    chain: ChainHash,
    count: u8,
    base: u64,
    base_crc: u32,
    compressed: Vec<u8>,
}

impl Snapshots {
    /// The snapshots of the world in `folder`.
    pub fn of(folder: &Path) -> Self {
        Self::with(folder, &Options::default())
    }

    /// The same, written through another disk.
    pub fn on(folder: &Path, disk: Arc<dyn Disk>) -> Self {
        Self { folder: folder.join("snapshots"), disk, format: FORMAT }
    }

    /// The same, written through the disk and in the format that a log is.
    pub fn with(folder: &Path, options: &Options) -> Self {
        Self { format: options.format, ..Self::on(folder, options.disk.clone()) }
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
        let payload = match self.format {
            1 => [&(state.len() as u64).to_le_bytes(), &lz4_flex::compress(state)[..]].concat(),
            _ => self.against_a_base(seq, state)?,
        };
        let bytes = checked::wrap(SNAPSHOT, self.format.min(2), |out| {
            out.extend(hash.0);
            out.extend(payload);
        });
        if !self.folder.is_dir() {
            self.disk.create_folder(&self.folder)?;
        }
        self.disk.replace(&self.path(seq), &bytes)?;
        Ok(bytes.len() as u64)
    }

    /// The snapshot at a record, unless it or a base is missing, damaged or from another history.
    pub fn read(&self, seq: u64, log: &Reader) -> Result<Option<Snapshot>> {
        if seq > log.end().seq {
            return Ok(None);
        }
        let hash = log.position(seq)?.hash;
        let bytes = match self.stored(seq) {
            Some(stored) if stored.chain != hash => None,
            Some(stored) => self.state_of(&stored).map(|mut state| {
                state.remove(0);
                state
            }),
            None => checked::read(SNAPSHOT, 1, &self.path(seq), |input| {
                let size = (take(input)? == hash.0).then(|| take_u64(input))??;
                let size =
                    usize::try_from(size).ok().filter(|size| size / DENSEST <= input.len())?;
                lz4_flex::decompress(input, size).ok()
            }),
        };
        Ok(bytes.map(|bytes| Snapshot { seq, bytes }))
    }

    /// Removes the snapshots at the records that `is_unwanted` holds for, latest first.
    pub fn remove(&self, is_unwanted: impl Fn(u64) -> bool) -> Result<()> {
        let mut unwanted = self.list()?.into_iter().rev().filter(|&seq| is_unwanted(seq));
        unwanted.try_for_each(|seq| self.disk.remove(&self.path(seq)))
    }

    pub(crate) fn remove_older_formats(&self) -> Result<()> {
        self.remove(|seq| self.stored(seq).is_none())
    }

    fn stored(&self, seq: u64) -> Option<Stored> {
        checked::read(SNAPSHOT, 2, &self.path(seq), |input| {
            let (chain, [count]) = (ChainHash(take(input)?), take(input)?);
            let (base, base_crc) = (take_u64(input)?, take_u32(input)?);
            Some(Stored { chain, count, base, base_crc, compressed: input.to_vec() })
        })
    }

    fn base_of(&self, stored: &Stored) -> Option<Stored> {
        self.stored(stored.base).filter(|base| base.count < stored.count)
    }

    /// A snapshot's state, as a dictionary.
    fn state_of(&self, stored: &Stored) -> Option<Vec<u8>> {
        let base = match stored.count {
            0 => Vec::new(),
            _ => self.state_of(&self.base_of(stored)?)?,
        };
        (crc32fast::hash(&base) == stored.base_crc).then_some(())?;
        decompress(&stored.compressed, &base).filter(|state| !state.is_empty())
    }

    /// The count of the snapshot that comes after `last`, and its base's record and state.
    fn next_after(&self, last: u64) -> Option<(u8, u64, Vec<u8>)> {
        let (mut seq, mut stored) = (last, self.stored(last)?);
        let count = stored.count.checked_add(1).filter(|&count| count < RUN)?;
        while stored.count > count & (count - 1) {
            (seq, stored) = (stored.base, self.base_of(&stored)?);
        }
        Some((count, seq, self.state_of(&stored)?))
    }

    fn against_a_base(&self, seq: u64, state: &[u8]) -> Result<Vec<u8>> {
        let last = self.list()?.into_iter().rfind(|&earlier| earlier < seq);
        let (count, base_seq, base) = last.and_then(|it| self.next_after(it)).unwrap_or_default();
        let compressed = compress(&[&new_dictionary(), state].concat(), &base)
            .map_err(|code| io::Error::other(get_error_name(code)))
            .doing("compress", &self.path(seq))?;
        let base_crc = crc32fast::hash(&base).to_le_bytes();
        Ok([&[count][..], &base_seq.to_le_bytes(), &base_crc, &compressed].concat())
    }
}

fn compress(state: &[u8], base: &[u8]) -> Result<Vec<u8>, usize> {
    let mut context = CCtx::create();
    // The window must reach back over all of the base, and the table must have room for it.
    let reach = (state.len() + base.len()).next_power_of_two().ilog2().clamp(16, 30);
    context.set_parameter(CParameter::CompressionLevel(LEVEL))?;
    context.set_parameter(CParameter::WindowLog(reach))?;
    context.set_parameter(CParameter::HashLog((reach - 3).min(23)))?;
    context.ref_prefix(base)?;
    let mut compressed = Vec::with_capacity(compress_bound(state.len()));
    context.compress2(&mut compressed, state)?;
    Ok(compressed)
}
