//! Checkpoints, which stand for all the numbered objects up to some head.

use serde::{Deserialize, Serialize};

use super::{Bucket, CHECKPOINTS, Digest, Entries, HISTORY, Head, Place, Store};
use super::{frame, number_in, numbered};
use crate::bucket::{Error, Result};

/// Each is made from the one before it, with create-if-absent. Only the highest counts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Checkpoint {
    pub generation: u64,
    /// Random, and chosen when the bucket was first filled.
    pub bucket: u64,
    /// The place after record 1, by which a world is known.
    pub founding: Place,
    pub head: Head,
    /// The log from its start to the head. The next checkpoint replaces the last of them.
    pub segments: Vec<Segment>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Segment {
    pub name: String,
    pub from: Place,
    pub to: Place,
    /// The record and the name of a snapshot from no later than its end.
    pub snapshot: Option<(u64, String)>,
}

/// The state after a record.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub seq: u64,
    pub chain: Digest,
    #[serde(skip)]
    pub state: Vec<u8>,
}

impl Checkpoint {
    /// The objects that it needs.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        let snapshots = self.segments.iter().filter_map(|segment| segment.snapshot.as_ref());
        self.segments.iter().map(|segment| &segment.name).chain(snapshots.map(|(_, name)| name))
    }

    /// The name for an object that it is the first to need. Rivals for one generation can share a
    /// name only by writing the same bytes.
    pub fn name_for(&self, object: &[u8], extension: &str) -> String {
        let hash = String::from(Digest::of(object));
        format!("{}-{}.{extension}", numbered(HISTORY, self.generation), &hash[..32])
    }
}

impl Segment {
    pub fn open(&self, object: &[u8]) -> Result<Entries> {
        let (_, body) = frame::decode::<Place>(&self.name, object)?;
        Entries::checked(body, self.from, self.to)
            .ok_or_else(|| Error::damaged(&self.name, "its records do not continue the chain"))
    }

    pub fn gap(&self) -> Error {
        Error::Gap { name: self.name.clone(), last_good: self.from.seq }
    }
}

impl<S: Store> Bucket<S> {
    /// The generation of the latest checkpoint; 0 if there is none.
    pub(super) async fn generation(&self) -> Result<u64> {
        let names = self.store.list(CHECKPOINTS, None).await?;
        Ok(names.iter().filter_map(|name| number_in(name)).max().unwrap_or(0))
    }

    /// The latest checkpoint, if it is later than `known`.
    pub(super) async fn checkpoint_after(&self, known: u64) -> Result<Option<Checkpoint>> {
        let generation = self.generation().await?;
        if generation < known {
            return Err(Error::Away(format!("{} is gone", numbered(CHECKPOINTS, known))));
        } else if generation == known {
            return Ok(None);
        }
        let name = numbered(CHECKPOINTS, generation);
        let object = self.store.get(&name).await?;
        let object = object.ok_or_else(|| Error::Away(format!("{name} is listed, but gone")))?;
        let (checkpoint, _) = frame::decode::<Checkpoint>(&name, &object)?;
        match checkpoint.generation == generation {
            true => Ok(Some(checkpoint)),
            false => Err(Error::damaged(&name, "it is another checkpoint")),
        }
    }

    /// A snapshot is a cache, so one that cannot be used is only warned of.
    pub(super) async fn snapshot(&self, name: &str) -> Result<Option<Snapshot>> {
        let object = self.store.get(name).await?.ok_or_else(|| Error::damaged(name, "it is gone"));
        let decoded = object.and_then(|object| frame::decode::<Snapshot>(name, &object));
        let decoded = decoded.inspect_err(|error| tracing::warn!("{error}; replaying without it"));
        Ok(decoded.ok().map(|(header, state)| Snapshot { state, ..header }))
    }

    /// The latest checkpoint.
    pub(super) async fn checkpoint(&self) -> Result<Checkpoint> {
        if let Some(checkpoint) = self.checkpoint_after(0).await? {
            return Ok(checkpoint);
        }
        match self.store.list(super::LOG, None).await?.is_empty() {
            true => Err(Error::Empty),
            // The bucket may have been filled between the two requests.
            false => self.checkpoint_after(0).await?.ok_or_else(|| Error::Gap {
                name: format!("every object in {CHECKPOINTS}/"),
                last_good: 0,
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde::de::DeserializeOwned;
    use serde_json::{Value, json};

    use super::*;

    fn assert_kept<H: Serialize + DeserializeOwned>(header: &Value) {
        let (read, _) = frame::decode::<H>("it", &frame::encode(header, &[])).unwrap();
        assert_eq!(json!(read), *header);
    }

    /// The golden bucket has no snapshot, and of the facts only passes.
    #[test]
    fn every_key_of_format_1_is_read_and_written_again() {
        let (hash, date) = ("ab".repeat(32), "2027-01-02T03:04:05Z");
        let place = json!({ "seq": 9, "chain": hash, "notes": 1, "tip": hash });
        let joining =
            json!({ "key": hash, "invitation": hash, "lord": "ann", "seq": 4, "made": date });
        let invitation = json!({
            "hash": hash, "uses": 2, "note": "friends", "seq": 3, "made": date, "expires": date,
        });
        let facts = json!([
            { "hash": hash, "lord": null, "seq": 1 },
            { "hash": hash, "lord": "ann", "seq": 2, "label": "phone", "made": date },
            { "invitation": invitation },
            { "claim": joining },
            { "use": joining },
            { "revoked": hash },
        ]);
        let head = json!({
            "number": 7, "hash": hash, "kind": "commits", "writer": { "folder": 1, "run": 2 },
            "beat_ms": 300, "place": place, "bytes": 80, "claims": [1, 5], "passes": facts,
        });
        let segment = json!({ "name": "a", "from": place, "to": place, "snapshot": [8, "b"] });
        assert_kept::<Checkpoint>(&json!({
            "generation": 2, "bucket": 6, "founding": place, "head": head, "segments": [segment],
        }));
        assert_kept::<Snapshot>(&json!({ "seq": 8, "chain": hash }));
    }
}
