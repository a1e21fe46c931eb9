//! Rows kept column by column, with each name and word stored once.

use std::collections::HashMap;
use std::hash::Hash;

use serde::{Deserialize, Serialize};

/// Defines a row, and a table that keeps each of its fields as a list. Like values then lie
/// together, which compresses well.
macro_rules! columns {
    ($(#[$doc:meta])* $table:ident of $row:ident { $($(#[$about:meta])* $field:ident: $kind:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $row { $($(#[$about])* pub $field: $kind,)* }

        #[derive(Debug, Default, serde::Serialize, serde::Deserialize)]
        struct $table { rows: u32, $($field: Vec<$kind>,)* }

        impl $table {
            fn push(&mut self, row: $row) {
                self.rows += 1;
                $(self.$field.push(row.$field);)*
            }

            fn iter(&self) -> impl Iterator<Item = $row> {
                (0..self.rows as usize).map(|place| $row { $($field: self.$field[place],)* })
            }
        }
    };
}
pub(super) use columns;

/// The different values of some columns. A row holds a value's number, from 1, and 0 for none.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound = "T: Serialize + serde::de::DeserializeOwned")]
pub(crate) struct Dictionary<T> {
    values: Vec<T>,
    /// It is made only once something is added.
    #[serde(skip)]
    numbers: HashMap<T, u32>,
}

impl<T> Default for Dictionary<T> {
    fn default() -> Dictionary<T> {
        Dictionary { values: Vec::new(), numbers: HashMap::new() }
    }
}

impl<T: Clone + Eq + Hash> Dictionary<T> {
    /// The number of `value`, which is added if it is new.
    pub(super) fn add<'a>(&mut self, value: impl Into<Option<&'a T>>) -> u32
    where
        T: 'a,
    {
        let Some(value) = value.into() else { return 0 };
        if self.numbers.is_empty() {
            self.numbers = self.values.iter().cloned().zip(1..).collect();
        }
        self.numbers.get(value).copied().unwrap_or_else(|| {
            self.values.push(value.clone());
            self.numbers.insert(value.clone(), self.values.len() as u32);
            self.values.len() as u32
        })
    }

    pub(super) fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.values.iter_mut()
    }

    pub fn get(&self, number: u32) -> Option<&T> {
        self.values.get((number as usize).checked_sub(1)?)
    }

    /// Whether the value of each number passes `test`. None never does.
    pub fn passing(&self, test: impl Fn(&T) -> bool) -> Vec<bool> {
        [false].into_iter().chain(self.values.iter().map(test)).collect()
    }
}

impl<T> std::ops::Index<u32> for Dictionary<T> {
    type Output = T;

    fn index(&self, number: u32) -> &T {
        &self.values[number as usize - 1]
    }
}

/// The record and the time of the latest row. Rows hold how far each is past the one before.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Place {
    pub seq: u64,
    pub millis: u64,
}

impl Place {
    /// Moves on to `next`, and gives the step.
    pub(super) fn step_to(&mut self, next: Place) -> Place {
        let last = std::mem::replace(self, next);
        Place { seq: next.seq - last.seq, millis: next.millis - last.millis }
    }

    /// Takes a step, and gives where it leads.
    pub(super) fn step_by(&mut self, seq: u64, millis: u64) -> Place {
        *self = Place { seq: self.seq + seq, millis: self.millis + millis };
        *self
    }
}
