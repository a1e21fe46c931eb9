//! `holdfast series`

use std::path::PathBuf;

use holdfast_world::{Path, Span};
use serde_json::json;

use super::past::{self, Between, Dir, Viewer};
use super::tables::Format;
use super::{Global, Output, Result, saving};
use crate::history::Sampling;

/// Show a value at even steps of time, with a chart
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  holdfast series my-world lords/alice/renown --every 6h --from monday
  holdfast series my-world 'lords/*/gold' --every 1d --sum --svg gold.svg")]
pub(super) struct Args {
    #[command(flatten)]
    world: Dir,
    /// Such as lords/alice/gold; * matches any name
    path: Path,
    /// The world time between two samples
    #[arg(long, value_name = "DURATION", default_value = "1d", allow_hyphen_values = true)]
    every: Span,
    /// Add up all the numbers at or under the path
    #[arg(long)]
    sum: bool,
    /// Also draw the chart into this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    range: Between,
    #[command(flatten)]
    viewer: Viewer,
    #[command(flatten)]
    format: Format,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let (history, is_csv) = (args.world.open(global)?, args.format.is_csv(global)?);
    let (from, to) = args.range.points(&history)?;
    let mut sampling = Sampling::new(from, to, args.every);
    sampling.sum = args.sum;
    let viewpoint = args.viewer.of(&history)?;
    let series = past::indexed(&history, || viewpoint.series(&args.path, &sampling))?;
    if let Some(file) = &args.svg {
        saving::replace(file, &series.svg()?)?;
    }
    let samples = series.samples.iter();
    match (is_csv, series.has_tables()) {
        (false, _) => past::answer(out, &series),
        (true, false) => {
            out.csv(&["time", "value"], samples.map(|it| vec![json!(it.time), it.value.clone()]))
        }
        (true, true) => {
            let columns = &series.columns();
            let rows = samples.enumerate().flat_map(|(row, sample)| {
                let filled = columns.iter().filter(move |(_, values)| !values[row].is_null());
                filled.map(move |(path, values)| {
                    vec![json!(sample.time), json!(path), values[row].clone()]
                })
            });
            out.csv(&["time", "path", "value"], rows)
        }
    }
}
