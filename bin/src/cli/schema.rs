//! `holdfast schema`

use super::{Global, Output, Result};
use crate::schema::{self, Kind};

/// Print a JSON Schema, with which an editor completes and checks a kind of file
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  holdfast schema rules > rules.schema.json

Then begin a TOML file with the line `#:schema ./rules.schema.json`.")]
pub(super) struct Args {
    /// The kind of file
    #[arg(ignore_case = true)]
    kind: Kind,
}

pub(super) fn run(args: Args, _: Global, out: &mut Output) -> Result {
    let schema = args.kind.schema();
    out.result(&schema, || schema::printed(&schema))
}
