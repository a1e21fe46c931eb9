//! `holdfast test`

use std::path::PathBuf;

use rayon::prelude::*;

use super::{Failure, Global, Output, Result, saving};
use crate::files::RuleFiles;
use crate::suite::{self, MAX_SEEDS, Suite, Summary, Verdict};

/// Run scenarios, and set-up files that have an [expect] table
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  holdfast test tests/cases
  holdfast test tests/cases/world/pillage.toml --seeds 100
  holdfast test tests/cases --rules heavier-knights.toml
  holdfast test tests/cases --junit results.xml
  holdfast test tests/cases --update")]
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
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Rewrite the exact values that have moved, and show what changed
    #[arg(long, conflicts_with_all = ["seed", "seeds"])]
    update: bool,
}

pub(super) fn run(args: Args, _: Global, out: &mut Output) -> Result {
    let rules = RuleFiles::given(args.rules.as_deref())?;
    let suite = Suite { seed: args.seed, seeds: args.seeds, rules, updates: args.update };
    let files = suite::find_files(&args.places)?;
    if let Some(report) = args.junit.as_ref().filter(|file| suite::is_source(file)) {
        return Err(saving::unwritable(report, "that is a test's kind of name; end it in .xml"));
    }
    let summary = Summary::of(files.par_iter().map(|path| suite.run(path)).collect());
    out.result(&summary, || summary.tell(args.seeds, !args.quiet))?;
    out.flush()?;
    if let Some(report) = &args.junit {
        saving::replace(report, &summary.junit())?;
    }

    let (failed, total) = (summary.failed, summary.tests.len());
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
