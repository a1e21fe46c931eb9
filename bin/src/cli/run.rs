//! `holdfast run`

use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use holdfast_persistence::holds_log;
use holdfast_world::{Record, WorldTime};

use super::news::{Editor, News};
use super::opening::{self, Bots};
use super::replica::{self, Conduct, Plan};
use super::serving::{self, Serving};
use super::summary::EXTENDING;
use super::{Failure, Global, Output, Result, demo, note};
use crate::shard::{self, Handle, Live};
use crate::webhook::{Posting, Webhook};

/// How long `run` waits for a silent writer of its bucket, unless told.
const PATIENCE: Duration = Duration::from_secs(10);

/// Run a shard, first founding a demo to watch and join if the folder has no world
#[derive(clap::Args)]
#[command(after_help = "\
Ctrl-C or SIGTERM stops it cleanly, and running it again carries on.
A flag takes the place of its variable.
For a real season, found the world with `holdfast init` first.

Examples:
  holdfast run
  holdfast run my-world --speed 1 --downtime catch-up --listen 0.0.0.0:8080 --quiet
  holdfast run my-world --replicate s3://games/my-world")]
pub(super) struct Args {
    /// The world's folder
    #[arg(default_value = "holdfast-world")]
    dir: PathBuf,
    /// World seconds for each real second [default: as it last ran; 1 after `init`; 120 for
    /// the demo]
    #[arg(long, value_name = "X", value_parser = speed, allow_negative_numbers = true)]
    speed: Option<f64>,
    #[command(flatten)]
    playing: Playing,
    #[command(flatten)]
    telling: Telling,
    /// Keep the log in a bucket too: s3://BUCKET/PATH or file:///PATH. If another shard is its
    /// writer, this one stands by
    #[arg(long = "replicate", value_name = "URL", help_heading = "The bucket")]
    url: Option<String>,
    #[command(flatten)]
    conduct: Conduct,
    #[command(flatten)]
    serving: Serving,
}

/// How a shard plays its world.
#[derive(Clone, Copy, Default, PartialEq, clap::Args)]
pub(super) struct Playing {
    /// What becomes of the time for which the world had no shard
    #[arg(long, value_enum, default_value_t, value_name = "POLICY", ignore_case = true)]
    pub downtime: Downtime,
    #[command(flatten)]
    pub bots: Bots,
}

/// What a shard prints, and posts.
#[derive(clap::Args)]
pub(super) struct Telling {
    /// Print the address, but no news and no link
    #[arg(long, short)]
    pub quiet: bool,
    /// Print every lord's news, and not only battles and what the whole realm is told
    #[arg(long, short, conflicts_with = "quiet")]
    verbose: bool,
    /// Post the headlines that the whole realm is told to this URL, as JSON
    #[arg(long, value_name = "URL")]
    webhook: Option<String>,
}

impl Telling {
    /// The URL is read here and not by clap, which would repeat one that has a secret in it.
    pub fn webhook(&self) -> Result<Option<Webhook>> {
        self.webhook.as_deref().map(Webhook::new).transpose().map_err(Failure::unusable)
    }

    pub fn news(
        &self,
        earlier: Vec<Record>,
        shard: &Handle,
        dir: &Path,
        global: Global,
    ) -> Option<News> {
        let editor: Editor = if self.verbose {
            Record::news
        } else if demo::is_in(dir) {
            demo::war_news
        } else {
            Record::great_news
        };
        (!self.quiet).then(|| News::start(earlier, shard, editor, global.json))
    }
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub(super) enum Downtime {
    /// The world resumes where it stopped
    #[default]
    Pause,
    /// The world first plays the time that it missed
    CatchUp,
}

impl From<Downtime> for shard::Downtime {
    fn from(downtime: Downtime) -> shard::Downtime {
        match downtime {
            Downtime::Pause => shard::Downtime::Pause,
            Downtime::CatchUp => shard::Downtime::CatchUp,
        }
    }
}

fn speed(text: &str) -> std::result::Result<f64, String> {
    let speed = text.trim().trim_end_matches(['x', 'X']).parse().ok();
    speed.filter(|speed| shard::SPEEDS.contains(speed)).ok_or_else(|| {
        "give a number from 0.001 to 1000000000; to stop the clock, send the pause order".into()
    })
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    if let Some(url) = args.url {
        let Args { dir, speed, playing, telling, mut conduct, serving, .. } = args;
        conduct.take_over_after.get_or_insert(PATIENCE);
        let plan = Plan { url, dir, fills: true, speed, conduct, playing, telling, serving };
        return replica::run(plan, global, out);
    }
    let (stops, webhook) = (opening::stops()?, args.telling.webhook()?);
    let listener = args.serving.bind(&args.dir)?;
    if !holds_log(&args.dir) {
        demo::found(&args.dir, args.speed, args.playing.bots)?;
    }
    let mut shard = opening::open(&args.dir, global, args.playing.bots)?;
    let (invitation, lately) = if demo::is_in(&args.dir) && !args.telling.quiet {
        (demo::invitation(&args.dir, shard.world())?, demo::lately(&args.dir)?)
    } else {
        (None, Vec::new())
    };
    shard.start(args.speed, args.playing.downtime.into());
    let (now, goal, seq) = (shard.now(), shard.goal(), shard.world().seq());
    let running = shard.spawn()?;
    let handle = running.handle();
    let posting = webhook.map(|webhook| webhook.start(&handle, seq));
    let served = listener.serve(&args.dir, handle.clone(), args.serving.limits());
    let server = match served {
        Ok(server) => server,
        Err(error) => {
            handle.stop();
            running.join()?;
            return Err(error.into());
        }
    };
    serving::announce(&server, args.telling.quiet, invitation.as_deref(), out)?;
    greet(&args.dir, now, goal, &handle.live());

    let stopper = handle.clone();
    thread::spawn(move || stops.recv().map(|()| stopper.stop()));
    let news = args.telling.news(lately, &handle, &args.dir, global);
    let ended = running.join();
    server.join();
    news.into_iter().for_each(News::finish);
    posting.into_iter().for_each(Posting::finish);
    ended?;
    take_leave(&handle.live());
    Ok(())
}

pub(super) fn take_leave(last: &Live) {
    note(format!("Stopped at {}, after record {}.", last.now, last.world.seq()));
}

pub(super) fn greet(dir: &Path, now: WorldTime, goal: WorldTime, live: &Live) {
    note(format!("Running {} from {now} at speed {}. Ctrl-C stops it.", dir.display(), live.speed));
    if goal > now {
        note(format!("Catching up on {}; orders wait until that is done.", goal.since(now)));
    }
    if let Some(season) = live.world.season_text() {
        let advice = if live.world.is_over() { EXTENDING } else { "" };
        note(format!("{season}. {advice}").trim_end());
    }
    if live.paused {
        note(r#"The world is paused; {"command":"resume"} starts its clock."#);
    }
    if env!("OPT_LEVEL") == "0" && !demo::is_in(dir) {
        note("This build is unoptimised; for players, use `cargo install --locked --path .`.");
    }
}
