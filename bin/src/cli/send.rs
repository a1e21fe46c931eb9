//! `holdfast send`

use std::io::Read;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use super::opening::{self, Bots};
use super::{Failure, Global, Output, Result, input};
use crate::http::Remote;
use crate::shard::{Sent, Shard};
use crate::tokens::Tokens;

/// How long to wait for a world that another process holds and does not serve.
const PATIENCE: Duration = Duration::from_secs(2);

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
    let sent = match reach(&args.dir, global)? {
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

enum Reached {
    Stopped(Box<Shard>),
    Running(Remote),
}

/// Finds the shard that runs the world, or else opens it. One that is starting or stopping holds
/// the world without serving it, and is given a moment.
fn reach(dir: &Path, global: Global) -> Result<Reached> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(remote) = Remote::find(dir) {
            return Ok(Reached::Running(remote));
        }
        match opening::open_in_haste(dir, global, Bots::default()) {
            Err(error) if error.is_locked() && Instant::now() < deadline => {
                thread::sleep(PATIENCE / 40)
            }
            opened => return Ok(Reached::Stopped(Box::new(opened?))),
        }
    }
}

fn send_to_stopped(
    mut shard: Shard,
    source: impl Read + Send + 'static,
    out: &mut Output,
) -> Result<Sent> {
    let tokens = Tokens::open(shard.folder())?;
    let sent = shard.send_lines(source, &opening::stops()?, |outcomes| {
        tokens.answer(outcomes).iter().try_for_each(|answer| out.json(answer))?;
        out.flush()
    });
    let closed = shard.close();
    sent.and_then(|sent| Ok(closed.map(|()| sent)?))
}
