//! What came of a run of tests.

use std::fmt::Write;
use std::time::Duration;

use serde::Serialize;

use super::{Update, Verdict};

#[derive(Serialize)]
pub(crate) struct Summary {
    pub ok: bool,
    pub passed: usize,
    pub failed: usize,
    pub errors: usize,
    pub tests: Vec<Test>,
}

#[derive(Serialize)]
pub(crate) struct Test {
    pub file: String,
    #[serde(flatten)]
    pub verdict: Verdict,
    /// What was rewritten in the file before that verdict.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub updated: Vec<Update>,
    #[serde(skip)]
    pub took: Duration,
}

impl Summary {
    /// Files that turned out to be no tests are left out.
    pub fn of(mut tests: Vec<Test>) -> Summary {
        tests.retain(|test| !matches!(test.verdict, Verdict::Skipped));
        let count =
            |is: fn(&Verdict) -> bool| tests.iter().filter(|test| is(&test.verdict)).count();
        let passed = count(|verdict| matches!(verdict, Verdict::Passed));
        let errors = count(|verdict| matches!(verdict, Verdict::Error { .. }));
        let failed = tests.len() - passed - errors;
        Summary { ok: passed > 0 && passed == tests.len(), passed, failed, errors, tests }
    }

    /// For people. Each test was run over that many `seeds`, if a number was asked for.
    pub fn tell(&self, seeds: Option<u64>, lists_passed: bool) -> String {
        let mut text = String::new();
        for test @ Test { file, verdict, updated, .. } in &self.tests {
            if !updated.is_empty() {
                let _ = writeln!(text, "UPDATED {file}");
                text.extend(updated.iter().map(Update::to_string));
            }
            let _ = match verdict {
                Verdict::Passed if lists_passed => writeln!(text, "ok     {file}"),
                Verdict::Passed | Verdict::Skipped => Ok(()),
                Verdict::Error { .. } => writeln!(text, "ERROR  {file}"),
                Verdict::Failed { seed, failed_seeds, .. } => {
                    let seeds = match seeds {
                        Some(seeds) => {
                            format!("{failed_seeds} of {seeds} seeds, first seed {seed}")
                        }
                        None => format!("seed {seed}"),
                    };
                    let told = test.problems().replace('\n', "\n  ");
                    writeln!(text, "FAILED {file} ({seeds}){told}\n")
                }
            };
        }
        let Summary { passed, failed, errors, .. } = self;
        let _ = write!(text, "{passed} passed, {failed} failed");
        if *errors > 0 {
            let _ = write!(text, ", {errors} could not be run");
        }
        if let files @ 1.. = self.tests.iter().filter(|test| !test.updated.is_empty()).count() {
            let _ = write!(text, ", {files} updated");
        }
        text
    }
}

impl Test {
    /// Each problem, after a line break and its place in the file.
    pub(super) fn problems(&self) -> String {
        let Verdict::Failed { problems, .. } = &self.verdict else { return String::new() };
        problems.iter().fold(String::new(), |told, problem| {
            let line = problem.line.map(|line| format!(":{line}")).unwrap_or_default();
            format!("{told}\n{}{line}: {problem}", self.file)
        })
    }
}
