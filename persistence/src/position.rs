//! A place in the log, which every kind of file states in the same way.
//!
//! ```text
//! position(56) = seq(8) time(8) bytes(8) hash(32)
//! ```

use std::fmt;

/// A hash of every record so far, with its time. It does not depend on notes, or on how the
/// records were grouped into commits.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ChainHash(pub [u8; 32]);

impl ChainHash {
    /// The hash after one more record: BLAKE3 of its time and its bytes, keyed by the hash before.
    #[must_use]
    pub fn then(self, time: u64, record: &[u8]) -> Self {
        let mut hasher = blake3::Hasher::new_keyed(&self.0);
        hasher.update(&time.to_le_bytes()).update(record);
        Self(hasher.finalize().into())
    }
}

impl fmt::Display for ChainHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        blake3::Hash::from(self.0).fmt(f)
    }
}

impl fmt::Debug for ChainHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A place in the log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// The last record before this place; 0 at the very start.
    pub seq: u64,
    /// That record's time.
    pub time: u64,
    /// The chain up to and including that record.
    pub hash: ChainHash,
    /// The size of one copy of the log up to here.
    pub bytes: u64,
}

impl Position {
    pub(crate) const SIZE: usize = 56;

    pub(crate) fn pass_record(&mut self, time: u64, record: &[u8]) {
        self.seq += 1;
        self.time = time;
        self.hash = self.hash.then(time, record);
    }

    pub(crate) fn to_bytes(self) -> [u8; Self::SIZE] {
        let mut bytes = [0; Self::SIZE];
        let numbers = [self.seq, self.time, self.bytes].map(u64::to_le_bytes);
        bytes[..24].copy_from_slice(numbers.as_flattened());
        bytes[24..].copy_from_slice(&self.hash.0);
        bytes
    }

    pub(crate) fn put(&self, out: &mut Vec<u8>) {
        out.extend(self.to_bytes());
    }

    pub(crate) fn take(input: &mut &[u8]) -> Option<Self> {
        let (seq, time, bytes) = (take_u64(input)?, take_u64(input)?, take_u64(input)?);
        Some(Self { seq, time, bytes, hash: ChainHash(take(input)?) })
    }
}

pub(crate) fn take<const N: usize>(input: &mut &[u8]) -> Option<[u8; N]> {
    let (first, rest) = input.split_first_chunk()?;
    *input = rest;
    Some(*first)
}

pub(crate) fn take_u32(input: &mut &[u8]) -> Option<u32> {
    take(input).map(u32::from_le_bytes)
}

pub(crate) fn take_u64(input: &mut &[u8]) -> Option<u64> {
    take(input).map(u64::from_le_bytes)
}
