//! `holdfast fork`

use std::path::PathBuf;

use super::past::{self, Dir};
use super::{Global, Output, Result};
use crate::files::RuleFiles;
use crate::history::{Fork, Moment};

/// Make a runnable world from any moment, and see what would have happened otherwise
#[derive(clap::Args)]
#[command(after_help = "\
The original is only read. A fork has none of its tokens.

Examples:
  holdfast fork my-world monday --at 3d
  holdfast fork my-world what-if --at 3d --rules knight.toml --replay
  holdfast fork my-world without --drop 1200")]
pub(super) struct Args {
    #[command(flatten)]
    world: Dir,
    /// A folder that is new or empty
    new: PathBuf,
    /// Where to branch [default: just before the first --drop; with --replay, the founding; or now]
    #[arg(long, value_name = "MOMENT", allow_hyphen_values = true)]
    at: Option<Moment>,
    /// Rules to merge over the world's, from that moment on
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Replay without the order of this record; may be given again
    #[arg(long, value_name = "SEQ", value_delimiter = ',')]
    drop: Vec<u64>,
    /// Send the later orders again at their own times, and report what differs
    #[arg(long)]
    replay: bool,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let history = args.world.open(global)?;
    let at = args.at.unwrap_or(match args.drop.iter().min() {
        Some(first) => Moment::Record(first.saturating_sub(1).clamp(1, history.last_seq())),
        None if args.replay => Moment::Record(1),
        None => Moment::Now,
    });
    let fork = Fork {
        at: history.locate(&at)?,
        rules: RuleFiles::given(args.rules.as_deref())?,
        replay: args.replay || !args.drop.is_empty(),
        dropped: args.drop.into_iter().collect(),
    };
    let forked =
        past::with_progress(&history, |progress| history.fork(&fork, &args.new, progress))?;
    past::answer(out, &forked)
}
