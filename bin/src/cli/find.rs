//! `holdfast find`

use serde_json::{Value, json};

use super::past::{self, Between, Dir, Viewer};
use super::tables::Format;
use super::{Failure, Global, Output, Result};
use crate::history::{Condition, Direction, Period};

/// Find the first moment at which a condition held
#[derive(clap::Args)]
#[command(after_help = "\
If it never held, the exit code is 1.

Examples:
  holdfast find my-world 'villages/*/stores/wood < 10'
  holdfast find my-world 'villages/Ashford/lord == alice' --last
  holdfast find my-world 'lords/alice/renown > lords/bob/renown' --all
  holdfast find my-world 'lords/*/rank == earl and not lords/*/gold > 5'")]
pub(super) struct Args {
    #[command(flatten)]
    world: Dir,
    /// PATH, then < <= > >= == != or contains, and a value or a path; or PATH exists; or PATH missing.
    /// Join them with and, or, not and brackets
    condition: Condition,
    /// Search backwards, for the last moment at which it held
    #[arg(long)]
    last: bool,
    /// List every stretch in which it held
    #[arg(long, conflicts_with = "last")]
    all: bool,
    #[command(flatten)]
    range: Between,
    #[command(flatten)]
    viewer: Viewer,
    #[command(flatten)]
    format: Format,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let (history, is_csv) = (args.world.open(global)?, args.format.is_csv(global)?);
    let (viewpoint, (from, to)) = (args.viewer.of(&history)?, args.range.points(&history)?);
    let direction = if args.last { Direction::Backward } else { Direction::Forward };
    let has_held = if args.all {
        let found = past::indexed(&history, || viewpoint.find_all(&args.condition, from, to))?;
        if is_csv {
            let header = ["path", "from_seq", "from_time", "to_seq", "to_time", "holds_at_end"];
            out.csv(&header, found.periods.iter().map(row))?;
        } else if global.json || !found.periods.is_empty() {
            past::answer(out, &found)?;
        }
        !found.periods.is_empty()
    } else if is_csv {
        return Err(Failure::unusable("only --all gives a table for --csv"));
    } else {
        let found =
            past::indexed(&history, || viewpoint.find(&args.condition, direction, from, to))?;
        match &found {
            Some(found) => past::answer(out, found)?,
            None if global.json => out.json(&Value::Null)?,
            None => {}
        }
        found.is_some()
    };
    out.flush()?;
    let never = || Failure::check(format!("{} never held from {from} to {to}", args.condition));
    has_held.then_some(()).ok_or_else(never)
}

fn row(Period { path, from, to, holds_at_end }: &Period) -> Vec<Value> {
    let [from, to] = [from, to].map(|point| [json!(point.seq), json!(point.time)]);
    [&[json!(path)][..], &from, &to, &[json!(holds_at_end)]].concat()
}
