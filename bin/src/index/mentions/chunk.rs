//! The topics of one chunk of records.

use holdfast_world::text::Name;
use holdfast_world::{LordId, Record, Subject};

use super::run::RECORDS;

/// An entry is a topic, then a place, then kinds, from the top bit down.
pub(super) const ENTRY_BITS: u32 = 48;
const PLACE_SHIFT: u32 = 8;
const TOPIC_SHIFT: u32 = PLACE_SHIFT + RECORDS.ilog2();

/// Some ways of being about a topic, as bits. Each kind of topic has its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ChangeKinds(pub u8);

impl ChangeKinds {
    /// Every record about a name, a battle or the rules has this one.
    pub const ANY: ChangeKinds = ChangeKinds(1);
    /// Men pass from one army to another.
    pub const LINEAGE: ChangeKinds = ChangeKinds(1 << 1);

    fn meets(self, other: ChangeKinds) -> bool {
        self.0 & other.0 != 0
    }
}

/// Something that records are looked up by: a hash of it, where an entry has that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Topic(pub(super) u64);

impl Topic {
    const BITS: u64 = !0 << TOPIC_SHIFT;

    /// Whatever has had `name`, and the orders that gave it.
    pub fn named(name: &str) -> Topic {
        match name.is_ascii() {
            true => Topic::hashed(name.bytes().map(|byte| byte.to_ascii_lowercase())),
            false => Topic::hashed(Name::fold(name).bytes()),
        }
    }

    pub fn rules() -> Topic {
        Topic::hashed("/rules".bytes())
    }

    /// A change to when the season ends, or to who wins it.
    pub fn season() -> Topic {
        Topic::hashed("/season".bytes())
    }

    pub fn renamings() -> Topic {
        Topic::hashed("/renamings".bytes())
    }

    pub fn battle(number: u64) -> Topic {
        Topic::hashed(format!("/{number}").bytes())
    }

    /// Any battle of `lord`'s, or any at all.
    pub fn battles(lord: Option<LordId>) -> Topic {
        Topic::hashed(format!("/battles/{lord:?}").bytes())
    }

    /// FNV-1a, then spread so that the top bits depend on every byte.
    pub(super) fn hashed(bytes: impl Iterator<Item = u8>) -> Topic {
        let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let hash = bytes.fold(0xcbf2_9ce4_8422_2325, mix).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Topic((hash >> (u64::BITS - ENTRY_BITS)) & Topic::BITS)
    }
}

/// The index of a chunk's records up to `last`.
#[derive(Debug)]
pub(super) struct Chunk {
    pub last: u64,
    pub entries: Vec<u64>,
}

impl Chunk {
    pub fn after(last: u64) -> Chunk {
        Chunk { last, entries: Vec::new() }
    }

    /// Takes in the next record.
    pub fn add(&mut self, record: &Record) {
        let place = (self.last % RECORDS) << PLACE_SHIFT;
        let mut enter =
            |topic: Topic, of: ChangeKinds| self.entries.push(topic.0 | place | u64::from(of.0));
        let lineage = if record.successions().is_empty() { 0 } else { ChangeKinds::LINEAGE.0 };
        let has_battles = record.battles().next().is_some();
        for (subject, name) in record.subjects() {
            enter(Topic::named(name), ChangeKinds(ChangeKinds::ANY.0 | lineage));
            if let (Subject::Lord(lord), true) = (subject, has_battles) {
                enter(Topic::battles(Some(lord)), ChangeKinds::ANY);
            }
        }
        if has_battles {
            enter(Topic::battles(None), ChangeKinds::ANY);
        }
        record
            .names_given_in_vain()
            .iter()
            .for_each(|name| enter(Topic::named(name), ChangeKinds::ANY));
        record.battles().for_each(|battle| enter(Topic::battle(battle.number()), ChangeKinds::ANY));
        super::heard::topics(record, &mut enter);
        let topics = [
            record.sets_rules().then(Topic::rules),
            record.turns_the_season().then(Topic::season),
            record.renames().then(Topic::renamings),
        ];
        topics.into_iter().flatten().for_each(|topic| enter(topic, ChangeKinds::ANY));
        self.last += 1;
    }
}

/// The entries of a summary: each topic of each part, with all the kinds that it has there.
pub(super) fn summary(parts: Vec<Vec<u64>>) -> Vec<u64> {
    let placed = |(part, place): (Vec<u64>, u64)| {
        part.into_iter().map(move |entry| entry & (Topic::BITS | 0xff) | place << PLACE_SHIFT)
    };
    let mut entries: Vec<u64> = parts.into_iter().zip(0..).flat_map(placed).collect();
    entries.sort_unstable();
    let alike = entries.chunk_by(|a, b| a >> PLACE_SHIFT == b >> PLACE_SHIFT);
    alike.map(|run| run.iter().fold(0, |all, entry| all | entry)).collect()
}

/// The places of the records or parts that `entries` list under `topic` with one of `kinds`.
pub(super) fn select(entries: &[u64], topic: Topic, kinds: ChangeKinds) -> Vec<u64> {
    let fits =
        |entry: &&u64| **entry & Topic::BITS == topic.0 && kinds.meets(ChangeKinds(**entry as u8));
    let places = entries.iter().filter(fits).map(|entry| (entry & !Topic::BITS) >> PLACE_SHIFT);
    let mut places: Vec<u64> = places.collect();
    // Two subjects of one record may share a name.
    places.dedup();
    places
}
