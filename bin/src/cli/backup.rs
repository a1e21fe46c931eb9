//! `holdfast backup`

use std::path::PathBuf;

use super::summary::Summary;
use super::{Global, Output, Result};
use crate::folder::Archive;

/// Copy a world, running or not, into a new folder, and check the copy
#[derive(clap::Args)]
#[command(after_help = "\
The copy is a world like any other: to restore it, run it.

Example:
  holdfast backup my-world backups/monday")]
pub(super) struct Args {
    /// The world's folder
    dir: PathBuf,
    /// A folder that is new or empty
    new: PathBuf,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let copy = Archive::open(&args.dir)?.back_up(&args.new)?;
    let summary = Summary::of_copy(&copy.using_snapshots(!global.no_snapshots))?;
    out.result(&summary.json, || format!("Backed up to {}: {}", args.new.display(), summary.text))
}
