//! `holdfast status`

use super::past::{self, At, Dir};
use super::{Global, Output, Result};

/// Show a world's record, time, counts and digest
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  holdfast status my-world
  holdfast status my-world --at 3d4h --json")]
pub(super) struct Args {
    #[command(flatten)]
    world: Dir,
    #[command(flatten)]
    moment: At,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let history = args.world.open(global)?;
    past::answer(out, &history.status(history.locate(&args.moment.at)?)?)
}
