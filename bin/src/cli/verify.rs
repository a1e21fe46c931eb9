//! `holdfast verify`

use super::past::{self, Dir};
use super::{Failure, Global, Output, Result};

/// Check the chain, decide every record again, and check each snapshot against full replay
#[derive(clap::Args)]
#[command(after_help = "\
A divergence names the record, the event and the field, and exits with 1.

Example:
  holdfast verify my-world")]
pub(super) struct Args {
    #[command(flatten)]
    world: Dir,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let history = args.world.open(global)?;
    crate::tokens::read(&args.world.dir).map(drop).unwrap_or_else(|it| tracing::warn!("{it}"));
    let verification = past::with_progress(&history, |progress| history.verify(progress))?;
    past::answer(out, &verification)?;
    out.flush()?;
    match verification.divergence {
        Some(divergence) => {
            Err(Failure::check(format!("it diverges at record {}", divergence.seq)))
        }
        None => Ok(()),
    }
}
