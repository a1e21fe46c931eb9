//! `holdfast fight`

use std::path::{Path, PathBuf};

use holdfast_world::battles::Replay;

use super::{Global, Output, Result, note, play, saving};
use crate::console;
use crate::fight::{self, MAX_RUNS, SetupFile};
use crate::files::{self, RuleFiles};

/// Fight one battle from a set-up file, or give the odds over many
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  holdfast fight tests/cases/field/cavalry-charge.toml
  holdfast fight tests/cases/field/cavalry-charge.toml --runs 1000 --rules heavier-knights.toml
  holdfast fight tests/cases/castle/bench-medium.toml --html siege.html
  holdfast fight tests/cases/skirmish/standard.toml --play")]
pub(super) struct Args {
    /// The set-up, for any of the four engines
    file: PathBuf,
    /// The seed, or the first of them [default: the file's, or 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Give the odds over this many seeds [default: the file's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_RUNS))]
    runs: Option<u64>,
    /// Rules to merge over the file's own
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Tell one battle in full, even if the file has `runs`; with --json, every event of it
    #[arg(long, conflicts_with = "runs")]
    report: bool,
    /// Also write the battle as one web page that plays it
    #[arg(long, value_name = "OUT", conflicts_with = "runs")]
    html: Option<PathBuf>,
    /// Play a skirmish against the computer, as the attacker unless --play=defender
    #[arg(long, value_name = "SIDE", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "attacker", conflicts_with_all = ["runs", "report"])]
    play: Option<play::Seat>,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let changes = RuleFiles::given(args.rules.as_deref())?;
    let file = SetupFile::read(files::read(&args.file)?, &args.file, &changes)?;
    let seed = args.seed.unwrap_or(file.seed);
    if let Some(seat) = args.play {
        let played = play::run(&file, seed, seat, global, out)?;
        return played
            .zip(args.html)
            .map_or(Ok(()), |(replay, page)| write_page(&page, &args.file, &replay));
    }
    if let Some(page) = &args.html {
        write_page(page, &args.file, &file.replay(seed)?)?;
    }
    if args.report {
        let replay = file.replay(seed)?;
        return out.result(&replay, || replay.report());
    }
    if let Some(runs) = args.runs.or(file.runs).filter(|_| args.html.is_none()) {
        let odds = file.odds(seed, runs)?;
        return out.result(&odds, || odds.to_string());
    }
    let result = file.result(seed)?;
    if global.json {
        return out.json(&result);
    }
    out.line(file.replay(seed)?.report().trim_end())?;
    out.line(format!("\nResult, with seed {seed}:\n{}", fight::table(&result).trim_end()))
}

fn write_page(page: &Path, setup: &Path, replay: &Replay) -> Result {
    if page.canonicalize().is_ok_and(|page| setup.canonicalize().is_ok_and(|setup| page == setup)) {
        return Err(saving::unwritable(page, "it is the set-up file; give --html another name"));
    }
    let title = setup.file_stem().unwrap_or_default().to_string_lossy();
    saving::replace(page, &console::replay_page(&title, replay))?;
    note(format!("Wrote {}: open it in a browser.", page.display()));
    Ok(())
}
