//! The index of one run of records.

use holdfast_world::text::Name;
use holdfast_world::{Aspects, Path, Record};

/// How many records a chunk covers. An entry has 16 bits for a record's place among them.
pub(super) const RECORDS: u64 = 4096;

/// Something that records are looked up by: a hash of it, in the top 40 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::history) struct Topic(pub(super) u64);

impl Topic {
    const BITS: u64 = !0 << 24;

    /// Whatever has had `name`, and the orders that gave it.
    pub fn named(name: &str) -> Topic {
        Topic::hashed(Name::fold(name).as_bytes())
    }

    /// What the records that change the value at `path` are found under, if anything.
    pub fn of(path: &Path) -> Option<Topic> {
        match path.parts() {
            [top, ..] if Name::same(top, "rules") => Some(Topic::rules()),
            [_, name, ..] => Some(Topic::named(name)),
            _ => None,
        }
    }

    pub fn rules() -> Topic {
        Topic::hashed(b"/rules")
    }

    pub(super) fn battle(number: u64) -> Topic {
        Topic::hashed(format!("/{number}").as_bytes())
    }

    /// FNV-1a, then spread so that the top bits depend on every byte.
    fn hashed(bytes: &[u8]) -> Topic {
        let mix = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
        let hash = bytes.iter().fold(0xcbf2_9ce4_8422_2325, mix);
        Topic(hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) & Topic::BITS)
    }
}

/// The index of a chunk's records up to `last`.
#[derive(Debug)]
pub(super) struct Chunk {
    pub last: u64,
    /// `u64::MAX` if it has no battle.
    pub first_battle: u64,
    /// Each is a topic, a record's place in the chunk and that record's aspects.
    pub entries: Vec<u64>,
}

impl Chunk {
    pub fn empty(number: u64) -> Chunk {
        Chunk { last: number * RECORDS, first_battle: u64::MAX, entries: Vec::new() }
    }

    /// Takes in the next record.
    pub fn add(&mut self, record: &Record) {
        let mut topics: Vec<_> = record.subjects().map(|(_, name)| Topic::named(name)).collect();
        topics.extend(record.names_given().iter().map(|name| Topic::named(name)));
        for battle in record.battles() {
            self.first_battle = self.first_battle.min(battle.number());
            topics.push(Topic::battle(battle.number()));
        }
        if record.sets_rules() {
            topics.push(Topic::rules());
        }
        topics.sort_unstable_by_key(|topic| topic.0);
        topics.dedup();
        let rest = (self.last % RECORDS) << 8 | u64::from(record.aspects().0);
        self.entries.extend(topics.iter().map(|topic| topic.0 | rest));
        self.last += 1;
    }
}

/// The places of the records that `entries` list under `topic` with one of `aspects`.
pub(super) fn select(entries: &[u64], topic: Topic, aspects: Aspects) -> Vec<u64> {
    let fits =
        |entry: &&u64| **entry & Topic::BITS == topic.0 && aspects.meets(Aspects(**entry as u8));
    entries.iter().filter(fits).map(|entry| (entry & !Topic::BITS) >> 8).collect()
}
