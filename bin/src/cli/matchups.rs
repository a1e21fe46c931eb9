//! `holdfast matchups`

use std::path::PathBuf;

use holdfast_battle::Key;
use indicatif::ProgressBar;

use super::{Global, Output, Result, init};
use crate::fight::{Matchups, Method};
use crate::files::RuleFiles;

/// Fight each unit against each at equal cost, in each engine, with and without upkeep
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  holdfast matchups
  holdfast matchups --rules ogres.toml --units ogre,swordsman,knight
  holdfast matchups --budget 10000..20000 --days 30 --json")]
pub(super) struct Args {
    /// Rules to merge over the defaults of their edition [default: the latest edition]
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// The units to compare [default: all that are recruited, but commanders, engines and scouts]
    #[arg(long, value_name = "UNIT", value_delimiter = ',')]
    units: Vec<String>,
    /// The gold that each side spends: one sum, or the least and the most
    #[arg(long, value_name = "A..B", default_value = "1000..6000", value_parser = read_budget)]
    budget: [u64; 2],
    /// The days of upkeep to count
    #[arg(long, value_name = "N", default_value_t = 10)]
    days: u32,
    /// How often each unit attacks each other, in each engine
    #[arg(long, value_name = "N", default_value_t = 24)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    runs: u32,
    /// The seed of the first run
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

fn read_budget(text: &str) -> std::result::Result<[u64; 2], String> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    match [least, most].map(|sum| sum.trim().parse::<u64>()) {
        [Ok(least), Ok(most)] if 0 < least && least <= most => Ok([least, most]),
        _ => Err("give a sum of gold, or the least and the most, as in 1000..6000".into()),
    }
}

pub(super) fn run(args: Args, _: Global, out: &mut Output) -> Result {
    let Args { budget, days, runs, seed, .. } = args;
    let file = args.rules.as_deref();
    let rules = init::rules_of(file, &RuleFiles::given(file)?)?;
    let named: Vec<Key> = args.units.iter().map(|name| Key::new(name.trim())).collect();
    let progress = ProgressBar::no_length();
    let matchups = Matchups::of(&rules, &named, Method { budget, days, runs, seed }, &|all| {
        progress.set_length(all);
        progress.inc(1);
    });
    progress.finish_and_clear();
    let matchups = matchups?;
    out.result(&matchups, || matchups.to_string())
}
