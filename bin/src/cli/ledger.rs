//! `holdfast ledger`

use holdfast_world::Path;

use super::past::{self, Between, Dir, Viewer};
use super::tables::Format;
use super::{Global, Output, Result};
use crate::history::LedgerOptions;

/// Show where gold, goods, men or Renown came from and went, in sums that add up exactly
#[derive(clap::Args)]
#[command(after_help = "\
It opens with the value at --from and closes with the value at --to.

Examples:
  holdfast ledger my-world lords/alice/gold --from monday
  holdfast ledger my-world villages/Ashford/stores/wood --entries
  holdfast ledger my-world lords/alice/troops
  holdfast ledger my-world 'lords/*/gold' --by counterparty")]
pub(super) struct Args {
    #[command(flatten)]
    world: Dir,
    /// Such as lords/alice/gold, lords/alice/renown, villages/*/stores/wood or armies/first/troops
    path: Path,
    #[command(flatten)]
    range: Between,
    /// What the changes are summed by
    #[arg(long, value_enum, ignore_case = true, default_value = "reason")]
    by: By,
    /// List each movement
    #[arg(long)]
    entries: bool,
    #[command(flatten)]
    viewer: Viewer,
    #[command(flatten)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum By {
    Reason,
    Counterparty,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let (is_csv, history) = (args.format.is_csv(global)?, args.world.open(global)?);
    let (from, to) = args.range.points(&history)?;
    let options = LedgerOptions {
        by_counterparty: args.by == By::Counterparty,
        entries: args.entries.then_some(usize::MAX),
        viewer: args.viewer.lord,
    };
    let ledger = history.ledger(&args.path, from, to, &options)?;
    if is_csv {
        let (header, rows) = ledger.table();
        return out.csv(&header, rows);
    }
    past::answer(out, &ledger)
}
