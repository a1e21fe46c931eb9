//! A sealed volume: one compressed file, any part of which can be read, checked and mended alone.
//!
//! ```text
//! file    = lead table zstd(0x00 dictionary) zstd(frame)*
//! lead    = "HFSV" version(4) volume(4) position_before(56) position_after(56) section crc32(4)
//! table   = zstd(section frames(8) (section position_after(56))* note*)
//! section = length(8) crc32(4)
//! note    = record_before(8) length(8) bytes
//! ```
//!
//! A section gives the size and the checksum of a part as it is stored. The lead's is of the table,
//! the table's first is of the dictionary, and the others are of the frames, in order. Each `zstd`
//! is one Zstandard frame that states its size.
//!
//! The dictionary is samples from all over the volume. Each frame is a run of blocks,
//! [stripped](frame) and compressed with it, zero and all, as a raw dictionary. That gives most of
//! what compressing the volume as one would, and yet a record is found by decoding a few kilobytes.
//!
//! The version is 1. A later layout must start in the same way, with the folder format that brings
//! it in as its version, so that it is not taken for damage in a folder that has lost its head.

mod encoding;
mod filter;
mod frame;
mod pieces;
mod table;

pub(crate) use self::encoding::{Effort, encode};
pub(crate) use self::pieces::Pieces;
pub(crate) use self::table::{Frame, Lead, Table};
use crate::compression::decompress;
use crate::packer::Hashes;

/// All that is needed to decode any frame of a volume.
#[derive(Debug)]
pub(crate) struct Decoder {
    pub table: Table,
    dictionary: Vec<u8>,
}

impl Decoder {
    pub fn new(table: Table, stored_dictionary: &[u8]) -> Option<Self> {
        Some(Self { table, dictionary: decompress(stored_dictionary, &[])? })
    }

    /// The blocks that a frame was made from.
    pub fn decode(&self, frame: &Frame, stored: &[u8], hashes: Hashes) -> Option<Vec<u8>> {
        frame::restore(&mut decompress(stored, &self.dictionary)?, &frame.start, &frame.end, hashes)
    }
}
