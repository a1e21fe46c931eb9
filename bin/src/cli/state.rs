//! `holdfast state`

use holdfast_world::Path;

use super::past::{At, Dir, Viewer};
use super::{Global, Output, Result};
use crate::history::outline;

/// Show any value of a world, at any moment
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  holdfast state my-world standings
  holdfast state my-world villages/Ashford/troops --at 3d4h
  holdfast state my-world 'lords/*/renown' --as alice")]
pub(super) struct Args {
    #[command(flatten)]
    world: Dir,
    /// Such as lords/alice/gold or battles/3; * matches any name [default: the whole world]
    path: Option<Path>,
    #[command(flatten)]
    moment: At,
    #[command(flatten)]
    viewer: Viewer,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let scene = args.viewer.seek(&args.world.open(global)?, &args.moment.at)?;
    let path = args.path.unwrap_or_default();
    let value = scene.get(&path)?;
    out.result(&value, || outline(&path, &value))
}
