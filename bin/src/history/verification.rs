//! What `verify` found.

use std::fmt;

use holdfast_world::RULES_REVISION;
use serde::Serialize;

use super::Divergence;
use super::telling::count;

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
    /// The records that this build cannot decide again.
    pub other_revisions: Vec<OtherRevision>,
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
    /// Nothing was found wrong, but some records are of another rules revision.
    PartlyChecked,
    /// There is a divergence.
    Failed,
}

/// Records that were decided under another rules revision: readable, but not re-decidable.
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
        for OtherRevision { from, to, revision } in &self.other_revisions {
            write!(f, "Records {from} to {to} are readable but not re-decidable: they are of ")?;
            writeln!(f, "rules revision {revision}, and this build has {RULES_REVISION}.")?;
        }
        match (&self.divergence, &self.digest) {
            (Some(divergence), _) => write!(f, "The first divergence is {divergence}"),
            (_, Some(digest)) if self.verdict == Verdict::Passed => {
                write!(f, "Passed: the chain is whole, and replay arrives at {digest}.")
            }
            _ => write!(f, "Partly checked: the chain is whole, and nothing differs."),
        }
    }
}
