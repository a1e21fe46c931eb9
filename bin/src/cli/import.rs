//! `holdfast import`

use std::path::PathBuf;

use super::summary::Summary;
use super::{Global, Output, Result, input};
use crate::folder;

/// Make a world from what `export` printed
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  holdfast export my-world | holdfast import my-copy")]
pub(super) struct Args {
    /// A folder that is new or empty
    new: PathBuf,
    /// The export [default: standard input]
    file: Option<PathBuf>,
    /// Accept an export that was cut short or changed, and so has another chain hash
    #[arg(long)]
    edited: bool,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let archive = folder::import(&args.new, input::open(args.file.as_deref())?, args.edited)?;
    let summary = Summary::of_copy(&archive.using_snapshots(!global.no_snapshots))?;
    out.result(&summary.json, || format!("Imported into {}: {}", args.new.display(), summary.text))
}
