//! `holdfast recover`

use std::path::PathBuf;

use super::summary::Summary;
use super::{Global, Output, Result};
use crate::folder;

/// Salvage a world whose log is damaged in both copies, into a new folder
#[derive(clap::Args)]
#[command(after_help = "\
It keeps every whole commit up to the first that neither copy has, and changes nothing in DIR.
Damage to one copy needs no command: opening the world mends it.

Example:
  holdfast recover my-world salvaged")]
pub(super) struct Args {
    /// The damaged world's folder
    dir: PathBuf,
    /// A folder that is new or empty
    new: PathBuf,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let (archive, salvaged) = folder::recover(&args.dir, &args.new)?;
    let mut summary = Summary::of_copy(&archive.using_snapshots(!global.no_snapshots))?;
    let (kept, known) = (salvaged.kept, salvaged.known);
    summary.json["lost"] = (known - kept).into();
    let loss = match known - kept {
        0 => "No record is known to be lost.".into(),
        _ => format!("Records {} to {known} are lost.", kept + 1),
    };
    let new = args.new.display();
    out.result(&summary.json, || format!("Recovered into {new}: {}\n{loss}", summary.text))
}
