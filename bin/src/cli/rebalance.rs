//! `holdfast rebalance`

use std::path::PathBuf;

use super::past::{self, Between, Dir};
use super::{Global, Output, Result};
use crate::files::RuleFiles;

/// Fight each past battle again under other rules, and report what flips and how losses move
#[derive(clap::Args)]
#[command(after_help = "\
Each battle keeps its set-up and seed. For what would have followed, use `fork --replay`.

Example:
  holdfast rebalance my-world --rules knight.toml")]
pub(super) struct Args {
    #[command(flatten)]
    world: Dir,
    /// Rules to merge over those that each battle had
    #[arg(long, value_name = "FILE")]
    rules: PathBuf,
    #[command(flatten)]
    range: Between,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let (history, changes) = (args.world.open(global)?, RuleFiles::load(&args.rules)?);
    let records = args.range.first(&history)?..=history.locate(&args.range.to)?.seq;
    let report =
        past::with_progress(&history, |progress| history.rebalance(&changes, records, progress))?;
    past::answer(out, &report)
}
