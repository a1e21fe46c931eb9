//! `holdfast send`

use std::path::PathBuf;

use super::opening::{self, Bots};
use super::{Failure, Global, Output, Result, input};
use crate::shard::Fed;

/// Send orders, one JSON object a line, and print each reply once it is durable
#[derive(clap::Args)]
#[command(after_help = "\
A refusal is a reply like any other: the lines after it are still sent, and the exit code is 0.

Example:
  echo '{\"command\":\"join\",\"lord\":\"carol\"}' | holdfast send my-world")]
pub(super) struct Args {
    /// The world's folder
    dir: PathBuf,
    /// The orders [default: standard input]
    file: Option<PathBuf>,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let source = input::open(args.file.as_deref())?;
    let mut shard = opening::open(&args.dir, global, Bots::default())?;
    let fed = shard.feed(source, &opening::stops()?, |outcomes| {
        outcomes.iter().try_for_each(|outcome| out.json(&outcome.reply))?;
        out.flush()
    });
    let closed = shard.close();
    match fed? {
        Fed::Wholly => Ok(closed?),
        Fed::Stopped => Err(Failure::check("interrupted; orders with no reply were not sent")),
        Fed::Unreadable(error) => {
            Err(Failure::unusable(format!("cannot read the orders: {error}")))
        }
    }
}
