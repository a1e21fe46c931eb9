//! The numbered objects, and all that a run of them comes to.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Digest, Entries, LOG, Place, frame, numbered};
use crate::bucket::{Error, Result};
use crate::tokens::Fact;

/// Who made an object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Identity {
    /// Random, and kept in the shard's folder.
    pub folder: u64,
    /// Random, and new each time that the shard begins to follow. It makes each claim unlike any
    /// other.
    pub run: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    /// Its maker is the writer from here on, in a new epoch.
    Claim,
    /// Commits and tokens. With neither, it is a heartbeat.
    Commits,
    /// The last of its writer, so nobody need wait to take over.
    #[default]
    Release,
}

impl Kind {
    /// The kind of a numbered object.
    pub fn of(object: &[u8]) -> Option<Kind> {
        frame::decode::<Header>(LOG, object).ok().map(|(header, _)| header.kind)
    }
}

#[derive(Serialize, Deserialize)]
struct Header {
    number: u64,
    epoch: u64,
    kind: Kind,
    writer: Identity,
    /// The hash of the object before.
    follows: Digest,
    beat_ms: Option<u64>,
    to: Place,
    #[serde(rename = "passes", default, skip_serializing_if = "Vec::is_empty")]
    facts: Vec<Fact>,
}

/// The bucket's log, as of one numbered object.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Head {
    pub number: u64,
    /// The hash of that object.
    pub hash: Digest,
    pub kind: Kind,
    pub writer: Identity,
    /// The writer has promised its next object within this.
    pub beat_ms: Option<u64>,
    pub place: Place,
    /// The size of the entries in all numbered objects so far.
    pub bytes: u64,
    /// The number of each claim.
    pub claims: Vec<u64>,
    /// All that is known of tokens and invitations, in the order that it came.
    #[serde(rename = "passes")]
    pub facts: Vec<Fact>,
}

impl Head {
    /// How many writers there have been.
    pub fn epoch(&self) -> u64 {
        self.claims.len() as u64
    }

    pub(super) fn beat(&self) -> Option<Duration> {
        self.beat_ms.map(Duration::from_millis)
    }

    pub(super) fn next_name(&self) -> String {
        numbered(LOG, self.number + 1)
    }

    /// The object that would come next.
    pub(super) fn compose(
        &self,
        kind: Kind,
        writer: Identity,
        beat: Option<Duration>,
        entries: &Entries,
        facts: Vec<Fact>,
    ) -> Vec<u8> {
        let header = Header {
            number: self.number + 1,
            epoch: self.epoch() + u64::from(kind == Kind::Claim),
            kind,
            writer,
            follows: self.hash,
            beat_ms: beat.map(|beat| beat.as_millis() as u64),
            to: entries.end(self.place),
            facts,
        };
        frame::encode(&header, entries.bytes())
    }

    /// Checks the next object, moves past it, and returns its entries.
    pub(super) fn pass(&mut self, object: &[u8]) -> Result<Entries> {
        let name = self.next_name();
        let (header, body) = frame::decode::<Header>(&name, object)?;
        let is_claim = header.kind == Kind::Claim;
        let is_next = header.number == self.number + 1
            && header.follows == self.hash
            && header.epoch == self.epoch() + u64::from(is_claim)
            && (is_claim || header.writer == self.writer);
        if !is_next {
            return Err(Error::damaged(&name, "it does not follow from the object before it"));
        }
        let entries = Entries::checked(body, self.place, header.to)
            .ok_or_else(|| Error::damaged(&name, "its records do not continue the chain"))?;
        (self.number, self.hash, self.kind) = (header.number, Digest::of(object), header.kind);
        (self.writer, self.beat_ms, self.place) = (header.writer, header.beat_ms, header.to);
        self.bytes += entries.bytes().len() as u64;
        self.claims.extend(is_claim.then_some(header.number));
        self.facts.extend(header.facts);
        Ok(entries)
    }
}
