//! The postings of one kind of holding in one book.

use std::ops::RangeInclusive;

use holdfast_battle::Key;
use holdfast_world::WorldTime;
use holdfast_world::books::{Account, Change, Course, Holder, Posting};
use serde::{Deserialize, Serialize};

use super::columns::{Dictionary, Place, columns};

columns! {
    Rows of Row {
        records_on: u64,
        millis_on: u64,
        holder: u32,
        item: u32,
        /// With none, the row stands for the next of the courses.
        reason: u32,
        amount: i64,
        other: u32,
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Postings {
    pub(super) holders: Dictionary<Holder>,
    words: Dictionary<Key>,
    rows: Rows,
    courses: Vec<Course>,
    latest: Place,
}

impl Postings {
    pub(super) fn add(&mut self, Posting { seq, time, account, change }: &Posting) {
        let step = self.latest.step_to(Place { seq: *seq, millis: time.millis() });
        let (holder, item) = (self.holders.add(&account.holder), self.words.add(&account.item));
        let (reason, amount, other) = match change {
            Change::Moved { amount, reason, other } => {
                (self.words.add(reason), *amount, self.holders.add(other))
            }
            Change::Course(course) => {
                self.courses.push(*course);
                (0, 0, 0)
            }
        };
        let (records_on, millis_on) = (step.seq, step.millis);
        self.rows.push(Row { records_on, millis_on, holder, item, reason, amount, other });
    }

    /// Adds to `found` those of `records` whose holder and item pass the tests.
    pub fn select(
        &self,
        records: &RangeInclusive<u64>,
        takes_holder: impl Fn(&Holder) -> bool,
        takes_item: impl Fn(&Key) -> bool,
        found: &mut Vec<Posting>,
    ) {
        let (holders, items) = (self.holders.passing(takes_holder), self.words.passing(takes_item));
        let (mut place, mut courses) = (Place::default(), self.courses.iter());
        for row in self.rows.iter() {
            let Place { seq, millis } = place.step_by(row.records_on, row.millis_on);
            let course = if row.reason == 0 { courses.next() } else { None };
            if !(holders[row.holder as usize] && items[row.item as usize] && records.contains(&seq))
            {
                continue;
            }
            let change = match course {
                Some(course) => Change::Course(*course),
                None => Change::Moved {
                    amount: row.amount,
                    reason: self.words[row.reason].clone(),
                    other: self.holders.get(row.other).cloned(),
                },
            };
            let (holder, item) = (self.holders[row.holder].clone(), self.words[row.item].clone());
            let (time, account) = (WorldTime::from_millis(millis), Account { holder, item });
            found.push(Posting { seq, time, account, change });
        }
    }
}
