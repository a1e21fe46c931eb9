//! The two copies of one volume, and the most that can be pieced together from them.

use std::path::Path;

use crate::block::{Header, start_of_volume};
use crate::layout::{Layout, read_if_present};
use crate::remains::spelled_by;
use crate::volume::Volume;
use crate::{Position, Result};

pub(crate) struct Copies {
    pub sled: Vec<u8>,
    pub mirror: Vec<u8>,
    /// What lies in sled's data file, whether or not sled can get at it.
    remains: Vec<u8>,
}

/// Whole commits whose checksums and chain hold.
#[derive(Default)]
pub(crate) struct Sound {
    pub bytes: Vec<u8>,
    pub start: Position,
    pub end: Position,
}

impl Sound {
    /// Follows the chain from `start`, taking each block from the first copy that has it.
    pub fn piece_together(start: Position, copies: &[&[u8]]) -> Self {
        let mut sound = Self { bytes: Vec::new(), start, end: start };
        let (mut at, mut whole) = (start, 0);
        while let Some((header, block)) = copies.iter().find_map(|copy| {
            let rest = copy.get(sound.bytes.len()..)?;
            Header::after(&at, rest).map(|header| (header, &rest[..header.len]))
        }) {
            sound.bytes.extend_from_slice(block);
            at = header.after;
            if header.ends_commit {
                (sound.end, whole) = (at, sound.bytes.len());
            }
        }
        sound.bytes.truncate(whole);
        sound
    }
}

impl Copies {
    /// Reads both copies and changes neither.
    pub fn read(layout: &Layout, volume: u32, scratch: &Path) -> Result<Self> {
        let sled = Volume::read_copy(&layout.sled(volume), scratch)?;
        let remains = spelled_by(&read_if_present(&layout.sled(volume).join("db"))?);
        Ok(Self { sled, mirror: read_segment(layout, volume)?, remains })
    }

    /// Where the volume says that it starts.
    pub fn start(&self) -> Option<Position> {
        self.all().into_iter().find_map(start_of_volume)
    }

    /// All that the copies hold between them, from `start` on.
    pub fn piece_together(&self, start: Position) -> Sound {
        Sound::piece_together(start, &self.all())
    }

    fn all(&self) -> [&[u8]; 3] {
        [&self.sled, &self.mirror, &self.remains]
    }
}

/// A mirror segment's bytes. A missing one is empty.
pub(crate) fn read_segment(layout: &Layout, volume: u32) -> Result<Vec<u8>> {
    read_if_present(&layout.segment(volume))
}
