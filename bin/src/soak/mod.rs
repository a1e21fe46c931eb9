//! Whole-shard simulation: from one seed, a random world, orders, restarts, faults and clock jumps.
//!
//! The real [`Shard`](crate::shard::Shard) runs on a simulated clock and disk. Beside it an oracle
//! plays the same orders in memory and is never interrupted. Whatever befalls the shard, it must
//! give the oracle's replies and keep the oracle's records.
//!
//! Then, in memory alone, two lords collude against the rules, and two shards share a bucket.

mod collusion;
mod damage;
mod oracle;
mod orders;
mod standby;
mod tally;
mod trial;
mod worlds;

use holdfast_world::Ruleset;
use serde::Serialize;

use self::trial::Trial;
use crate::panics;

pub use standby::Flaw;
pub use tally::Tally;

/// How many things happen to a shard in one seed, unless more or fewer are asked for.
pub const DEFAULT_ROUNDS: u32 = 40;

/// What a soak can check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// A shard loses nothing to restarts, disk faults and clock jumps
    Shard,
    /// Orders within one instant gain nothing, and no army strikes twice
    Instant,
    /// Splitting and merging make nothing happen sooner
    Regrouping,
    /// What a lord cannot see changes none of their views, previews and refusals
    Secrecy,
    /// A world written out without its derived timers carries on the same
    Restating,
    /// Leave begins only at peace, and its lord gains, loses and does nothing until it ends
    Absence,
    /// A writer and a standby lose no order to a faulty bucket, freezes, kills and wipes
    Standby,
}

impl Part {
    /// The line of the tally that counts its checks.
    fn counted_as(self) -> &'static str {
        match self {
            Part::Shard => "snapshots_checked",
            Part::Instant => "instants_checked",
            Part::Regrouping => "regroupings_checked",
            Part::Secrecy => "secrets_checked",
            Part::Restating => "restatings_checked",
            Part::Absence => "absences_checked",
            Part::Standby => "take_overs",
        }
    }
}

/// What one seed found wrong.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// The seed that finds it.
    pub seed: u64,
    /// The check that found it.
    pub part: Part,
    /// What did not hold.
    pub fault: String,
    /// The last things that were done to the shard, oldest first.
    pub doings: Vec<String>,
    /// If a rule panics or breaks an invariant, a scenario that fails by it. Otherwise one that
    /// passes, and tells what the world was doing.
    pub scenario: Option<String>,
}

/// Runs `parts` of one seed for `rounds` rounds each, and counts what they did.
pub fn run(
    seed: u64,
    rounds: u32,
    rules: &Ruleset,
    parts: &[Part],
    flaw: Option<Flaw>,
) -> std::io::Result<(Tally, Option<Finding>)> {
    let (mut tally, mut finding) = (Tally::default(), None);
    if parts.contains(&Part::Shard) {
        (tally, finding) = try_a_shard(seed, rounds, rules)?;
    }
    if finding.is_none() && parts.iter().any(|part| !matches!(part, Part::Shard | Part::Standby)) {
        finding = collusion::run(seed, rounds, rules, parts, &mut tally);
    }
    if finding.is_none() && parts.contains(&Part::Standby) {
        finding = standby::run(seed, rounds, flaw, &mut tally);
    }
    tally.count("seeds");
    Ok((tally, finding))
}

fn try_a_shard(
    seed: u64,
    rounds: u32,
    rules: &Ruleset,
) -> std::io::Result<(Tally, Option<Finding>)> {
    let mut trial = Trial::new(seed)?;
    let ran =
        panics::catch(|| trial.run(rounds, rules)).and_then(|ran| ran.map_err(|fault| fault.0));
    let finding = ran.err().map(|fault| {
        let scenario = panics::catch(|| trial.scenario()).ok().flatten();
        Finding { seed, part: Part::Shard, fault, doings: trial.last_doings(), scenario }
    });
    Ok((trial.tally, finding))
}

/// Something that should never happen. Any error that is not looked for is one.
struct Fault(String);

type Result<T = (), E = Fault> = std::result::Result<T, E>;

impl<E: std::fmt::Display> From<E> for Fault {
    fn from(error: E) -> Fault {
        Fault(error.to_string())
    }
}

fn insist(holds: bool, otherwise: impl FnOnce() -> String) -> Result {
    if holds { Ok(()) } else { Err(Fault(otherwise())) }
}
