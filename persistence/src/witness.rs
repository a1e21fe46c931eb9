//! Files that say how far the log reached, so that a shorter one is never taken for whole.

use std::fs;
use std::time::UNIX_EPOCH;

use crate::checked::{self, Kind};
use crate::error::{Doing, if_present};
use crate::layout::{Layout, list};
use crate::position::{Position, take};
use crate::{Disk, Error, FORMAT, Result};

const HEAD: Kind = *b"HFHD";
const STAMP: Kind = *b"HFST";

/// The head file for a log that is durable up to `end`.
pub(crate) fn head_bytes(end: &Position) -> Vec<u8> {
    checked::wrap(HEAD, |out| end.put(out))
}

/// How far the log is known to reach, unless the head is missing, damaged or being written.
pub(crate) fn read_head(layout: &Layout) -> Result<Option<Position>> {
    let path = layout.head();
    let file = if_present(fs::read(&path)).doing("read", &path)?.unwrap_or_default();
    match checked::unwrap(HEAD, &file) {
        Some((found, _)) if found > FORMAT => {
            Err(Error::NewerFormat { folder: layout.folder.clone(), found })
        }
        head => Ok(head.and_then(|(_, mut payload)| Position::take(&mut payload))),
    }
}

/// Says that a closed volume's two copies agreed and were synced. While its files keep their
/// sizes and dates, opening the log does not read them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stamp {
    pub start: Position,
    pub end: Position,
    files: [u8; 32],
}

impl Stamp {
    pub fn read(layout: &Layout, volume: u32) -> Option<Self> {
        checked::read(STAMP, &layout.stamp(volume), |input| {
            let (start, end) = (Position::take(input)?, Position::take(input)?);
            Some(Self { start, end, files: take(input)? })
        })
    }

    pub fn write(
        disk: &dyn Disk,
        layout: &Layout,
        volume: u32,
        (start, end): (Position, Position),
    ) -> Result<()> {
        let files = fingerprint(layout, volume)?;
        let bytes = checked::wrap(STAMP, |out| {
            start.put(out);
            end.put(out);
            out.extend(files);
        });
        disk.write_cache(&layout.stamp(volume), &bytes)
    }

    /// Withdraws the stamp of a volume that is about to be written to.
    pub fn remove(disk: &dyn Disk, layout: &Layout, volume: u32) -> Result<()> {
        let path = layout.stamp(volume);
        if_present(fs::remove_file(&path)).doing("remove", &path)?;
        disk.sync_name(&path)
    }

    pub fn is_fresh(&self, layout: &Layout, volume: u32) -> bool {
        fingerprint(layout, volume).is_ok_and(|files| files == self.files)
    }
}

fn fingerprint(layout: &Layout, volume: u32) -> Result<[u8; 32]> {
    let mut paths = list(&layout.sled(volume))?;
    paths.extend([layout.segment(volume), layout.index(volume)]);
    let mut hasher = blake3::Hasher::new();
    for path in paths {
        let about = fs::metadata(&path).doing("examine", &path)?;
        let changed = about.modified().doing("examine", &path)?.duration_since(UNIX_EPOCH);
        hasher.update(path.file_name().unwrap_or_default().as_encoded_bytes());
        hasher.update(&about.len().to_le_bytes());
        hasher.update(&changed.unwrap_or_default().as_nanos().to_le_bytes());
    }
    Ok(hasher.finalize().into())
}
