//! `holdfast simulate`

use std::path::PathBuf;
use std::time::Instant;

use holdfast_world::Span;
use indicatif::{ProgressBar, ProgressStyle};

use super::opening::{self, Bots};
use super::summary::Summary;
use super::{Failure, Global, Output, Result};
use crate::shard::{self, Shard};

/// Advance a stopped world as fast as it can go, with the bots playing
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  holdfast simulate my-world --for 7d")]
pub(super) struct Args {
    /// The world's folder
    dir: PathBuf,
    /// How much world time to play, such as 90m or 7d
    #[arg(long = "for", value_name = "DURATION", allow_hyphen_values = true)]
    span: Span,
    #[command(flatten)]
    bots: Bots,
    /// End with the playing, and leave the index to `holdfast index` or the next shard
    #[arg(long)]
    no_index: bool,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let mut shard = opening::open(&args.dir, global, args.bots)?;
    let (stops, began, from) = (opening::stops()?, Instant::now(), shard.now());
    let played = play(&mut shard, args.span, || stops.is_empty());
    let (world, now) = (shard.world().clone(), shard.now());
    played.and(shard.close())?;

    let (summary, span) = (Summary::of(&world, now), now.since(from));
    let seconds = began.elapsed().as_secs_f64();
    out.result(&summary.json, || format!("Played {span} in {seconds:.1} s: {}", summary.text))?;
    out.flush()?;
    if span < args.span {
        return Err(Failure::check(format!("interrupted with {} left", args.span - span)));
    }
    if !args.no_index {
        let indexed = super::index::write(&args.dir, false, &stops);
        indexed.map(drop).unwrap_or_else(|error| tracing::warn!("{error}"));
    }
    Ok(())
}

fn play(shard: &mut Shard, span: Span, goes_on: impl Fn() -> bool) -> shard::Result<()> {
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}%  {msg}  ({eta} left)");
    let bar = ProgressBar::new(span.millis()).with_style(style.expect("the template is sound"));
    let from = shard.now();
    shard.play_until(from + span, |world| {
        let (day, battles) = (world.time().millis() / Span::DAY.millis(), world.battle_count());
        bar.set_message(format!("day {day}, {battles} battles"));
        bar.set_position(world.time().since(from).millis());
        goes_on()
    })
}
