//! Finding values in the data file of a sled database that sled itself cannot read.
//!
//! sled gives up at the first fault, and on a missing or damaged `conf` or `snap` file, though
//! each message in its data file stands alone and has a checksum. In sled 0.34.7:
//!
//! ```text
//! message = crc32(4) kind(1) number(body_len) number(segment) number(page) body
//! link    = 0 string(key) string(value)
//! node    = number number byte byte string(lowest key) string 0 number(n) string(key)^n string^n
//! ```
//!
//! A key is stored without the bytes that it shares with all of its page. Whatever is found here
//! must still continue the chain.

use std::collections::BTreeMap;

use crate::position::{take, take_u32};
use crate::volume::{KEY_BYTES, MAX_GAP, offset_in};

const NODE: u8 = 8;
const LINK: u8 = 10;

struct Message<'a> {
    kind: u8,
    page: u64,
    body: &'a [u8],
}

/// A value with its page and the end of its key.
type Found<'a> = (u64, &'a [u8], &'a [u8]);

/// The volume that the sound messages of a data file spell. Holes are zeros.
pub(crate) fn spelled_by(mut file: &[u8]) -> Vec<u8> {
    let limit = file.len() + MAX_GAP;
    let (mut lowest_keys, mut found) = (BTreeMap::new(), Vec::new());
    // A message's kind is its fifth byte.
    while let Some(start) = file.get(4..).and_then(|rest| memchr::memchr2(NODE, LINK, rest)) {
        file = &file[start..];
        let Some(Message { kind, page, body }) = take_message(&mut file) else {
            file = &file[1..];
            continue;
        };
        match kind {
            LINK => found.extend(read_link(page, body)),
            _ => lowest_keys.extend(read_leaf(page, body, &mut found).map(|key| (page, key))),
        }
    }
    let mut volume = Vec::new();
    for (page, key_end, value) in found {
        // Without its page, the end of a key is enough if it has all of the offset.
        let mut key = lowest_keys.get(&page).map_or(Vec::new(), |key| key.to_vec());
        key.resize(KEY_BYTES.saturating_sub(key_end.len()), 0);
        key.extend_from_slice(key_end);
        if let Some(at) = offset_in(&key).filter(|&at| at < limit) {
            volume.resize(volume.len().max(at + value.len()), 0);
            volume[at..][..value.len()].copy_from_slice(value);
        }
    }
    volume
}

fn take_message<'a>(file: &mut &'a [u8]) -> Option<Message<'a>> {
    let input = &mut { *file };
    let (crc, [kind]) = (take_u32(input)?, take(input)?);
    let (len, _segment, page) = (take_number(input)?, take_number(input)?, take_number(input)?);
    let header = &file[4..file.len() - input.len()];
    let body = input.split_off(..usize::try_from(len).ok()?)?;
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(body);
    hasher.update(header);
    (!hasher.finalize() == crc).then_some(())?;
    *file = input;
    Some(Message { kind, page, body })
}

fn read_link(page: u64, mut body: &[u8]) -> Option<Found<'_>> {
    (take(&mut body)? == [0]).then_some(())?;
    Some((page, take_string(&mut body)?, take_string(&mut body)?))
}

/// Adds the values of a node that is a leaf, and returns its lowest key.
fn read_leaf<'a>(page: u64, mut body: &'a [u8], found: &mut Vec<Found<'a>>) -> Option<&'a [u8]> {
    let input = &mut body;
    let _neighbours_and_flags = (take_number(input)?, take_number(input)?, take::<2>(input)?);
    let (lowest, _highest) = (take_string(input)?, take_string(input)?);
    (take(input)? == [0]).then_some(())?;
    let keys: Vec<_> =
        (0..take_number(input)?).map(|_| take_string(input)).collect::<Option<_>>()?;
    for key in keys {
        found.push((page, key, take_string(input)?));
    }
    Some(lowest)
}

fn take_string<'a>(input: &mut &'a [u8]) -> Option<&'a [u8]> {
    let len = usize::try_from(take_number(input)?).ok()?;
    input.split_off(..len)
}

fn take_number(input: &mut &[u8]) -> Option<u64> {
    let first = u64::from(take::<1>(input)?[0]);
    Some(match first {
        0..=240 => first,
        241..=248 => 240 + 256 * (first - 241) + u64::from(take::<1>(input)?[0]),
        249 => 2288 + u64::from(u16::from_be_bytes(take(input)?)),
        _ => {
            let bytes = input.split_off(..first as usize - 247)?;
            bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
        }
    })
}
