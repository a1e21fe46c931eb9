//! The framing that both copies share.
//!
//! ```text
//! block  = "HFB" 0x01 crc32(4) body_len(4) records(4) flags(1) position_after(56) body
//! flags  = 1 if it ends a commit, plus 2 if it has a note
//! body   = (record | note)*
//! record = varint(len * 2) varint(time - time of the block's previous record, or 0) bytes
//! note   = varint(len * 2 + 1) bytes
//! ```
//!
//! The checksum covers all that follows it. A commit is one or more blocks, the last of them
//! flagged. A volume opens with an empty commit, so it can be checked without those before it.

use std::ops::Range;

use crate::position::{Position, take, take_u32};

/// A block is closed before its body would pass this size, unless it holds a single entry.
pub(crate) const BLOCK_BYTES: usize = 4096;
pub(crate) const HEADER_BYTES: usize = 17 + Position::SIZE;

pub(crate) const MAGIC: [u8; 4] = *b"HFB\x01";
pub(crate) const CHECKED_FROM: usize = 8;
pub(crate) const ENDS_COMMIT: u8 = 1;
pub(crate) const HAS_NOTES: u8 = 2;

/// What a block says of itself.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Header {
    /// The size of the whole block.
    pub len: usize,
    pub records: u64,
    pub ends_commit: bool,
    pub has_notes: bool,
    pub after: Position,
    crc: u32,
}

impl Header {
    /// Reads a header without checking its block.
    pub fn peek(mut bytes: &[u8]) -> Option<Self> {
        let input = &mut bytes;
        (take(input)? == MAGIC).then_some(())?;
        let (crc, body_len, records) = (take_u32(input)?, take_u32(input)?, take_u32(input)?);
        let [flags] = take(input)?;
        let header = Self {
            len: HEADER_BYTES.checked_add(body_len as usize)?,
            records: records.into(),
            ends_commit: flags & ENDS_COMMIT != 0,
            has_notes: flags & HAS_NOTES != 0,
            after: Position::take(input)?,
            crc,
        };
        // No log reaches half the range, and sums of what lies within it cannot overflow.
        let possible = (header.records..u64::MAX / 2).contains(&header.after.seq)
            && (header.len as u64..u64::MAX / 2).contains(&header.after.bytes);
        possible.then_some(header)
    }

    /// Reads the header of a block that is whole and matches its checksum.
    pub fn check(bytes: &[u8]) -> Option<Self> {
        let header = Self::peek(bytes)?;
        (crc32fast::hash(bytes.get(CHECKED_FROM..header.len)?) == header.crc).then_some(header)
    }

    /// Reads the header of a block that is whole and continues the chain from `before`.
    pub fn after(before: &Position, bytes: &[u8]) -> Option<Self> {
        Self::check(bytes)
            .filter(|header| header.follows(before) && header.continues_chain(before, bytes))
    }

    /// The last record before this block.
    pub fn seq_before(&self) -> u64 {
        self.after.seq - self.records
    }

    /// Whether this block comes straight after `before`.
    pub fn follows(&self, before: &Position) -> bool {
        self.seq_before() == before.seq && self.after.bytes - self.len as u64 == before.bytes
    }

    /// Whether hashing this block's records on from `before` gives the hash that it states.
    pub fn continues_chain(&self, before: &Position, block: &[u8]) -> bool {
        self.hashed_from(before, block) == Some(self.after)
    }

    /// Where hashing this block's records on from `before` leads, unless they are malformed.
    pub fn hashed_from(&self, before: &Position, block: &[u8]) -> Option<Position> {
        let mut position = Position { bytes: before.bytes + self.len as u64, ..*before };
        let mut entries = Entries::of(self);
        while let Some((time, bytes)) = entries.next(block) {
            if let Some(time) = time {
                position.pass_record(time, &block[bytes]);
            }
        }
        entries.is_done().then_some(position)
    }

    pub fn ending_at(self, after: Position) -> Self {
        Self { after, ..self }
    }
}

/// Each of a run of blocks that have been checked already.
pub(crate) fn blocks(mut bytes: &[u8]) -> impl Iterator<Item = (Header, &[u8])> {
    std::iter::from_fn(move || {
        let header = Header::peek(bytes)?;
        Some((header, bytes.split_off(..header.len)?))
    })
}

/// Where the volume that opens with these bytes starts.
pub(crate) fn start_of_volume(bytes: &[u8]) -> Option<Position> {
    let header = Header::check(bytes).filter(|header| header.len == HEADER_BYTES)?;
    Some(Position { bytes: header.after.bytes - HEADER_BYTES as u64, ..header.after })
}

/// A walk over one block's entries. It borrows nothing, so it can be kept beside the buffer.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Entries {
    at: usize,
    end: usize,
    time: u64,
}

impl Entries {
    pub fn of(header: &Header) -> Self {
        Self { at: HEADER_BYTES, end: header.len, time: 0 }
    }

    pub fn is_done(&self) -> bool {
        self.at == self.end
    }

    /// The next entry's time, if it is a record, and its place in the block. A malformed entry
    /// ends the walk without its being done.
    pub fn next(&mut self, block: &[u8]) -> Option<(Option<u64>, Range<usize>)> {
        let mut rest = block.get(self.at..self.end)?;
        let tag = take_varint(&mut rest)?;
        let time = match tag & 1 {
            0 => Some(self.time.checked_add(take_varint(&mut rest)?)?),
            _ => None,
        };
        let len = usize::try_from(tag >> 1).ok().filter(|&len| len <= rest.len())?;
        let start = self.end - rest.len();
        self.at = start + len;
        self.time = time.unwrap_or(self.time);
        Some((time, start..self.at))
    }
}

pub(crate) fn put_varint(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

pub(crate) fn take_varint(input: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let [byte] = take(input)?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::packer::Packer;

    fn records_in(block: &[u8], header: &Header) -> Vec<(u64, Vec<u8>)> {
        let mut entries = Entries::of(header);
        let all = std::iter::from_fn(|| entries.next(block));
        all.filter_map(|(time, bytes)| Some((time?, block[bytes].to_vec()))).collect()
    }

    proptest! {
        // `PROPTEST_CASES` makes the run longer.
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        /// The checksum is made good again, so that the changes reach the parser behind it.
        #[test]
        fn a_changed_block_never_passes_for_other_records(
            entries in prop::collection::vec((any::<bool>(), prop::collection::vec(any::<u8>(), 0..20)), 0..6),
            changes in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>(), 1..11usize), 1..4),
        ) {
            let (start, mut block) = (Position::default(), Vec::new());
            let mut packer = Packer::new(start, &mut block);
            for (time, (is_record, bytes)) in (0..).step_by(100).zip(&entries) {
                packer.add(is_record.then_some(time), bytes);
            }
            packer.finish();
            let records = records_in(&block, &Header::check(&block).unwrap());

            for (place, byte, run) in changes {
                let place = place.index(block.len());
                block[place..].iter_mut().take(run).for_each(|old| *old = byte | (run as u8 & 1) << 7);
            }
            let len = Header::peek(&block).map_or(0, |header| header.len);
            let crc = crc32fast::hash(block.get(CHECKED_FROM..len).unwrap_or_default());
            block[MAGIC.len()..CHECKED_FROM].copy_from_slice(&crc.to_le_bytes());

            start_of_volume(&block);
            if let Some(header) = Header::check(&block) {
                let read = records_in(&block, &header);
                let is_sound = header.follows(&start) & header.continues_chain(&start, &block);
                prop_assert!(!is_sound || read == records);
            }
        }
    }
}
