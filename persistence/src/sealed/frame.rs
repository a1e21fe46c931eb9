//! Blocks without what can be worked out again, which is all of their headers but one bit.
//!
//! ```text
//! frame  = (entry* end)*
//! record = varint(len * 2 + 2) varint(time - time of the record before) filtered bytes
//! note   = varint(len * 2 + 3) bytes
//! end    = 0 for a block that its commit goes on from, or 1 for its last
//! ```
//!
//! Only records are [filtered](super::filter). The record before a frame's first is the one that
//! its starting position names.
//!
//! A hash does not compress, and a shard at real speed commits one with every record or two.

use super::filter::swap_near;
use crate::Position;
use crate::block::{Entries, Header, put_varint, take_varint};
use crate::packer::{Hashes, Packer};

/// Appends the stripped form of a sound block that follows `before`.
pub(super) fn strip(header: &Header, block: &[u8], before: &Position, out: &mut Vec<u8>) {
    let (mut entries, mut seq, mut last_time) = (Entries::of(header), before.seq, before.time);
    while let Some((time, place)) = entries.next(block) {
        put_varint(out, (place.len() as u64 + 1) << 1 | u64::from(time.is_none()));
        if let Some(time) = time {
            put_varint(out, time.wrapping_sub(last_time));
            (seq, last_time) = (seq + 1, time);
        }
        let start = out.len();
        out.extend_from_slice(&block[place]);
        time.into_iter().for_each(|time| swap_near(&mut out[start..], seq, time));
    }
    out.push(header.ends_commit.into());
}

/// The blocks that were stripped, if they lead from `start` to `end`.
pub(super) fn restore(
    stripped: &mut [u8],
    start: &Position,
    end: &Position,
    hashes: Hashes,
) -> Option<Vec<u8>> {
    let mut blocks = Vec::new();
    blocks.try_reserve_exact(end.bytes.checked_sub(start.bytes)?.try_into().ok()?).ok()?;
    let (mut packer, mut at) = (Packer::with(hashes, *start, &mut blocks), 0);
    loop {
        let (mut rest, before) = (&stripped[at..], *packer.position());
        let tag = take_varint(&mut rest)?;
        if tag < 2 && rest.is_empty() {
            return (packer.finish_at(end, tag == 1) == *end).then_some(blocks);
        } else if tag < 2 {
            at = stripped.len() - rest.len();
            packer.next_block(tag == 1);
            continue;
        }
        let time = match tag & 1 {
            0 => Some(before.time.checked_add(take_varint(&mut rest)?)?),
            _ => None,
        };
        let len = usize::try_from((tag >> 1) - 1).ok().filter(|&len| len <= rest.len())?;
        at = stripped.len() - rest.len() + len;
        let bytes = &mut stripped[at - len..at];
        time.into_iter().for_each(|time| swap_near(bytes, before.seq + 1, time));
        packer.add(time, bytes);
    }
}
