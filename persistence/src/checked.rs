//! Small files that are read whole: `kind(4) version(4) payload crc32(4)`. The checksum covers all
//! that comes before it.

use std::path::Path;

use crate::position::{take, take_u32};

/// What a file is for.
pub(crate) type Kind = [u8; 4];

/// The bytes of a file whose payload `write` appends.
pub(crate) fn wrap(kind: Kind, version: u32, write: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut out = [kind, version.to_le_bytes()].concat();
    write(&mut out);
    out.extend(crc32fast::hash(&out).to_le_bytes());
    out
}

/// The version and payload of an undamaged file.
pub(crate) fn unwrap(kind: Kind, file: &[u8]) -> Option<(u32, &[u8])> {
    let (mut input, crc) = file.split_last_chunk()?;
    if crc32fast::hash(input) != u32::from_le_bytes(*crc) || take(&mut input)? != kind {
        return None;
    }
    Some((take_u32(&mut input)?, input))
}

/// Reads a cache: a file that is missing, damaged or of another version is simply not there.
pub(crate) fn read<T>(
    kind: Kind,
    version: u32,
    path: &Path,
    parse: impl FnOnce(&mut &[u8]) -> Option<T>,
) -> Option<T> {
    let file = std::fs::read(path).ok()?;
    let (_, mut payload) = unwrap(kind, &file).filter(|&(found, _)| found == version)?;
    parse(&mut payload)
}
