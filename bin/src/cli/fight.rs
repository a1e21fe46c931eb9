//! `holdfast fight`

use std::path::PathBuf;

use serde_json::json;

use super::{Global, Output, Result};
use crate::fight::{self, MAX_RUNS, SetupFile};
use crate::files::{self, RuleFiles};

/// Fight one battle from a set-up file, or give the odds over many
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  holdfast fight tests/cases/field/cavalry-charge.toml
  holdfast fight tests/cases/field/cavalry-charge.toml --runs 1000 --rules heavier-knights.toml")]
pub(super) struct Args {
    /// The set-up, for any of the four engines
    file: PathBuf,
    /// The seed, or the first of them [default: the file's, or 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Give the odds over this many seeds [default: the file's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_RUNS))]
    runs: Option<u64>,
    /// Rules to merge over the file's own
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Tell one battle in full, even if the file has `runs`; with --json, every event of it
    #[arg(long, conflicts_with = "runs")]
    report: bool,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let changes = args.rules.as_deref().map(RuleFiles::load).transpose()?.unwrap_or_default();
    let file = SetupFile::read(files::read(&args.file)?, &args.file, &changes)?;
    let seed = args.seed.unwrap_or(file.seed);
    if args.report {
        let replay = file.replay(seed)?;
        return out.result(&replay, || replay.report());
    }
    if let Some(runs) = args.runs.or(file.runs) {
        let odds = file.odds(seed, runs)?;
        return out.result(&odds, || odds.to_string());
    }
    let outcome = file.fight(seed)?;
    if global.json {
        return out.json(&outcome);
    }
    out.line(file.replay(seed)?.report().trim_end())?;
    out.line(format!("\nResult, with seed {seed}:\n{}", fight::table(&json!(outcome)).trim_end()))
}
