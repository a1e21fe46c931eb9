//! Records and clock marks, and places among them.
//!
//! Neither depends on how a folder packs its log, so any copy of a world can join its bucket.

use holdfast_persistence::ChainHash;
use serde::{Deserialize, Serialize};

/// Stands for the time of a note, which has none.
const NO_TIME: u64 = u64::MAX;

/// A BLAKE3 hash, stored in hexadecimal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Digest(pub [u8; 32]);

impl Digest {
    pub fn of(bytes: &[u8]) -> Digest {
        Digest(blake3::hash(bytes).into())
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> String {
        blake3::Hash::from(digest.0).to_string()
    }
}

impl TryFrom<String> for Digest {
    type Error = blake3::HexError;

    fn try_from(text: String) -> Result<Digest, Self::Error> {
        Ok(Digest(blake3::Hash::from_hex(text)?.into()))
    }
}

/// A place in a log: after a record, and some of the notes that follow it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub seq: u64,
    /// The chain hash after that record.
    pub chain: Digest,
    pub notes: u64,
    /// The chain, carried on through those notes.
    tip: Digest,
}

impl Place {
    /// The place just after a record.
    pub fn at(seq: u64, chain: ChainHash) -> Place {
        Place { seq, chain: Digest(chain.0), notes: 0, tip: Digest(chain.0) }
    }

    /// The place after one more record, or with no time, one more note.
    #[must_use]
    pub fn then(self, time: Option<u64>, bytes: &[u8]) -> Place {
        match time {
            Some(time) => Place::at(self.seq + 1, ChainHash(self.chain.0).then(time, bytes)),
            None => {
                let tip = Digest(ChainHash(self.tip.0).then(NO_TIME, bytes).0);
                Place { notes: self.notes + 1, tip, ..self }
            }
        }
    }

    /// Whether it would come later than `other`, if they were in one log.
    pub fn is_beyond(&self, other: &Place) -> bool {
        (self.seq, self.notes) > (other.seq, other.notes)
    }
}

/// The records and notes of whole commits. Each is its time and its length, as eight bytes each,
/// little-endian, and then its bytes. A note's time is all ones.
#[derive(Clone, Debug, Default)]
pub(crate) struct Entries(Vec<u8>);

impl Entries {
    /// The entries in `bytes`, if they lead from `from` to `to`.
    pub(super) fn checked(bytes: Vec<u8>, from: Place, to: Place) -> Option<Entries> {
        let (mut rest, mut at) = (&bytes[..], from);
        while !rest.is_empty() {
            let (time, entry) = take(&mut rest)?;
            at = at.then(time, entry);
        }
        (at == to).then_some(Entries(bytes))
    }

    pub fn push(&mut self, time: Option<u64>, bytes: &[u8]) {
        self.0.extend(time.unwrap_or(NO_TIME).to_le_bytes());
        self.0.extend((bytes.len() as u64).to_le_bytes());
        self.0.extend_from_slice(bytes);
    }

    pub fn extend(&mut self, more: &Entries) {
        self.0.extend_from_slice(&more.0);
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// Each entry's time, if it is a record, and its bytes.
    pub fn iter(&self) -> impl Iterator<Item = (Option<u64>, &[u8])> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || take(&mut rest))
    }

    /// Where they end, if they start at `from`.
    pub fn end(&self, from: Place) -> Place {
        self.iter().fold(from, |at, (time, bytes)| at.then(time, bytes))
    }

    /// Those after `place`, if they start at `from` and pass through it.
    pub(super) fn after(&self, from: Place, place: Place) -> Option<Entries> {
        let (mut rest, mut at) = (&self.0[..], from);
        while at != place {
            let (time, entry) = take(&mut rest)?;
            at = at.then(time, entry);
        }
        Some(Entries(rest.to_vec()))
    }
}

fn take<'a>(input: &mut &'a [u8]) -> Option<(Option<u64>, &'a [u8])> {
    let (time, rest) = input.split_first_chunk()?;
    let (length, rest) = rest.split_first_chunk()?;
    let (entry, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
    *input = rest;
    Some((Some(u64::from_le_bytes(*time)).filter(|time| *time != NO_TIME), entry))
}
