//! The two copies of one volume, and the most that can be pieced together from them.

use std::fs;
use std::path::Path;

use crate::block::{Header, start_of_volume};
use crate::error::{Doing, if_present};
use crate::layout::Layout;
use crate::volume::Volume;
use crate::{Position, Result};

pub(crate) struct Copies {
    pub sled: Vec<u8>,
    pub mirror: Vec<u8>,
}

/// Whole commits whose checksums and chain hold.
#[derive(Default)]
pub(crate) struct Sound {
    pub bytes: Vec<u8>,
    pub start: Position,
    pub end: Position,
}

impl Copies {
    /// Reads both copies and changes neither.
    pub fn read(layout: &Layout, volume: u32, scratch: &Path) -> Result<Self> {
        let sled = Volume::read_copy(&layout.sled(volume), scratch)?;
        Ok(Self { sled, mirror: read_segment(layout, volume)? })
    }

    /// Where the volume says that it starts.
    pub fn start(&self) -> Option<Position> {
        start_of_volume(&self.sled).or_else(|| start_of_volume(&self.mirror))
    }

    /// Follows the chain from `start`, taking each block from sled, or else from the mirror.
    pub fn piece_together(&self, start: Position) -> Sound {
        let mut sound = Sound { bytes: Vec::new(), start, end: start };
        let (mut at, mut whole) = (start, 0);
        while let Some((header, block)) = self.block_at(sound.bytes.len(), &at) {
            sound.bytes.extend_from_slice(block);
            at = header.after;
            if header.ends_commit {
                (sound.end, whole) = (at, sound.bytes.len());
            }
        }
        sound.bytes.truncate(whole);
        sound
    }

    fn block_at(&self, offset: usize, before: &Position) -> Option<(Header, &[u8])> {
        [&self.sled, &self.mirror].into_iter().find_map(|copy| {
            let rest = copy.get(offset..)?;
            let header =
                Header::check(rest).filter(|header| header.continues_chain(before, rest))?;
            Some((header, &rest[..header.len]))
        })
    }
}

/// A mirror segment's bytes. A missing one is empty.
pub(crate) fn read_segment(layout: &Layout, volume: u32) -> Result<Vec<u8>> {
    let path = layout.segment(volume);
    Ok(if_present(fs::read(&path)).doing("read", &path)?.unwrap_or_default())
}
