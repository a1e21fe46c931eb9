//! `holdfast send`

use std::io::Read;
use std::path::PathBuf;

use super::opening::{self, Reached};
use super::{Failure, Global, Output, Result, input};
use crate::shard::{Sent, Shard};
use crate::tokens::Tokens;

/// Send orders, one JSON object a line, and print each reply once it is durable
#[derive(clap::Args)]
#[command(after_help = "\
It works whether or not a shard is running on DIR.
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
    let sent = match opening::reach(&args.dir, global)? {
        Reached::Stopped(shard) => send_to_stopped(*shard, source, out),
        Reached::Running(remote) => remote.send_lines(source, &opening::stops()?, |replies| {
            replies.lines().try_for_each(|reply| out.line(reply))?;
            out.flush()
        }),
    };
    match sent? {
        Sent::Wholly => Ok(()),
        Sent::Stopped => Err(Failure::check("interrupted; orders with no reply were not sent")),
        Sent::Unreadable(error) => {
            Err(Failure::unusable(format!("cannot read the orders: {error}")))
        }
    }
}

fn send_to_stopped(
    mut shard: Shard,
    source: impl Read + Send + 'static,
    out: &mut Output,
) -> Result<Sent> {
    let tokens = Tokens::open(shard.folder())?;
    tokens.settle(shard.world())?;
    let sent = shard.send_lines(source, &opening::stops()?, |outcomes| {
        tokens.answer(outcomes).iter().try_for_each(|answer| out.json(answer))?;
        out.flush()
    });
    let closed = shard.close();
    sent.and_then(|sent| Ok(closed.map(|()| sent)?))
}
