//! What `verify` found.

use std::fmt;

use holdfast_world::{RULES_REVISION, Record};
use serde::Serialize;

use super::Divergence;
use super::telling::{count, list};

/// What came of checking a log.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// Whether nothing was found wrong.
    pub ok: bool,
    /// The outcome in a word.
    pub verdict: Verdict,
    /// How many records the log has.
    pub records: u64,
    /// How many of them were decided again alike, up to the divergence if there is one.
    pub decided_again: u64,
    /// The records of other rules revisions that this build decides otherwise. They are no damage.
    pub other_revisions: Vec<OtherRevision>,
    /// How it decides them otherwise, by kind, in the order that each first comes up.
    pub rule_changes: Vec<RuleChange>,
    /// The snapshots that equal full replay, by record.
    pub snapshots: Vec<u64>,
    /// The snapshots that nothing uses, for being damaged or of another history or layout.
    pub snapshots_skipped: Vec<u64>,
    /// What was mended in one copy of the log from the other.
    pub mended: Vec<String>,
    /// The chain's hash.
    pub chain: Option<String>,
    /// The digest that full replay arrives at, if it gets there.
    pub digest: Option<String>,
    /// The first thing wrong.
    pub divergence: Option<Divergence>,
}

/// The outcome of checking a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// Every record was decided again alike.
    Passed,
    /// Nothing was found wrong, but some records of another rules revision come out otherwise.
    PartlyChecked,
    /// There is a divergence.
    Failed,
}

/// Records that were decided under another rules revision, and come out otherwise under this one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OtherRevision {
    /// The first of them.
    pub from: u64,
    /// The last.
    pub to: u64,
    /// Their revision.
    pub revision: u32,
}

/// One way in which this build's rules would have made another history.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RuleChange {
    /// The kind of the first event that differs; or else the order's command, or `record`.
    pub kind: String,
    /// How many records differ so.
    pub records: u64,
    /// The first of them, with what is stored and what this build expects.
    pub first: Divergence,
}

/// The records of other revisions, in some part of a log, that this build decides otherwise.
#[derive(Default)]
pub(super) struct Revised {
    pub records: Vec<OtherRevision>,
    pub changes: Vec<RuleChange>,
}

impl Revised {
    /// Takes in a record that is later than all so far.
    pub fn add(&mut self, record: &Record, revision: u32, first: Divergence) {
        let kind = first.kind.as_deref().or(record.command()).unwrap_or("record").to_owned();
        self.add_records(OtherRevision { from: record.seq(), to: record.seq(), revision });
        self.add_change(RuleChange { kind, records: 1, first });
    }

    pub fn first(&self) -> u64 {
        self.records.first().map_or(0, |range| range.from)
    }

    pub fn joined(mut parts: Vec<Revised>) -> Revised {
        parts.sort_by_key(Revised::first);
        let mut whole = Revised::default();
        for Revised { records, changes } in parts {
            records.into_iter().for_each(|range| whole.add_records(range));
            changes.into_iter().for_each(|change| whole.add_change(change));
        }
        whole
    }

    fn add_records(&mut self, next: OtherRevision) {
        match self.records.last_mut() {
            Some(last) if (last.revision, last.to + 1) == (next.revision, next.from) => {
                last.to = next.to;
            }
            _ => self.records.push(next),
        }
    }

    fn add_change(&mut self, change: RuleChange) {
        match self.changes.iter_mut().find(|known| known.kind == change.kind) {
            Some(known) => known.records += change.records,
            None => self.changes.push(change),
        }
    }
}

impl fmt::Display for OtherRevision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let OtherRevision { from, to, revision } = self;
        match from == to {
            true => write!(f, "record {from}, under revision {revision}"),
            false => write!(f, "records {from} to {to}, under revision {revision}"),
        }
    }
}

impl fmt::Display for RuleChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first = self.first.to_string().replace('\n', "\n  ");
        write!(f, "{}, in {}. The first is {first}", self.kind, count(self.records, "record"))
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.mended.iter().try_for_each(|mend| writeln!(f, "Verifying {mend}."))?;
        let (records, snapshots) =
            (count(self.records, "record"), count(self.snapshots.len(), "snapshot"));
        writeln!(
            f,
            "{} of {records} decided again alike; {snapshots} equal to full replay.",
            self.decided_again
        )?;
        for seq in &self.snapshots_skipped {
            writeln!(f, "The snapshot at record {seq} is unusable, and is never read.")?;
        }
        if !self.other_revisions.is_empty() {
            list(f, "Decided under another revision, which is not damage", &self.other_revisions)?;
            let heading = format!("What revision {RULES_REVISION} would have changed");
            list(f, &heading, &self.rule_changes)?;
            writeln!(f)?;
        }
        match (&self.divergence, &self.digest) {
            (Some(divergence), _) => write!(f, "The first divergence is {divergence}"),
            (_, Some(digest)) if self.verdict == Verdict::Passed => {
                write!(f, "Passed: the chain is whole, and replay arrives at {digest}.")
            }
            _ => write!(f, "Partly checked: the chain is whole, and nothing else differs."),
        }
    }
}
