//! The runs of records that are indexed together.

use std::ops::RangeInclusive;

/// How many records a chunk covers. An entry has 12 bits for a record's place among them.
pub(super) const RECORDS: u64 = 4096;
/// How many runs of one level make one of the next.
const PARTS: u64 = 16;
/// A run of this level has 268 million records.
pub(super) const TOP_LEVEL: u32 = 4;

/// At level 0 a chunk of records, and above that several runs of the level below.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Run {
    pub level: u32,
    /// Its place among those of its level, from 0.
    pub number: u64,
}

impl Run {
    /// The runs of `level` that hold any of `records`, which start at 1 or later.
    pub fn covering(
        level: u32,
        records: &RangeInclusive<u64>,
    ) -> impl DoubleEndedIterator<Item = Run> + use<> {
        let size = Run { level, number: 0 }.last();
        let numbers = (records.start() - 1) / size..records.end().div_ceil(size);
        numbers.map(move |number| Run { level, number })
    }

    pub fn first(self) -> u64 {
        self.number * RECORDS * PARTS.pow(self.level) + 1
    }

    pub fn last(self) -> u64 {
        (self.number + 1) * RECORDS * PARTS.pow(self.level)
    }

    pub fn meets(self, records: &RangeInclusive<u64>) -> bool {
        self.first() <= *records.end() && *records.start() <= self.last()
    }

    /// The places of its parts, if it is above level 0.
    pub fn places() -> Vec<u64> {
        (0..PARTS).collect()
    }

    pub fn part(self, place: u64) -> Run {
        Run { level: self.level - 1, number: self.number * PARTS + place }
    }
}
