//! Whole-shard simulation: from one seed, a random world, orders, restarts, faults and clock jumps.
//!
//! The real [`Shard`](crate::shard::Shard) runs on a simulated clock and disk. Beside it an oracle
//! plays the same orders in memory and is never interrupted. Whatever befalls the shard, it must
//! give the oracle's replies and keep the oracle's records.

mod damage;
mod oracle;
mod orders;
mod tally;
mod trial;
mod worlds;

use holdfast_world::Ruleset;
use serde::Serialize;

use self::trial::Trial;
use crate::panics;

pub use tally::Tally;

/// How many things happen to a shard in one seed, unless more or fewer are asked for.
pub const DEFAULT_ROUNDS: u32 = 40;

/// What one seed found wrong.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// The seed that finds it.
    pub seed: u64,
    /// What did not hold.
    pub fault: String,
    /// The last things that were done to the shard, oldest first.
    pub doings: Vec<String>,
    /// If the fault is in the rules, a scenario that fails by it. Otherwise one that passes, and
    /// tells what the world was doing.
    pub scenario: Option<String>,
}

/// Runs one seed for `rounds` rounds, in a temporary folder, and counts what it did.
pub fn run(seed: u64, rounds: u32, rules: &Ruleset) -> std::io::Result<(Tally, Option<Finding>)> {
    let mut trial = Trial::new(seed)?;
    let ran =
        panics::catch(|| trial.run(rounds, rules)).and_then(|ran| ran.map_err(|fault| fault.0));
    let finding = ran.err().map(|fault| {
        let scenario = panics::catch(|| trial.scenario()).ok().flatten();
        Finding { seed, fault, doings: trial.last_doings(), scenario }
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
