//! Running files as tests: scenarios, and set-ups with an `[expect]` table.

mod junit;
mod search;
mod summary;
mod update;

use std::path::Path;
use std::time::Instant;

use holdfast_world::Ruleset;
use holdfast_world::text::{self, Document, FileError};
use rayon::prelude::*;
use serde::Serialize;

use crate::fight::SetupFile;
use crate::files::{self, RuleFiles};
use crate::panics;
use crate::scenario::{Problem, Scenario};

pub use search::find_files;
pub(crate) use search::is_source;
pub(crate) use summary::{Summary, Test};
use update::Update;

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
    /// Whether to rewrite the expected values that have moved.
    pub updates: bool,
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

/// What a file tests.
enum Subject {
    Setup(Box<SetupFile>),
    Scenario(Box<Scenario>),
}

impl Suite {
    /// Runs the file at `path`, if it is a test.
    pub fn run(&self, path: &Path) -> Test {
        let (began, mut updated) = (Instant::now(), Vec::new());
        let mut verdict = self.judge(path);
        if self.updates && matches!(verdict, Ok(Verdict::Failed { .. })) {
            // A panic is in the verdict already, and is nothing to expect.
            let update = panics::catch(|| self.update(path)).unwrap_or(Ok(Vec::new()));
            verdict = update.map(|made| updated = made).and_then(|()| self.judge(path));
        }
        let verdict = verdict.unwrap_or_else(|error| Verdict::Error { message: error.to_string() });
        Test { file: path.display().to_string(), verdict, updated, took: began.elapsed() }
    }

    fn read(&self, document: Document, path: &Path) -> Result<Option<Subject>, FileError> {
        let has = |keys: &[&str]| keys.iter().any(|key| text::get(document.value(), key).is_some());
        // A ruleset has some tables of the same names as a scenario's.
        let is_ruleset = || RuleFiles::load(path).and_then(|r| r.over(&Ruleset::default())).is_ok();
        if !has(&["steps"]) && has(&["engine", "attacker", "defender"]) {
            let file = SetupFile::read(document, path, &self.rules)?;
            Ok(file.expects_anything().then(|| Subject::Setup(file.into())))
        } else if has(&["steps", "step", "expect"])
            || has(&["provinces", "lords", "villages"]) && (has(&["rules"]) || !is_ruleset())
        {
            Ok(Some(Subject::Scenario(Scenario::read(document, path, &self.rules)?.into())))
        } else {
            Ok(None)
        }
    }

    fn judge(&self, path: &Path) -> Result<Verdict, FileError> {
        match self.read(files::read(path)?, path)? {
            Some(Subject::Setup(file)) => {
                self.over_seeds(file.seed, file.runs.unwrap_or(1), |seed| file.test(seed))
            }
            Some(Subject::Scenario(scenario)) => {
                match self.over_seeds(scenario.seed(), 1, |seed| scenario.test(seed))? {
                    Verdict::Passed if !scenario.has_steps() => Ok(Verdict::Skipped),
                    verdict => Ok(verdict),
                }
            }
            None => Ok(Verdict::Skipped),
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
