//! What the commands that write to a world have in common.

use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;

use super::progress::Bars;
use super::{Global, Result, note};
use crate::bucket::Membership;
use crate::http::Remote;
use crate::shard::{self, Options, Shard};
use crate::signals;

/// How long to wait for a world that another process holds and does not serve.
const PATIENCE: Duration = Duration::from_secs(2);

/// Whether bots play.
#[derive(Clone, Copy, Default, PartialEq, clap::Args)]
pub(super) struct Bots {
    /// Keep the bots from giving orders
    #[arg(long)]
    no_bots: bool,
}

impl Bots {
    pub fn play(self) -> bool {
        !self.no_bots
    }
}

/// Opens a world for writing.
pub(super) fn open(dir: &Path, global: Global, bots: Bots) -> shard::Result<Shard> {
    open_with(dir, options(global, bots))
}

/// The same for a command that writes as fast as it can, and so leaves the index for later.
pub(super) fn open_in_haste(dir: &Path, global: Global, bots: Bots) -> shard::Result<Shard> {
    open_with(dir, Options { keeps_index: false, ..options(global, bots) })
}

fn open_with(dir: &Path, options: Options) -> shard::Result<Shard> {
    let shard = Shard::open(dir, options)?;
    if let Ok(Some(Membership { url, .. })) = Membership::of(dir) {
        note(format!(
            "{url} gets none of this until the next `run --replicate`, and if another shard has \
             taken over by then, it will be set aside."
        ));
    }
    Ok(shard)
}

pub(super) enum Reached {
    Stopped(Box<Shard>),
    Running(Remote),
}

/// Finds the shard that runs the world, or else opens it. One that is starting or stopping holds
/// the world without serving it, and is given a moment.
pub(super) fn reach(dir: &Path, global: Global) -> Result<Reached> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(remote) = Remote::find(dir) {
            return Ok(Reached::Running(remote));
        }
        match open_in_haste(dir, global, Bots::default()) {
            Err(error) if error.is_locked() && Instant::now() < deadline => {
                thread::sleep(PATIENCE / 40)
            }
            opened => return Ok(Reached::Stopped(Box::new(opened?))),
        }
    }
}

pub(super) fn options(global: Global, bots: Bots) -> Options {
    let (uses_snapshots, bots_play) = (!global.no_snapshots, bots.play());
    let mut options = Options { uses_snapshots, bots_play, ..Options::default() };
    options.log.progress = Some(Arc::new(Bars::default()));
    options
}

/// A channel that gets a message at Ctrl-C, SIGTERM or SIGHUP.
pub(super) fn stops() -> Result<Receiver<()>> {
    let (stop, stops) = crossbeam_channel::bounded(1);
    signals::on_stop(move || _ = stop.send(()))?;
    Ok(stops)
}
