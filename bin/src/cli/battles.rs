//! `holdfast battles`

use holdfast_world::Span;
use holdfast_world::battles::Engine;

use super::past::{self, Between, Dir, Viewer};
use super::tables::Format;
use super::{Global, Output, Result, note};
use crate::history::{BattleFilter, BattleRow, Grouping, engine_named};
use crate::table::{self, csv};

/// List every battle, or sum battles by lord, engine, occasion, time or unit
#[derive(clap::Args)]
#[command(after_help = "\
With --json, each battle is a line. To see one in full, use `holdfast battle`.

Examples:
  holdfast battles my-world --lord alice --from monday
  holdfast battles my-world --occasion raid --by lord
  holdfast battles my-world --engine field --by unit
  holdfast battles my-world --by time --every 7d --csv")]
pub(super) struct Args {
    #[command(flatten)]
    world: Dir,
    /// Only those that this lord fought
    #[arg(id = "fighter", long = "lord", value_name = "LORD")]
    lord: Option<String>,
    /// Only those of this engine: castle, field, fort or skirmish
    #[arg(long, value_parser = engine_named)]
    engine: Option<Engine>,
    /// Only those of this occasion, such as raid, siege or field
    #[arg(long)]
    occasion: Option<String>,
    #[command(flatten)]
    range: Between,
    /// Give totals by lord, engine, occasion, time or unit
    #[arg(long, value_name = "WHAT")]
    by: Option<String>,
    /// The stretch of each total by time [default: 1d]
    #[arg(long, value_name = "SPAN")]
    every: Option<Span>,
    #[command(flatten)]
    viewer: Viewer,
    #[command(flatten)]
    format: Format,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let grouping = Grouping::named(args.by.as_deref(), args.every)?;
    let (is_csv, history) = (args.format.is_csv(global)?, args.world.open(global)?);
    let records = args.range.first(&history)?..=history.locate(&args.range.to)?.seq;
    let Args { lord, engine, occasion, viewer, .. } = args;
    let filter = BattleFilter { records, after: 0, lord, viewer: viewer.lord, engine, occasion };
    if let Some(grouping) = grouping {
        let totals = history.battle_totals(&filter, grouping)?;
        if is_csv {
            let (header, rows) = totals.table();
            return out.csv(&header, rows);
        }
        return past::answer(out, &totals);
    }
    let mut battles = history.battles(&filter)?.peekable();
    match (is_csv, global.json, battles.peek()) {
        (true, ..) => out.csv(&table::names(BattleRow::COLUMNS), [])?,
        (_, true, _) => {}
        (.., Some(_)) => out.line(BattleRow::heading())?,
        (.., None) => note("No such battle has been fought."),
    }
    for battle in battles {
        match battle? {
            _ if out.is_closed() => break,
            battle if is_csv => out.line(csv::line(&battle.cells()))?,
            battle => past::answer(out, &battle)?,
        }
    }
    Ok(())
}
