//! Running files as tests: scenarios, and set-ups with an `[expect]` table.

mod search;

use std::path::Path;

use holdfast_battle::Invalid;
use holdfast_world::Ruleset;
use holdfast_world::text::{self, Document, FileError};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use crate::fight::SetupFile;
use crate::files::{self, RuleFiles};
use crate::panics;
use crate::scenario::{Problem, Scenario};

pub use search::find_files;

/// The most seeds that one test may be run over.
pub(crate) const MAX_SEEDS: u64 = 1_000_000;

/// How to run tests.
#[derive(Clone, Debug, Default)]
pub(crate) struct Suite {
    /// The first seed, in place of each file's own.
    pub seed: Option<u64>,
    /// Over how many seeds each test must pass; one if not given.
    pub seeds: Option<u64>,
    /// Changes to make over each file's rules.
    pub rules: RuleFiles,
}

/// What came of one file.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub(crate) enum Verdict {
    /// It passed with every seed.
    Passed,
    /// It ran, and something was not as expected.
    Failed {
        /// The first seed that it failed with.
        seed: u64,
        /// How many seeds it failed with.
        failed_seeds: u64,
        /// What was wrong under the first.
        problems: Vec<Problem>,
    },
    /// It cannot be run as it is written.
    Error {
        /// The file, line and key, and what is wrong there.
        message: String,
    },
    /// It is no test: a ruleset, a world with no steps, or a set-up that expects nothing.
    Skipped,
}

impl Suite {
    /// Runs the file at `path`, if it is a test.
    pub fn run(&self, path: &Path) -> Verdict {
        let verdict = files::read(path).and_then(|document| self.judge(document, path));
        verdict.unwrap_or_else(|error| Verdict::Error { message: error.to_string() })
    }

    fn judge(&self, document: Document, path: &Path) -> Result<Verdict, FileError> {
        let has = |keys: &[&str]| keys.iter().any(|key| text::get(document.value(), key).is_some());
        // A ruleset has some tables of the same names as a scenario's.
        let is_ruleset = || RuleFiles::load(path).and_then(|r| r.over(&Ruleset::default())).is_ok();
        if !has(&["steps"]) && has(&["engine", "attacker", "defender"]) {
            let file = SetupFile::read(document, path, &self.rules)?;
            if file.expectations.is_empty() {
                return Ok(Verdict::Skipped);
            }
            self.over_seeds(file.seed, file.runs.unwrap_or(1), |seed| test_setup(&file, seed))
        } else if has(&["steps", "step", "expect"])
            || has(&["provinces", "lords", "villages"]) && (has(&["rules"]) || !is_ruleset())
        {
            let scenario = Scenario::read(document, path, &self.rules)?;
            match self.over_seeds(scenario.seed(), 1, |seed| scenario.test(seed))? {
                Verdict::Passed if !scenario.has_steps() => Ok(Verdict::Skipped),
                verdict => Ok(verdict),
            }
        } else {
            Ok(Verdict::Skipped)
        }
    }

    /// One go of `test` uses up `stride` seeds.
    fn over_seeds(
        &self,
        own_seed: u64,
        stride: u64,
        test: impl Fn(u64) -> Result<Vec<Problem>, FileError> + Sync,
    ) -> Result<Verdict, FileError> {
        let first = self.seed.unwrap_or(own_seed);
        let failures = (0..self.seeds.unwrap_or(1)).into_par_iter().filter_map(|go| {
            let seed = first.wrapping_add(go.wrapping_mul(stride));
            let found = panics::catch(|| test(seed))
                .unwrap_or_else(|panic| Ok(vec![Problem::new("the rules", "no panic", panic)]));
            (found != Ok(Vec::new())).then_some((seed, found, 1))
        });
        Ok(match failures.reduce_with(|first, later| (first.0, first.1, first.2 + later.2)) {
            Some((seed, found, failed_seeds)) => {
                Verdict::Failed { seed, failed_seeds, problems: found? }
            }
            None => Verdict::Passed,
        })
    }
}

fn test_setup(file: &SetupFile, seed: u64) -> Result<Vec<Problem>, FileError> {
    let result = match file.runs {
        Some(runs) => json!(file.odds(seed, runs)?),
        None => json!(file.fight(seed)?),
    };
    let bad = |invalid: Invalid| file.locate(invalid.under("expect"));
    let mut problems = Vec::new();
    for expectation in &file.expectations {
        let problem = expectation.check(&result, &file.rules).map_err(bad)?;
        let key = format!("expect.{}", expectation.path);
        problems.extend(problem.map(|problem| problem.at(&file.document, &key)));
    }
    if let Some(last) = problems.last_mut() {
        last.why =
            Some(format!("see holdfast fight {} --seed {seed} --report", file.document.file()));
    }
    Ok(problems)
}
