//! Buffered reading of one mirror segment, block by block.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::block::{HEADER_BYTES, Header};
use crate::error::{Doing, if_present};

/// Reads start small, for the sake of single records, and double up to the larger size.
const FIRST_READ: usize = 16 << 10;
const LARGEST_READ: usize = 256 << 10;

#[derive(Debug)]
pub(crate) struct Cursor {
    file: Option<File>,
    path: PathBuf,
    buffer: Vec<u8>,
    /// The current block's place in `buffer`.
    block: Range<usize>,
    read_size: usize,
}

impl Cursor {
    /// A cursor before the block at `offset`. A missing file has no blocks.
    pub fn open(path: &Path, offset: u64) -> Result<Self> {
        let mut file = if_present(File::open(path)).doing("open", path)?;
        if let Some(file) = &mut file {
            file.seek(SeekFrom::Start(offset)).doing("read", path)?;
        }
        let path = path.to_owned();
        Ok(Self { file, path, buffer: Vec::new(), block: 0..0, read_size: FIRST_READ })
    }

    pub fn has_file(&self) -> bool {
        self.file.is_some()
    }

    /// Moves to the next block, unless the file ends or the block is torn or damaged.
    pub fn advance(&mut self) -> Result<Option<Header>> {
        self.block.start = self.block.end;
        self.fill(HEADER_BYTES).doing("read", &self.path)?;
        let Some(claimed) = Header::peek(&self.buffer[self.block.start..]) else { return Ok(None) };
        self.fill(claimed.len).doing("read", &self.path)?;
        let header = Header::check(&self.buffer[self.block.start..]);
        self.block.end += header.map_or(0, |header| header.len);
        Ok(header)
    }

    pub fn block(&self) -> &[u8] {
        &self.buffer[self.block.clone()]
    }

    /// Buffers `wanted` bytes from the start of the current block, or as many as the file has.
    fn fill(&mut self, wanted: usize) -> io::Result<()> {
        let held = self.buffer.len() - self.block.start;
        let Some(file) = self.file.as_ref().filter(|_| held < wanted) else { return Ok(()) };
        self.buffer.drain(..self.block.start);
        self.block = 0..0;
        // A damaged length may be huge, so room beyond one read is found as the bytes arrive.
        self.buffer.reserve(self.read_size);
        file.take(self.read_size.max(wanted - held) as u64).read_to_end(&mut self.buffer)?;
        self.read_size = LARGEST_READ.min(self.read_size * 2);
        Ok(())
    }
}
