//! `holdfast why`

use holdfast_world::Path;

use super::past::{self, At, Dir, Viewer};
use super::{Global, Output, Result};

/// Show the record that last changed a value, and the chain of causes behind it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  holdfast why my-world armies/first
  holdfast why my-world lords/alice/gold --at 'tuesday 18:00'
  holdfast why my-world villages/Ashford/stores/wood --as alice")]
pub(super) struct Args {
    #[command(flatten)]
    world: Dir,
    /// Such as villages/Ashford/troops/knight; it need not exist any more
    path: Path,
    #[command(flatten)]
    moment: At,
    #[command(flatten)]
    viewer: Viewer,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let history = args.world.open(global)?;
    let (viewpoint, point) = (args.viewer.of(&history)?, history.locate(&args.moment.at)?);
    past::answer(out, &past::indexed(&history, || viewpoint.why(&args.path, point))?)
}
