//! `holdfast restore`

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::opening::{self, Bots};
use super::replica::{Access, Reached};
use super::summary::Summary;
use super::{Failure, Global, Output, Result, progress};
use crate::bucket::protocol::{Follower, Identity, Replica, Step};
use crate::bucket::{self, Error, Folder, finish, persist};
use crate::folder::{Archive, NewWorld};
use crate::history::{Fork, History, Moment};
use crate::tokens::{self, Tokens};

/// Make a checked, runnable world from a bucket alone
#[derive(clap::Args)]
#[command(after_help = "\
The bucket is only read, so its shard may be running. The lords keep their tokens.
Credentials come from AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.

Examples:
  holdfast restore s3://games/my-world my-world
  holdfast restore s3://games/my-world before-the-raid --at 'tuesday 18:00'")]
pub(super) struct Args {
    /// The bucket: s3://BUCKET/PATH or file:///PATH
    url: String,
    /// A folder that is new or empty
    new: PathBuf,
    /// The moment to restore [default: the latest]
    #[arg(long, value_name = "MOMENT", allow_hyphen_values = true)]
    at: Option<Moment>,
    #[command(flatten)]
    access: Access,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let (reached, new) = (args.access.reach(&args.url)?, &args.new);
    let at = args.at.filter(|at| *at != Moment::Now);
    // The world is put together out of sight, so that one which fails never looks whole.
    let is_made = !new.exists();
    drop(NewWorld::begin(new)?);
    let restored = tempfile::tempdir_in(new).map_err(Failure::from).and_then(|stage| {
        download(&reached, stage.path(), at, global)?;
        let Some(at) = at else { return Ok(bucket::move_world(stage.path(), new)?) };
        let history = History::open(stage.path())?;
        let forked = history.fork(&Fork::at(history.locate(&at)?), new, |_| ())?;
        Ok(tokens::copy(stage.path(), new, forked.at.seq)?)
    });
    if restored.is_err() && is_made {
        let _ = std::fs::remove_dir_all(new);
    }
    restored?;
    let summary = Summary::of_copy(&Archive::open(new)?.using_snapshots(!global.no_snapshots))?;
    out.result(&summary.json, || format!("Restored to {}: {}", new.display(), summary.text))
}

/// Fills `stage` with the bucket's world, as far as is needed for `at`, and checks it.
fn download(reached: &Reached, stage: &Path, at: Option<Moment>, global: Global) -> Result {
    let bucket = &*reached.bucket;
    let mut folder = Folder::open(stage, opening::options(global, Bots::default()))?;
    let me = Identity { folder: 0, run: bucket::random()? };
    let joined = persist(|| finish(Follower::join(bucket, &mut folder, me, Duration::ZERO)));
    let mut follower = joined.map_err(|error| reached.failure(error))?;
    let bar = progress::of_records(follower.head().place.seq);
    loop {
        let step = persist(|| finish(follower.step(bucket, &mut folder)));
        let seq = folder.end().seq;
        bar.set_position(seq);
        match step {
            _ if matches!(at, Some(Moment::Record(wanted)) if (1..=seq).contains(&wanted)) => break,
            Ok(Step::Behind) => {}
            Ok(Step::Level(_)) => break,
            Ok(_) => return Err(reached.failure(Error::OtherWorld)),
            Err(error @ (Error::Gap { .. } | Error::Damaged { .. })) if seq > 0 => {
                let advice = format!("`--at {seq}` restores all that comes before that");
                return Err(Failure::unusable(format!("{}: {error}; {advice}", reached.address)));
            }
            Err(error) => return Err(reached.failure(error)),
        }
    }
    folder.close()?;
    Tokens::open(stage)?.take_in(&follower.head().facts)?;
    let archive = Archive::open(stage)?;
    if archive.log().check_chain()?.0 != folder.end().chain.0 {
        return Err(Failure::unusable("the copy does not read back as it was written"));
    }
    Ok(archive.world().map(drop)?)
}
