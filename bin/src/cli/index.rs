//! `holdfast index`

use serde_json::json;

use super::past::Dir;
use super::{Global, Output, Result};
use crate::folder::Archive;
use crate::index::Job;

/// Write what the index lacks, so that questions about the past are quick
#[derive(clap::Args)]
#[command(after_help = "\
A running shard does this by itself. No answer depends on the index, which may be deleted.

Example:
  holdfast index my-world")]
pub(super) struct Args {
    #[command(flatten)]
    world: Dir,
}

pub(super) fn run(args: Args, _: Global, out: &mut Output) -> Result {
    let archive = Archive::open(&args.world.dir)?;
    archive.write_index(&Job::default())?;
    let seq = archive.last_seq();
    out.result(&json!({ "seq": seq }), || format!("The index reaches record {seq}."))
}
