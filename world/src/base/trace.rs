//! Noting which rows some work reads, or writes.
//!
//! A value can change only by time, by new rules, or by a record that writes a row which the value
//! was read from. Tables note their own rows, so no list of what affects what is kept anywhere.

use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};

use super::WorldTime;

/// A part of the state, by a hash of where it is. Two parts that share one only cost a needless look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Row(u64);

/// What one piece of work touched.
#[derive(Debug, Default)]
pub struct Trace {
    /// In any order, and some more than once.
    pub rows: Vec<Row>,
    /// The first time at which a value that was read may turn back. Until then each number in it
    /// only rises or only falls.
    pub turn: Option<WorldTime>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
}

thread_local! {
    static NOTING: Cell<Option<Access>> = const { Cell::new(None) };
    static NOTED: RefCell<Trace> = const { RefCell::new(Trace { rows: Vec::new(), turn: None }) };
}

impl Row {
    pub(crate) fn at(place: impl Hash) -> Row {
        let mut hasher = Mixer::default();
        place.hash(&mut hasher);
        Row(hasher.finish())
    }
}

impl Trace {
    /// Does `work`, and becomes the trace of what it read.
    pub fn of_reads<T>(&mut self, work: impl FnOnce() -> T) -> T {
        self.of(Access::Read, work)
    }

    pub(crate) fn of<T>(&mut self, access: Access, work: impl FnOnce() -> T) -> T {
        /// Ends the noting, even after a panic.
        struct Noting<'a>(&'a mut Trace, Option<Access>);

        impl Drop for Noting<'_> {
            fn drop(&mut self) {
                NOTED.with_borrow_mut(|noted| std::mem::swap(noted, self.0));
                NOTING.set(self.1);
            }
        }
        self.rows.clear();
        self.turn = None;
        NOTED.with_borrow_mut(|noted| std::mem::swap(noted, self));
        let _noting = Noting(self, NOTING.replace(Some(access)));
        work()
    }
}

/// Notes the `rows` that are being touched, if anybody is asking about that `access`.
#[inline(always)]
pub(crate) fn note<const N: usize>(access: Access, rows: impl FnOnce() -> [Row; N]) {
    #[cold]
    #[inline(never)]
    fn add<const N: usize>(rows: impl FnOnce() -> [Row; N]) {
        NOTED.with_borrow_mut(|noted| noted.rows.extend(rows()));
    }
    if NOTING.get() == Some(access) {
        add(rows);
    }
}

/// Notes that what is being read may turn back at `time`, which is still to come.
pub(crate) fn turns_at(time: WorldTime) {
    if NOTING.get() == Some(Access::Read) {
        NOTED.with_borrow_mut(|noted| noted.turn = Some(noted.turn.map_or(time, |t| t.min(time))));
    }
}

/// A quick hasher, for keys that nobody can choose.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mixer(u64);

impl Hasher for Mixer {
    fn write(&mut self, bytes: &[u8]) {
        for word in bytes.chunks(8) {
            self.write_u64(word.iter().fold(1, |word, byte| word << 8 | u64::from(*byte)));
        }
    }

    fn write_u64(&mut self, word: u64) {
        let wide = u128::from(self.0 ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
        self.0 = wide as u64 ^ (wide >> 64) as u64;
    }

    fn write_u128(&mut self, words: u128) {
        self.write_u64(words as u64);
        self.write_u64((words >> 64) as u64);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
