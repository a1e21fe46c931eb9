//! `holdfast diff`

use holdfast_persistence::holds_log;
use holdfast_world::Path;

use super::past::{self, Dir, Viewer};
use super::{Failure, Global, Output, Result};
use crate::history::Moment;

/// List the paths that differ between two moments, or between two worlds
#[derive(clap::Args)]
#[command(
    override_usage = "holdfast diff [OPTIONS] <DIR> <M1> [M2]
       holdfast diff [OPTIONS] <DIR> <OTHER_DIR> [M1] [M2]",
    after_help = "\
In one world, M2 defaults to now. Two worlds are compared as they stand, or both at M1, or the
first at M1 and the other at M2.

Examples:
  holdfast diff my-world 2d 3d --path lords
  holdfast diff my-world my-fork"
)]
pub(super) struct Args {
    #[command(flatten)]
    world: Dir,
    /// Moments, or another world's folder and then moments
    #[arg(required = true, num_args = 1..=3, value_name = "M|OTHER_DIR")]
    rest: Vec<String>,
    /// Compare only what is at or under this path; * matches any name
    #[arg(long, value_name = "PATH")]
    path: Option<Path>,
    #[command(flatten)]
    viewer: Viewer,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let history = args.world.open(global)?;
    let (first, dir) = (&args.rest[0], std::path::Path::new(&args.rest[0]));
    let is_folder = first.parse::<Moment>().is_err() && dir.is_dir() || holds_log(dir);
    let other = is_folder.then(|| Dir { dir: dir.into() }.open(global)).transpose()?;
    let moments = args.rest[usize::from(is_folder)..].iter().map(|moment| moment.parse());
    let (before, after) = match moments.collect::<std::result::Result<Vec<Moment>, _>>()?[..] {
        [] => (Moment::Now, Moment::Now),
        [only] => (only, if is_folder { only } else { Moment::Now }),
        [before, after] => (before, after),
        _ => return Err(Failure::unusable("give at most two moments")),
    };
    let before = args.viewer.seek(&history, &before)?;
    let after = args.viewer.seek(other.as_ref().unwrap_or(&history), &after)?;
    past::answer(out, &before.diff(&after, &args.path.unwrap_or_default())?)
}
