//! Stamps, which spare an opening from reading volumes that have not changed. They are caches.
//!
//! ```text
//! stamp = "HFST" version(4) start(56) end(56) hash_of_names_sizes_and_dates(32) crc32(4)
//! ```

use std::fs;
use std::time::UNIX_EPOCH;

use crate::checked::{self, Kind};
use crate::error::Doing;
use crate::layout::{Layout, list};
use crate::position::{Position, take};
use crate::{Disk, Result};

const STAMP: Kind = *b"HFST";
const VERSION: u32 = 1;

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
        checked::read(STAMP, VERSION, &layout.stamp(volume), |input| {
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
        let bytes = checked::wrap(STAMP, VERSION, |out| {
            start.put(out);
            end.put(out);
            out.extend(files);
        });
        disk.write_cache(&layout.stamp(volume), &bytes)
    }

    /// Withdraws the stamp of a volume that is about to be written to.
    pub fn remove(disk: &dyn Disk, layout: &Layout, volume: u32) -> Result<()> {
        disk.remove_durably(&layout.stamp(volume))
    }

    pub fn is_fresh(&self, layout: &Layout, volume: u32) -> bool {
        fingerprint(layout, volume).is_ok_and(|files| files == self.files)
    }
}

fn fingerprint(layout: &Layout, volume: u32) -> Result<[u8; 32]> {
    let mut paths = list(&layout.sled(volume))?;
    match layout.is_sealed(volume) {
        // A volume whose sealing was cut short may have only one.
        true => paths.extend(layout.sealed(volume).into_iter().filter(|path| path.exists())),
        false => paths.extend([layout.segment(volume), layout.index(volume)]),
    }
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
