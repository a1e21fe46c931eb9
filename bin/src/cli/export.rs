//! `holdfast export`

use std::path::PathBuf;

use super::{Global, Output, Result};
use crate::folder::Archive;

/// Print a world's whole log as JSON Lines, exactly as `import` reads it
#[derive(clap::Args)]
#[command(after_help = "\
An export holds the world's seed and every lord's secrets. To read history, use `holdfast log`.

Example:
  holdfast export my-world > my-world.jsonl")]
pub(super) struct Args {
    /// The world's folder
    dir: PathBuf,
}

pub(super) fn run(args: Args, _: Global, out: &mut Output) -> Result {
    let mut written = Ok(());
    Archive::open(&args.dir)?.export(|line| {
        written = out.line(line);
        written.is_ok() && !out.is_closed()
    })?;
    written
}
