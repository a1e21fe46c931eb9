//! Finding the records that changed a value.
//!
//! Only the records that the index names for a path are looked at. Between two of them the value
//! should follow one course; if it does not, a record that does not name its subject has changed
//! it, and that one is found by bisection.

use holdfast_world::text::Name;
use holdfast_world::{Aspects, Path, Subject, World, WorldTime};
use serde_json::Value;

use super::{History, Result};
use crate::index::Topic;

/// How many records are each tried for a path that is not within one subject.
const TRIED_IN_TURN: u64 = 1000;

/// A record that changed a value there and then.
#[derive(Clone, Debug)]
pub(super) struct Change {
    pub seq: u64,
    pub before: Option<Value>,
    pub after: Option<Value>,
}

/// What lies behind a value.
#[derive(Debug, Default)]
pub(super) struct Origin {
    /// None if it has never had a value.
    pub change: Option<Change>,
    /// The last record since then that altered how it changes by itself, as a recruit order does.
    pub course: Option<u64>,
}

/// A search back from one world.
struct Retracing<'a> {
    history: &'a History,
    path: &'a Path,
    now: WorldTime,
    /// No record after this one changed the value.
    cleared: World,
    /// What the value would be by `now`, had there been no record after `cleared`.
    outlook: Option<Value>,
    origin: Origin,
}

impl History {
    /// What lies behind the value at `path` in `world` at `now`.
    pub(super) fn origin(&self, path: &Path, world: &World, now: WorldTime) -> Result<Origin> {
        let (cleared, outlook) = (world.clone(), self.value(world, now, path));
        let origin = Origin::default();
        let mut search = Retracing { history: self, path, now, cleared, outlook, origin };
        let mut suspects = self.suspects(path, world.seq()).peekable();
        let (snapshots, mut batch_size) = (self.snapshots()?, 16);
        while let Some(latest) = suspects.next().transpose()? {
            // One replay from a snapshot serves a batch, which is then examined latest first.
            let floor = snapshots.iter().rev().find(|at| **at < latest).map_or(0, |at| *at);
            let mut batch = vec![latest];
            let is_near = |seq: &Result<u64>| matches!(seq, Ok(seq) if *seq > floor);
            while batch.len() < batch_size
                && let Some(seq) = suspects.next_if(is_near)
            {
                batch.push(seq?);
            }
            for (before, after) in self.around(batch)?.into_iter().rev() {
                if search.clear_back_to(&after)? || search.examine(before, &after) {
                    return Ok(search.origin);
                }
            }
            batch_size = 4096.min(batch_size * 8);
        }
        search.clear_back_to(&World::default())?;
        Ok(search.origin)
    }

    /// The first record after `world` that changes the value at `path`.
    pub(super) fn next_change(&self, path: &Path, world: &World) -> Result<Option<Change>> {
        let (mut world, mut known, last) = (world.clone(), world.clone(), self.last_seq());
        let name = path.parts().get(1).filter(|_| Subject::is_collection(&path.parts()[0]));
        for record in self.records(world.seq() + 1..=last)? {
            let record = record?;
            let is_named = |name: &String| record.subjects().any(|(_, n)| Name::same(n, name));
            if !name.is_none_or(is_named) && record.seq() < last {
                world.apply(&record);
                continue;
            }
            let outlook = |world: &World| self.value(world, record.time(), path);
            while outlook(&known) != outlook(&world) {
                let expected = outlook(&known);
                let (before, after) =
                    self.bisect(known, world.clone(), |w| outlook(w) != expected)?;
                if let Some(change) = self.change(path, &before, &after) {
                    return Ok(Some(change));
                }
                known = after;
            }
            known = world.clone();
            world.apply(&record);
            if let Some(change) = self.change(path, &known, &world) {
                return Ok(Some(change));
            }
            known = world.clone();
        }
        Ok(None)
    }

    /// The records up to `last` that are likely to have changed the value at `path`, latest first.
    fn suspects(&self, path: &Path, last: u64) -> impl Iterator<Item = Result<u64>> {
        let topic = match path.parts() {
            [top, ..] if Name::same(top, "rules") => Some(Topic::rules()),
            [_, name, ..] => Some(Topic::named(name)),
            _ => None,
        };
        let is_indexed = match path.parts() {
            [top, _, ..] if Subject::is_collection(top) => true,
            _ => topic == Some(Topic::rules()),
        };
        let indexed = if is_indexed { last } else { last.saturating_sub(TRIED_IN_TURN) };
        let mentions =
            topic.map(|topic| self.mentions(topic, Aspects::of(path), 1..=indexed).rev());
        (indexed + 1..=last).rev().map(Ok).chain(mentions.into_iter().flatten())
    }

    /// The worlds before and after each of `records`, which are latest first. They come in order.
    fn around(&self, mut records: Vec<u64>) -> Result<Vec<(World, World)>> {
        let (Some(&last), Some(&first)) = (records.first(), records.last()) else {
            return Ok(Vec::new());
        };
        let (mut world, mut pairs) = (self.world_at(first - 1)?, Vec::new());
        for record in self.records(first..=last)? {
            let record = record?;
            let before = records.pop_if(|seq| *seq == record.seq()).map(|_| world.clone());
            world.apply(&record);
            pairs.extend(before.map(|before| (before, world.clone())));
        }
        Ok(pairs)
    }

    /// What the record between two worlds did to the value at `path`, if anything.
    fn change(&self, path: &Path, before: &World, after: &World) -> Option<Change> {
        let seq = after.seq();
        let [before, after] = [before, after].map(|world| self.value(world, after.time(), path));
        (before != after).then_some(Change { seq, before, after })
    }
}

impl Retracing<'_> {
    fn outlook_from(&self, world: &World) -> Option<Value> {
        self.history.value(world, self.now, self.path)
    }

    /// Accounts for the records after `earlier`, and says whether one of them changed the value.
    fn clear_back_to(&mut self, earlier: &World) -> Result<bool> {
        if earlier.seq() == self.cleared.seq() {
            return Ok(false);
        }
        let outlook = self.outlook_from(earlier);
        while outlook != self.outlook {
            let is_settled = |world: &World| self.outlook_from(world) == self.outlook;
            let (low, high) = (earlier.clone(), self.cleared.clone());
            let (before, after) = self.history.bisect(low, high, is_settled)?;
            if self.examine(before, &after) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Accounts for the record between two worlds, and says whether it changed the value.
    fn examine(&mut self, before: World, after: &World) -> bool {
        self.origin.change = self.history.change(self.path, &before, after);
        if self.origin.change.is_some() {
            return true;
        }
        let outlook = self.outlook_from(&before);
        if outlook != self.outlook {
            self.origin.course.get_or_insert(after.seq());
        }
        (self.cleared, self.outlook) = (before, outlook);
        false
    }
}
