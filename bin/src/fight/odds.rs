//! One set-up fought over many seeds.

use std::collections::BTreeMap;
use std::fmt;
use std::time::{Duration, Instant};

use holdfast_battle::Invalid;
use holdfast_world::Ruleset;
use holdfast_world::battles::Setup;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value;

use super::sums::Sums;

/// The most battles that one question may fight.
pub const MAX_RUNS: u64 = 100_000_000;

/// How a set-up comes out over many seeds. The sums behind it are exact, so it is the same on any
/// number of threads.
#[derive(Clone, Debug, PartialEq, Serialize, utoipa::ToSchema)]
#[non_exhaustive]
pub struct Odds {
    /// How many battles were fought.
    pub runs: u64,
    /// The attacker's share of the wins, from 0 to 1.
    pub win_rate: f64,
    /// The range that holds the true rate with 95% confidence (Wilson's interval).
    #[schema(min_items = 2, max_items = 2)]
    pub win_rate_95: [f64; 2],
    /// The share of the battles that had each ending.
    #[schema(value_type = BTreeMap<String, f64>)]
    pub endings: Value,
    /// A result with the mean of each number. What is true or false counts as 1 or 0.
    #[schema(value_type = Mean)]
    pub mean: Value,
}

/// The mean of a number, or a table or list of means. Null stands in a list for what has none.
#[derive(Serialize, utoipa::ToSchema)]
#[serde(untagged)]
#[schema(no_recursion)]
#[expect(dead_code, reason = "it only describes `Odds::mean`")]
enum Mean {
    Number(f64),
    List(Vec<Option<Mean>>),
    Table(BTreeMap<String, Mean>),
}

pub(super) fn check_runs(runs: u64) -> Result<u64, Invalid> {
    if (1..=MAX_RUNS).contains(&runs) {
        return Ok(runs);
    }
    Err(Invalid::new("runs", format!("give a number from 1 to {MAX_RUNS}, not {runs}")))
}

impl Odds {
    /// Fights `setup` with each of `runs` seeds from `first_seed` on, on every core.
    pub fn of(setup: &Setup, rules: &Ruleset, first_seed: u64, runs: u64) -> Result<Odds, Invalid> {
        let sums = (0..check_runs(runs)?)
            .into_par_iter()
            .try_fold(Sums::default, |mut sums, run| {
                sums.add(&setup.fight(rules, first_seed.wrapping_add(run))?);
                Ok::<_, Invalid>(sums)
            })
            .try_reduce(Sums::default, |a, b| Ok(a.joined(b)))?;
        Ok(Odds::from_sums(&sums, runs))
    }

    /// Fights `setup` on this thread with seeds from 1 on: `most` times, or fewer if `time` runs
    /// out, but at least once.
    pub(crate) fn within(
        setup: &Setup,
        rules: &Ruleset,
        most: u64,
        time: Duration,
    ) -> Result<Odds, Invalid> {
        let (began, mut sums, mut runs) = (Instant::now(), Sums::default(), 0);
        while runs == 0 || runs < most && began.elapsed() < time {
            runs += 1;
            sums.add(&setup.fight(rules, runs)?);
        }
        Ok(Odds::from_sums(&sums, runs))
    }

    fn from_sums(sums: &Sums, runs: u64) -> Odds {
        let win_rate = sums.shares("winner", runs)["attacker"].as_f64().unwrap_or(0.0);
        Odds {
            runs,
            win_rate,
            win_rate_95: wilson_interval(win_rate, runs as f64),
            endings: sums.shares("ending", runs),
            mean: sums.means(runs),
        }
    }
}

fn wilson_interval(rate: f64, runs: f64) -> [f64; 2] {
    const Z: f64 = 1.96;
    let pull = Z * Z / runs;
    let centre = (rate + pull / 2.0) / (1.0 + pull);
    let reach = Z * (rate * (1.0 - rate) / runs + pull / (4.0 * runs)).sqrt() / (1.0 + pull);
    [centre - reach, centre + reach].map(|end| (end.clamp(0.0, 1.0) * 1e4).round() / 1e4)
}

impl fmt::Display for Odds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = |share: f64| format!("{:.1}%", share * 100.0);
        let (rate, [low, high]) = (percent(self.win_rate), self.win_rate_95.map(percent));
        let runs = self.runs;
        writeln!(f, "The attacker wins {rate} of {runs} battles (95% sure: {low} to {high}).\n")?;
        for (ending, share) in self.endings.as_object().into_iter().flatten() {
            writeln!(f, "{:>7}  {ending}", percent(share.as_f64().unwrap_or_default()))?;
        }
        write!(f, "\nOn average:\n{}", super::table(&self.mean))
    }
}

#[cfg(test)]
mod tests {
    /// Newcombe's (1998) worked examples: 81 of 263, and 0 of 20.
    #[test]
    fn the_interval_is_wilsons() {
        assert_eq!(super::wilson_interval(81.0 / 263.0, 263.0), [0.2553, 0.3662]);
        assert_eq!(super::wilson_interval(0.0, 20.0), [0.0, 0.1611]);
    }
}
