//! `holdfast soak`

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::ValueEnum;
use holdfast_world::Ruleset;
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde::Serialize;

use super::{Failure, Global, Output, Result};
use crate::files::RuleFiles;
use crate::soak::{self, DEFAULT_ROUNDS, Finding, Flaw, Part, Tally};

/// Try shards against random orders and faults, and the rules against colluding lords
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  holdfast soak --seeds 1..20
  holdfast soak --seeds 17 --rounds 400
  holdfast soak --seeds 1..500 --only instant,secrecy
  holdfast soak --seeds 1..2000 --only standby

Each seed uses a folder under TMPDIR, which is quickest in memory.")]
pub(super) struct Args {
    /// The first and last seeds, both included, or one seed
    #[arg(long, value_name = "A..B", default_value = "1..100", value_parser = read_seeds)]
    seeds: RangeInclusive<u64>,
    /// How many things are done to each shard
    #[arg(long, value_name = "N", default_value_t = DEFAULT_ROUNDS)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000))]
    rounds: u32,
    /// Rules to soak, in place of each edition of the default ones by turns
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Check only these
    #[arg(long, value_name = "PART", value_delimiter = ',', ignore_case = true)]
    only: Vec<Part>,
    /// Plant a bug in the standby's fencing, to see it caught
    #[arg(long, value_name = "BUG", ignore_case = true)]
    plant: Option<Flaw>,
    /// Run every seed, even after one has failed
    #[arg(long)]
    keep_going: bool,
}

#[derive(Default, Serialize)]
struct Summary {
    ok: bool,
    #[serde(flatten)]
    tally: Tally,
    failures: Vec<Finding>,
}

pub(super) fn read_seeds(text: &str) -> std::result::Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match [first, last.trim_start_matches('=')].map(|seed| seed.trim().parse::<u64>()) {
        [Ok(first), Ok(last)] if first <= last => Ok(first..=last),
        _ => Err("give the first seed and the last, as in 1..100".into()),
    }
}

pub(super) fn run(args: Args, _: Global, out: &mut Output) -> Result {
    let rulesets = match args.rules.as_deref() {
        Some(file) => vec![RuleFiles::given(Some(file))?.over(&Ruleset::default())?],
        None => (1..=Ruleset::LATEST_EDITION).rev().flat_map(Ruleset::of_edition).collect(),
    };
    let parts = if args.only.is_empty() { Part::value_variants() } else { &args.only[..] };
    if args.plant.is_some() && !parts.contains(&Part::Standby) {
        return Err(Failure::unusable("--plant is for the standby part; add that to --only"));
    }
    let progress = ProgressBar::new((args.seeds.end() - args.seeds.start()).saturating_add(1));
    let (summary, has_failed) = (Mutex::new(Summary::default()), AtomicBool::new(false));
    let seeds = args.seeds.take_while(|_| args.keep_going || !has_failed.load(Ordering::Relaxed));
    let ran = seeds.par_bridge().try_for_each(|seed| {
        let rules = &rulesets[(seed % rulesets.len() as u64) as usize];
        let (tally, finding) = unlogged(|| soak::run(seed, args.rounds, rules, parts, args.plant))?;
        has_failed.fetch_or(finding.is_some(), Ordering::Relaxed);
        let mut summary = summary.lock().expect("counting does not panic");
        summary.tally.add(&tally);
        summary.failures.extend(finding);
        progress.inc(1);
        Ok::<(), std::io::Error>(())
    });
    progress.finish_and_clear();
    ran.map_err(|error| Failure::unusable(format!("cannot make a temporary folder: {error}")))?;

    let mut summary = summary.into_inner()?;
    summary.failures.sort_by_key(|finding| finding.seed);
    summary.ok = summary.failures.is_empty();
    let flaw = args.plant.and_then(|flaw| flaw.to_possible_value());
    let plant = flaw.map(|flaw| format!(" --plant {}", flaw.get_name())).unwrap_or_default();
    let failures = summary.failures.iter().map(|finding| tell(finding, args.rounds, &plant));
    out.result(&summary, || format!("{}{}", failures.collect::<String>(), summary.tally))?;
    out.flush()?;
    let failed =
        Vec::from_iter(summary.failures.iter().map(|finding| format!("seed {}", finding.seed)));
    if summary.ok { Ok(()) } else { Err(Failure::check(failed.join(", "))) }
}

/// The shards' warnings are of the faults that were done to them, so they are shown only on request.
fn unlogged<T>(work: impl FnOnce() -> T) -> T {
    match std::env::var_os("RUST_LOG") {
        Some(_) => work(),
        None => tracing::subscriber::with_default(tracing::subscriber::NoSubscriber::new(), work),
    }
}

fn tell(
    Finding { seed, part, fault, doings, scenario }: &Finding,
    rounds: u32,
    plant: &str,
) -> String {
    let scenario =
        scenario.as_ref().map(|text| format!("As a scenario:\n\n{text}\n")).unwrap_or_default();
    format!(
        "Seed {seed} failed: {fault}\n\nThe last things done:\n  {}\n\n\
         To see it again: holdfast soak --seeds {seed} --rounds {rounds} --only {}{plant}\n{scenario}\n",
        doings.join("\n  "),
        format!("{part:?}").to_lowercase(),
    )
}
