//! `holdfast test`

use std::fmt::Write;
use std::path::PathBuf;

use rayon::prelude::*;
use serde::Serialize;

use super::{Failure, Global, Output, Result};
use crate::files::RuleFiles;
use crate::suite::{self, MAX_SEEDS, Suite, Verdict};

/// Run scenarios, and set-up files that have an [expect] table
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  holdfast test tests/cases
  holdfast test tests/cases/world/pillage.toml --seeds 100
  holdfast test tests/cases --rules heavier-knights.toml")]
pub(super) struct Args {
    /// Files, and folders to search
    #[arg(required = true, value_name = "FILE|FOLDER")]
    places: Vec<PathBuf>,
    /// The seed, or the first of them [default: each file's, or 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Run each test over this many seeds
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_SEEDS))]
    seeds: Option<u64>,
    /// Rules to merge over each file's own
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// List only the tests that do not pass
    #[arg(long, short)]
    quiet: bool,
}

#[derive(Serialize)]
struct Summary {
    ok: bool,
    passed: usize,
    failed: usize,
    errors: usize,
    tests: Vec<Test>,
}

#[derive(Serialize)]
struct Test {
    file: String,
    #[serde(flatten)]
    verdict: Verdict,
}

pub(super) fn run(args: Args, _: Global, out: &mut Output) -> Result {
    let rules = RuleFiles::given(args.rules.as_deref())?;
    let suite = Suite { seed: args.seed, seeds: args.seeds, rules };
    let files = suite::find_files(&args.places)?;
    let ran = files
        .par_iter()
        .map(|path| Test { file: path.display().to_string(), verdict: suite.run(path) });
    let tests: Vec<Test> = ran.filter(|test| !matches!(test.verdict, Verdict::Skipped)).collect();

    let count = |is: fn(&Verdict) -> bool| tests.iter().filter(|test| is(&test.verdict)).count();
    let passed = count(|verdict| matches!(verdict, Verdict::Passed));
    let errors = count(|verdict| matches!(verdict, Verdict::Error { .. }));
    let (total, failed) = (tests.len(), tests.len() - passed - errors);
    let summary = Summary { ok: total > 0 && passed == total, passed, failed, errors, tests };
    out.result(&summary, || tell(&summary, &args))?;
    out.flush()?;

    let mut unusable = summary.tests.iter().filter_map(|test| match &test.verdict {
        Verdict::Error { message } => Some(message.as_str()),
        _ => None,
    });
    if let Some(first) = unusable.next() {
        Err(Failure::unusable(
            unusable.fold(first.to_owned(), |all, next| all + "\nerror: " + next),
        ))
    } else if failed > 0 {
        Err(Failure::check(format!("{failed} of {total} tests")))
    } else if total == 0 {
        Err(Failure::check("no test was found: a test has [[steps]], or an engine and [expect]"))
    } else {
        Ok(())
    }
}

fn tell(summary: &Summary, args: &Args) -> String {
    let mut text = String::new();
    for Test { file, verdict } in &summary.tests {
        let _ = match verdict {
            Verdict::Passed if !args.quiet => writeln!(text, "ok     {file}"),
            Verdict::Passed | Verdict::Skipped => Ok(()),
            Verdict::Error { .. } => writeln!(text, "ERROR  {file}"),
            Verdict::Failed { seed, failed_seeds, problems } => {
                let seeds = match args.seeds {
                    Some(seeds) => format!("{failed_seeds} of {seeds} seeds, first seed {seed}"),
                    None => format!("seed {seed}"),
                };
                let told = problems.iter().map(|problem| {
                    let line = problem.line.map(|line| format!(":{line}")).unwrap_or_default();
                    format!("\n{file}{line}: {problem}").replace('\n', "\n  ")
                });
                writeln!(text, "FAILED {file} ({seeds}){}\n", told.collect::<String>())
            }
        };
    }
    let Summary { passed, failed, errors, .. } = summary;
    let errors = if *errors > 0 { format!(", {errors} could not be run") } else { String::new() };
    text + &format!("{passed} passed, {failed} failed{errors}")
}
