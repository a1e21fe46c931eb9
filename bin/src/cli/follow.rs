//! `holdfast follow`

use std::path::PathBuf;

use super::replica::{self, Conduct, Plan};
use super::run::{Playing, Telling};
use super::serving::Serving;
use super::{Failure, Global, Output, Result};

/// Keep a copy of the world in a bucket, serve it to readers, and stand by to take over
#[derive(clap::Args)]
#[command(after_help = "\
The writer's tokens work here too. Orders get 503 unless this shard has taken over.
Credentials come from AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.

Examples:
  holdfast follow s3://games/my-world replica --listen 0.0.0.0:8080
  holdfast follow file:///mnt/second/my-world standby --take-over-after 10s")]
pub(super) struct Args {
    /// The bucket: s3://BUCKET/PATH or file:///PATH
    url: String,
    /// A folder that is new or empty, or holds this world
    dir: PathBuf,
    #[command(flatten)]
    playing: Playing,
    #[command(flatten)]
    telling: Telling,
    #[command(flatten)]
    conduct: Conduct,
    #[command(flatten)]
    serving: Serving,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let Args { url, dir, playing, telling, conduct, serving } = args;
    if conduct.take_over_after.is_none()
        && (conduct.is_for_a_writer()
            || playing != Playing::default()
            || telling.webhook()?.is_some())
    {
        return Err(Failure::unusable(
            "--ack, --upload-every, --downtime, --no-bots and --webhook are for a shard that may \
             become the writer; add --take-over-after",
        ));
    }
    let (fills, speed) = (false, None);
    replica::run(Plan { url, dir, fills, speed, conduct, playing, telling, serving }, global, out)
}
