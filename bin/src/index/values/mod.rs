//! What each stretch of the log did to the values in the world.
//!
//! A stretch runs from one snapshot to the next. Its [`Summary`] says which paths of which subjects
//! changed in it, the least and greatest value of each number, and a few amounts hour by hour. It is
//! made by replaying the stretch with a watcher on every key, so it needs no knowledge of the rules.

mod flatten;
mod stored;
mod summary;
mod survey;
mod writing;

use std::sync::Arc;

use holdfast_world::{Renamings, World, WorldTime};

pub(crate) use self::stored::COLLECTIONS;
pub(crate) use self::summary::{Bounds, ByMember, Member, Summary};
pub(crate) use self::writing::write;
use super::Log;

/// The keys that most questions are about. They are quick to index, and are done first.
const MAIN: [(&str, &[&str]); 4] = [
    ("lords", &["gold", "renown", "rank"]),
    ("villages", &["stores", "troops", "lord", "buildings", "damaged"]),
    ("armies", &["troops", "loot", "men"]),
    ("provinces", &["owner"]),
];

/// Those of them whose numbers have bounds for each subject, and samples.
const TRACKED: [(&str, &[&str]); 2] =
    [("lords", &["gold", "renown"]), ("villages", &["stores", "troops"])];

/// Changes are told apart down to this many parts below a subject, as in `pieces/17/hp`.
const DEPTH: usize = 3;

fn lists(keys: &[(&str, &[&str])], collection: &str, key: &str) -> bool {
    keys.iter().any(|(own, keys)| *own == collection && keys.contains(&key))
}

/// A log that can be replayed from its snapshots.
pub(crate) trait Past: Log {
    fn snapshots(&self) -> Result<Vec<u64>, Self::Error>;
    fn world_at(&self, seq: u64) -> Result<World, Self::Error>;
    fn time_of(&self, seq: u64) -> Result<WorldTime, Self::Error>;
    fn now(&self) -> Result<WorldTime, Self::Error>;
}

/// The records `after + 1..=last`, which are replayed together or passed over together.
#[derive(Clone, Debug)]
pub(crate) struct Stretch {
    pub after: u64,
    pub last: u64,
    /// Of these records, and perhaps of more on either side.
    pub summary: Option<Arc<Summary>>,
}

/// The stretches from record `after` to record `last` and on to `until`, in order. There is at least
/// one, though it may have no records. With no `log`, none has a summary. Summaries speak of
/// what is in `renamings` under its latest name.
pub(crate) fn stretches(
    log: Option<&impl Log>,
    snapshots: &[u64],
    (mut after, last): (u64, u64),
    until: WorldTime,
    renamings: &Arc<Renamings>,
) -> Vec<Stretch> {
    let filed = log.map(stored::listed).unwrap_or_default();
    let mut stretches = Vec::new();
    while stretches.is_empty() || after < last {
        // With no records left, a file that ends here may still cover the time that is.
        let covers = |(from, to): &&(u64, u64)| *from <= after && (after < *to || *to == last);
        let open = |range| Summary::open(log?, range, renamings.clone());
        let summary = filed.iter().rev().filter(covers).copied().find_map(open);
        let cuts = snapshots.iter().copied().chain(filed.iter().map(|(from, _)| *from));
        let next_cut = || cuts.filter(|cut| *cut > after).min().unwrap_or(last);
        let end = summary.as_ref().map_or_else(next_cut, Summary::last).min(last);
        let reaches = |it: &Summary| end < last || it.last() > last || it.until() >= until;
        stretches.push(Stretch {
            after,
            last: end,
            summary: summary.filter(reaches).map(Arc::new),
        });
        after = end;
    }
    let mut lineage = stored::Lineage::default();
    for stretch in stretches.iter_mut().rev() {
        stretch.summary.take_if(|summary| !log.is_some_and(|log| summary.is_of(log, &mut lineage)));
    }
    stretches
}
