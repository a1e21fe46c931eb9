//! `holdfast find`

use serde_json::json;

use super::past::{self, Between, Dir};
use super::{Failure, Global, Output, Result};
use crate::history::{Condition, Direction};

/// Find the first moment at which a condition held
#[derive(clap::Args)]
#[command(after_help = "\
If it never held, the exit code is 1.

Examples:
  holdfast find my-world 'villages/*/stores/wood < 10'
  holdfast find my-world 'villages/Ashford/lord == alice' --last")]
pub(super) struct Args {
    #[command(flatten)]
    world: Dir,
    /// PATH, then < <= > >= == != or contains, and a value; or PATH exists; or PATH missing
    condition: Condition,
    /// Search backwards, for the last moment at which it held
    #[arg(long)]
    last: bool,
    #[command(flatten)]
    range: Between,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let history = args.world.open(global)?;
    let (from, to) = args.range.points(&history)?;
    let direction = if args.last { Direction::Backward } else { Direction::Forward };
    if let Some(found) = history.find(&args.condition, direction, from, to)? {
        return past::answer(out, &found);
    }
    if global.json {
        out.json(&json!(null)).and_then(|()| out.flush())?;
    }
    Err(Failure::check(format!("{} never held from {from} to {to}", args.condition)))
}
