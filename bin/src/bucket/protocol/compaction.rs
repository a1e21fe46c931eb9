//! Making a checkpoint, and removing what it replaces.

use std::collections::BTreeSet;
use std::time::Duration;

use super::checkpoint::{Checkpoint, Segment};
use super::{Bucket, CHECKPOINTS, Digest, HISTORY, Head, LOG, Place, Source, Store};
use super::{frame, number_in, numbered};
use crate::bucket::{Error, Result};

/// How large segments are, and how far apart checkpoints.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spacing {
    /// A segment ends with the commit that takes it past this.
    pub segment_bytes: usize,
    /// A checkpoint is due after this many numbered objects, or after four segments' worth.
    pub objects: u64,
    /// A writer makes checkpoints no more often than this.
    pub rest: Duration,
}

impl Default for Spacing {
    fn default() -> Spacing {
        Spacing { segment_bytes: 4 << 20, objects: 1000, rest: Duration::from_secs(10) }
    }
}

/// The last segment has a snapshot, and so does one in this many of the others.
const SEGMENTS_PER_SNAPSHOT: usize = 8;

/// A checkpoint in the making. A step that fails can be taken again.
#[derive(Debug)]
pub(crate) struct Compaction {
    base: Checkpoint,
    next: Checkpoint,
    has_every_segment: bool,
}

impl Compaction {
    /// The first checkpoint of a bucket that is to be known as `id`, for a log that ends at `end`.
    pub fn first(id: u64, end: Place) -> Compaction {
        let head = Head { hash: Digest::of(&id.to_le_bytes()), place: end, ..Head::default() };
        Compaction::after(Checkpoint { bucket: id, ..Checkpoint::default() }, head)
    }

    /// The checkpoint at `head`, unless the bucket has a later one.
    pub async fn up_to(bucket: &Bucket<impl Store>, head: &Head) -> Result<Option<Compaction>> {
        let base = bucket.checkpoint().await?;
        Ok((base.head.number < head.number).then(|| Compaction::after(base, head.clone())))
    }

    fn after(base: Checkpoint, head: Head) -> Compaction {
        let mut next = Checkpoint { generation: base.generation + 1, head, ..base.clone() };
        // A world that has stood still needs no new segment.
        let has_every_segment = base.head.place == next.head.place;
        if !has_every_segment {
            next.segments.pop();
        }
        Compaction { base, next, has_every_segment }
    }

    /// How far the segments reach so far.
    pub fn reached(&self) -> Place {
        self.next.segments.last().map_or_else(Place::default, |segment| segment.to)
    }

    /// Uploads one segment, or else the checkpoint, and says whether all is done. `source` must
    /// hold the head.
    pub async fn step(
        &mut self,
        bucket: &Bucket<impl Store>,
        source: &mut impl Source,
    ) -> Result<bool> {
        if !self.has_every_segment {
            return self.add_segment(bucket, source).await.map(|()| false);
        }
        let name = numbered(CHECKPOINTS, self.next.generation);
        // One who slept may have made a generation again that was long since removed.
        if bucket.create_or_find(&name, &frame::encode(&self.next, &[])).await?
            && bucket.generation().await? == self.next.generation
        {
            self.prune(bucket).await?;
        }
        Ok(true)
    }

    async fn add_segment(
        &mut self,
        bucket: &Bucket<impl Store>,
        source: &mut impl Source,
    ) -> Result {
        let (from, end) = (self.reached(), self.next.head.place);
        let entries = source.read(&from, &end, bucket.spacing.segment_bytes)?;
        let to = entries.end(from);
        if to != end && (to == from || !end.is_beyond(&to)) {
            return Err(Error::local("the folder's log is not the one that was uploaded"));
        }
        let name = self.upload(bucket, &frame::encode(&to, entries.bytes()), "segment").await?;
        let mut snapshot = None;
        if to == end || (self.next.segments.len() + 1).is_multiple_of(SEGMENTS_PER_SNAPSHOT) {
            snapshot = self.snapshot(bucket, source, to.seq).await?;
        }
        if from.seq == 0 {
            let first = entries.iter().find(|(time, _)| time.is_some());
            self.next.founding = first.map_or(from, |(time, bytes)| from.then(time, bytes));
        }
        self.next.segments.push(Segment { name, from, to, snapshot });
        self.has_every_segment = to == end;
        Ok(())
    }

    /// Has the latest snapshot up to record `seq` be in the bucket.
    async fn snapshot(
        &self,
        bucket: &Bucket<impl Store>,
        source: &mut impl Source,
        seq: u64,
    ) -> Result<Option<(u64, String)>> {
        let known = self.base.segments.last().and_then(|last| last.snapshot.clone());
        let known = known.filter(|(at, _)| *at <= seq);
        let is_later = |at: &u64| known.as_ref().is_none_or(|(known, _)| at > known);
        let Some(at) = source.snapshot_by(seq)?.filter(is_later) else { return Ok(known) };
        let Some(snapshot) = source.snapshot(at)? else { return Ok(known) };
        let object = frame::encode(&snapshot, &snapshot.state);
        Ok(Some((at, self.upload(bucket, &object, "snapshot").await?)))
    }

    /// Stores an object and reads it back, since it is to be the bucket's only copy.
    async fn upload(
        &self,
        bucket: &Bucket<impl Store>,
        object: &[u8],
        extension: &str,
    ) -> Result<String> {
        let name = self.next.name_for(object, extension);
        bucket.store.put(&name, object).await?;
        match bucket.store.get(&name).await?.as_deref() == Some(object) {
            true => Ok(name),
            false => Err(Error::Away(format!("{name} does not read back as it was written"))),
        }
    }

    /// Removes what neither this checkpoint nor the one before it needs, so that a reader who is a
    /// little behind still finds everything.
    async fn prune(&self, bucket: &Bucket<impl Store>) -> Result {
        let (base, next) = (&self.base, &self.next);
        let needed = BTreeSet::from_iter(base.names().chain(next.names()));
        let is_spent = |folder: &str, name: &String| match (folder, number_in(name)) {
            (_, None) => false,
            (LOG, Some(number)) => {
                number <= base.head.number && base.head.claims.binary_search(&number).is_err()
            }
            (HISTORY, Some(generation)) => generation <= next.generation && !needed.contains(name),
            (_, Some(generation)) => generation < base.generation,
        };
        let mut spent = Vec::new();
        for folder in [LOG, HISTORY, CHECKPOINTS] {
            let names = bucket.store.list(folder, None).await?;
            spent.extend(names.into_iter().filter(|name| is_spent(folder, name)));
        }
        if spent.is_empty() { Ok(()) } else { bucket.store.remove(&spent).await }
    }
}
