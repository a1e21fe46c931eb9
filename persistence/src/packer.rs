//! Writing [blocks](crate::block).

use crate::block::{CHECKED_FROM, ENDS_COMMIT, HAS_NOTES, HEADER_BYTES, MAGIC, put_varint};
use crate::{ChainHash, Position};

/// Which blocks get a chain hash and a checksum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hashes {
    All,
    /// For blocks that are only to be read, and were checked some other way. The last states the
    /// hash that it is given, and the others state zeros.
    LastOnly,
}

/// The block with which a volume that starts at `start` opens.
pub(crate) fn opening(start: Position, out: &mut Vec<u8>) -> Position {
    Packer::new(start, out).finish()
}

/// Appends blocks to a buffer.
pub(crate) struct Packer<'a> {
    out: &'a mut Vec<u8>,
    hashes: Hashes,
    position: Position,
    /// Where the block being filled starts in `out`.
    start: usize,
    records: u32,
    flags: u8,
    time: u64,
}

impl<'a> Packer<'a> {
    pub fn new(position: Position, out: &'a mut Vec<u8>) -> Self {
        Self::with(Hashes::All, position, out)
    }

    pub fn with(hashes: Hashes, mut position: Position, out: &'a mut Vec<u8>) -> Self {
        if hashes == Hashes::LastOnly {
            position.hash = ChainHash::default();
        }
        let mut packer = Self { out, hashes, position, start: 0, records: 0, flags: 0, time: 0 };
        packer.open();
        packer
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn body_len(&self) -> usize {
        self.out.len() - self.start - HEADER_BYTES
    }

    pub fn add(&mut self, time: Option<u64>, bytes: &[u8]) {
        put_varint(self.out, (bytes.len() as u64) << 1 | u64::from(time.is_none()));
        match time {
            Some(time) => {
                put_varint(self.out, time - self.time);
                self.time = time;
                self.records += 1;
                match self.hashes {
                    Hashes::All => self.position.pass_record(time, bytes),
                    Hashes::LastOnly => {
                        (self.position.seq, self.position.time) = (self.position.seq + 1, time);
                    }
                }
            }
            None => self.flags |= HAS_NOTES,
        }
        self.out.extend_from_slice(bytes);
    }

    pub fn next_block(&mut self, ends_commit: bool) {
        self.close(ends_commit);
        self.open();
    }

    /// Ends the commit, and returns where.
    pub fn finish(mut self) -> Position {
        self.close(true);
        self.position
    }

    /// Closes the last block, which should end at `end`, and returns where it does.
    pub fn finish_at(mut self, end: &Position, ends_commit: bool) -> Position {
        if self.hashes == Hashes::LastOnly {
            self.position.hash = end.hash;
        }
        self.close(ends_commit);
        self.position
    }

    fn open(&mut self) {
        (self.start, self.records, self.flags, self.time) = (self.out.len(), 0, 0, 0);
        self.out.extend([0; HEADER_BYTES]);
    }

    fn close(&mut self, ends_commit: bool) {
        let body_len = self.body_len();
        self.position.bytes += (HEADER_BYTES + body_len) as u64;
        let block = &mut self.out[self.start..];
        let (head, fields) = block[..HEADER_BYTES].split_at_mut(CHECKED_FROM);
        head[..MAGIC.len()].copy_from_slice(&MAGIC);
        fields[..4].copy_from_slice(&(body_len as u32).to_le_bytes());
        fields[4..8].copy_from_slice(&self.records.to_le_bytes());
        fields[8] = self.flags | if ends_commit { ENDS_COMMIT } else { 0 };
        fields[9..].copy_from_slice(&self.position.to_bytes());
        if self.hashes == Hashes::All {
            let crc = crc32fast::hash(&block[CHECKED_FROM..]);
            block[MAGIC.len()..CHECKED_FROM].copy_from_slice(&crc.to_le_bytes());
        }
    }
}
