//! `holdfast simulate`

use std::path::PathBuf;
use std::time::Instant;

use holdfast_world::Span;

use super::opening::{self, Bots};
use super::outside::Outside;
use super::summary::{EXTENDING, Summary};
use super::{Failure, Global, Output, Result, progress};
use crate::outside::{BotFault, OutsideBots};
use crate::shard::{self, Shard};

/// Advance a stopped world as fast as it can go, with the bots playing, at most to its season's end
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  holdfast simulate my-world --for 7d
  holdfast simulate my-world --for 7d --bot carol='python3 conqueror.py militia'")]
pub(super) struct Args {
    /// The world's folder
    dir: PathBuf,
    /// How much world time to play, such as 90m or 7d
    #[arg(long = "for", value_name = "DURATION", allow_hyphen_values = true)]
    span: Span,
    #[command(flatten)]
    bots: Bots,
    #[command(flatten)]
    outside: Outside,
    /// Then index the main values, as `holdfast index --main` does, so that questions are quick
    #[arg(long)]
    index: bool,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let mut shard = opening::open_in_haste(&args.dir, global, args.bots)?;
    let (stops, began, from) = (opening::stops()?, Instant::now(), shard.now());
    let Outside { castings, patience } = &args.outside;
    let mut bots = match OutsideBots::start(castings, *patience, shard.world(), from) {
        Ok(bots) => bots,
        Err(fault) => {
            shard.close()?;
            return Err(Failure::unusable(format!("{fault}. Nothing was played")));
        }
    };
    let played = play(&mut shard, &mut bots, args.span, || stops.is_empty());
    let (world, now) = (shard.world().clone(), shard.now());
    let closed = shard.close();
    if let Some(fault) = played.and_then(|fault| closed.map(|()| fault))? {
        let state = format!("The world is sound, and has stopped at {now}");
        return Err(Failure::unusable(format!("{fault}. {state}")));
    }

    let (mut summary, span) = (Summary::of(&world, now), now.since(from));
    for (lord, conduct) in bots.dismiss() {
        summary.text += &format!("\n{lord}'s bot {conduct}.");
        summary.json["bots"][lord] = serde_json::json!(conduct);
    }
    let seconds = began.elapsed().as_secs_f64();
    let ending = world.season_text().filter(|_| world.is_over());
    summary.json["season_over"] = world.is_over().into();
    out.result(&summary.json, || {
        let ending = ending.iter().map(|ending| format!("\n{ending}. {EXTENDING}"));
        format!("Played {span} in {seconds:.1} s: {}{}", summary.text, String::from_iter(ending))
    })?;
    out.flush()?;
    if span < args.span && !world.is_over() {
        return Err(Failure::check(format!("interrupted with {} left", args.span - span)));
    }
    if args.index {
        let indexed = super::index::write(&args.dir, false, &stops);
        indexed.map(drop).unwrap_or_else(|error| tracing::warn!("{error}"));
    }
    Ok(())
}

fn play(
    shard: &mut Shard,
    bots: &mut OutsideBots,
    span: Span,
    goes_on: impl Fn() -> bool,
) -> shard::Result<Option<BotFault>> {
    let bar = progress::of_work(span.millis());
    let from = shard.now();
    shard.play_beside(bots, from + span, |world| {
        let (day, battles) = (world.time().millis() / Span::DAY.millis(), world.battle_count());
        bar.set_message(format!("day {day}, {battles} battles"));
        bar.set_position(world.time().since(from).millis());
        goes_on()
    })
}
