//! `holdfast index`

use std::io;
use std::path::Path;

use crossbeam_channel::{Receiver, select};
use serde_json::json;

use super::past::Dir;
use super::{Failure, Global, Output, Result, opening, progress};
use crate::folder::Archive;
use crate::index::Job;

/// Write what the index lacks, so that any question about the past is quick
#[derive(clap::Args)]
#[command(after_help = "\
A running shard does this by itself; `simulate` does not, unless it is given --index. No answer
depends on the index, which may be deleted.

Example:
  holdfast index my-world")]
pub(super) struct Args {
    #[command(flatten)]
    world: Dir,
    /// Only the main values: gold, Renown, stores, troops, buildings, and who holds what
    #[arg(long)]
    main: bool,
}

pub(super) fn run(args: Args, _: Global, out: &mut Output) -> Result {
    let stops = opening::stops()?;
    let Some(seq) = write(&args.world.dir, !args.main, &stops)? else {
        return Err(Failure::check("interrupted; what was written is kept"));
    };
    out.result(&json!({ "seq": seq }), || format!("The index reaches record {seq}."))
}

/// Brings the index up to date on all cores, and gives its last record, unless a stop comes first.
pub(super) fn write(dir: &Path, is_full: bool, stops: &Receiver<()>) -> io::Result<Option<u64>> {
    let archive = Archive::open(dir).map_err(io::Error::other)?;
    let bar = progress::of_work(0).with_message("indexing");
    let (job, (working, done)) =
        (Job::awaited(is_full, Some(bar.clone())), crossbeam_channel::bounded::<()>(0));
    let written = std::thread::scope(|scope| {
        scope.spawn(|| select! { recv(stops) -> _ => job.call_off(), recv(done) -> _ => {} });
        let _working = working;
        archive.write_index(&job)
    });
    bar.finish_and_clear();
    written.map(|()| (!job.is_called_off()).then(|| archive.last_seq()))
}
