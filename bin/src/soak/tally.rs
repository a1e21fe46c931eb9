//! What a soak has done, so that one which exercises nothing cannot pass for thorough.

use std::collections::BTreeMap;
use std::fmt;

use holdfast_world::{Command, Record};
use serde::Serialize;

/// Counts of what was done and what came of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Tally {
    /// Seeds, records, battles, restarts and each kind of fault.
    pub done: BTreeMap<&'static str, u64>,
    /// What came of each command's orders.
    pub orders: BTreeMap<&'static str, Replies>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Replies {
    accepted: u64,
    refused: u64,
}

impl Tally {
    pub(super) fn count(&mut self, what: &'static str) {
        *self.done.entry(what).or_default() += 1;
    }

    pub(super) fn count_record(&mut self, record: &Record) {
        self.count("records");
        record.battles().for_each(|_| self.count("battles"));
        if let (Some(Ok(order)), Some(reply)) = (record.order(), record.reply()) {
            let replies = self.orders.entry(order.command().name()).or_default();
            replies.accepted += u64::from(reply.is_ok());
            replies.refused += u64::from(!reply.is_ok());
        }
    }

    /// Adds in `other`.
    pub fn add(&mut self, other: &Tally) {
        for (what, count) in &other.done {
            *self.done.entry(what).or_default() += count;
        }
        for (command, more) in &other.orders {
            let replies = self.orders.entry(command).or_default();
            replies.accepted += more.accepted;
            replies.refused += more.refused;
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (what, count) in &self.done {
            writeln!(f, "{count:>10}  {}", what.replace('_', " "))?;
        }
        if self.orders.is_empty() {
            return Ok(());
        }
        writeln!(f, "\n  accepted    refused")?;
        Command::all().iter().map(Command::name).try_for_each(|command| {
            let Replies { accepted, refused } =
                self.orders.get(command).copied().unwrap_or_default();
            writeln!(f, "{accepted:>10} {refused:>10}  {command}")
        })
    }
}
