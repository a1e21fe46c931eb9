//! `holdfast experiment`

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use holdfast_world::{MAX_LORDS, Ruleset, Span};

use super::init::rules_of;
use super::outside::Outside;
use super::past::{self, Dir};
use super::soak::read_seeds;
use super::{Failure, Global, Output, Result, note, opening, progress, saving};
use crate::experiment::{Error, Experiment, Keep, Measure, Origin, Report, Side};
use crate::files::RuleFiles;
use crate::history::Moment;

const MOST_SEEDS: u64 = 10_000;

/// Play paired seasons under two sets of rules, and report what moves and what is noise
#[derive(clap::Args)]
#[command(after_help = "\
Each seed is played in memory under A and under B, on all cores, with bots that react.

A measure is a path of `holdfast state`, in which a * is summed and a list is counted, or one of:
  totals/villages/all, /leader, /median, /leader_share     totals/evictions
  totals/battles/ENGINE    totals/raised/UNIT    totals/lost/UNIT
  leader/KEY, of the lord with the most villages     PATH=WORD, which counts that word

Examples:
  holdfast experiment --rules knight.toml --seeds 1..20 --lords 30 --for 30d
  holdfast experiment --rules knight.toml --measure 'villages/*/troops/knight' --html knight.html
  holdfast experiment --rules knight.toml --from my-world --at 12d --for 7d
  holdfast experiment --bot carol='python3 conqueror.py militia' --for 18d --keep 3")]
pub(super) struct Args {
    /// The rules of side B: the change [default: the latest edition, or the world's rules]
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// The rules of side A [default: B's edition unchanged, or the world's rules]
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// The first and last seeds, both included, or one seed
    #[arg(long, value_name = "A..B", default_value = "1..20", value_parser = read_seeds)]
    seeds: RangeInclusive<u64>,
    /// How many bot lords each world has, besides any of --bot
    #[arg(long, value_name = "N", default_value_t = 30)]
    #[arg(conflicts_with_all = ["from", "at", "idle_players"])]
    #[arg(value_parser = clap::value_parser!(u32).range(..=MAX_LORDS as i64))]
    lords: u32,
    /// How much world time each run plays
    #[arg(
        long = "for",
        value_name = "DURATION",
        default_value = "30d",
        allow_hyphen_values = true
    )]
    span: Span,
    /// What to measure at the end of each run [default: a standard set]
    #[arg(long = "measure", value_name = "PATH", num_args = 1..)]
    measures: Vec<Measure>,
    /// Start each run from this world, which is only read
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
    /// The moment of that world to start from [default: now]
    #[arg(long, value_name = "MOMENT", requires = "from", allow_hyphen_values = true)]
    at: Option<Moment>,
    /// Leave that world's players idle, and not played by bots
    #[arg(long, requires = "from")]
    idle_players: bool,
    #[command(flatten)]
    outside: Outside,
    /// Also write the report, with each measure's curves, as a web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Make this seed's run a real world, to debug
    #[arg(long, value_name = "SEED")]
    keep: Option<u64>,
    /// The side whose run is kept
    #[arg(long, default_value = "b", requires = "keep", ignore_case = true)]
    side: Side,
    /// The new or empty folder in which it is kept [default: seed-SEED]
    #[arg(long, value_name = "DIR", requires = "keep")]
    into: Option<PathBuf>,
}

pub(super) fn run(args: Args, global: Global, out: &mut Output) -> Result {
    let experiment = args.plan(global)?;
    if let Some(file) = &args.html {
        saving::check(file)?;
    }
    let report = play(&experiment)?;
    let kept = experiment.keep.as_ref().map(|keep| (keep, keep.folder.display()));
    if let Some((Keep { seed, side, .. }, folder)) = kept {
        note(format!("Seed {seed} of side {side:?} is kept in {folder}."));
    }
    past::answer(out, &report)?;
    if let Some(file) = &args.html {
        saving::replace(file, &report.html())?;
    }
    out.flush()?;
    report.slip().map_or(Ok(()), |slip| Err(Failure::unusable(slip)))
}

impl Args {
    fn plan(&self, global: Global) -> Result<Experiment> {
        let (first, last) = (*self.seeds.start(), *self.seeds.end());
        if last - first >= MOST_SEEDS {
            return Err(Failure::unusable(format!("--seeds: give at most {MOST_SEEDS}")));
        }
        if let Some(seed) = self.keep.filter(|seed| !self.seeds.contains(seed)) {
            return Err(Failure::unusable(format!(
                "--keep {seed} is not in --seeds {first}..{last}"
            )));
        }
        let folder = |seed| self.into.clone().unwrap_or_else(|| format!("seed-{seed}").into());
        let mut measures = self.measures.clone();
        let mut named = std::collections::BTreeSet::new();
        measures.retain(|measure| named.insert(measure.name.clone()));
        let (origin, rules) = self.origin_and_rules(global)?;
        Ok(Experiment {
            origin,
            rules,
            seeds: self.seeds.clone().collect(),
            span: self.span,
            measures,
            castings: self.outside.castings.clone(),
            patience: self.outside.patience,
            has_curves: self.html.is_some(),
            keep: self.keep.map(|seed| Keep { seed, side: self.side, folder: folder(seed) }),
        })
    }

    fn origin_and_rules(&self, global: Global) -> Result<(Origin, [Ruleset; 2])> {
        let (a_file, b_file) = (self.against.as_deref(), self.rules.as_deref());
        let (a, b) = (RuleFiles::given(a_file)?, RuleFiles::given(b_file)?);
        let Some(dir) = self.from.clone() else {
            let b = rules_of(b_file, &b)?;
            let a = if a_file.is_some() {
                rules_of(a_file, &a)?
            } else {
                Ruleset::of_edition(b.edition())?
            };
            return Ok((Origin::Generated { lords: self.lords }, [a, b]));
        };
        let history = Dir { dir }.open(global)?;
        let point = history.locate(&self.at.unwrap_or(Moment::Now))?;
        let world = Box::new(history.seek(point)?.world().clone());
        let rules = [a.over(world.rules())?, b.over(world.rules())?];
        let archive = Box::new(history.archive().expect("it is in a folder").clone());
        let idles_players = self.idle_players;
        Ok((Origin::Real { archive, world, time: point.time, idles_players }, rules))
    }
}

/// Plays it under a bar. Where there is no terminal, each tenth gets a line instead.
fn play(experiment: &Experiment) -> Result<Report> {
    let bar = progress::of_work(0).with_message("playing");
    let (stops, told) = (opening::stops()?, AtomicU64::new(0));
    let played = experiment.run(&|played, all| {
        let tenths = played / all.div_ceil(10).max(1);
        if !bar.is_hidden() {
            bar.set_length(all);
            bar.set_position(played);
        } else if told.fetch_max(tenths, Ordering::Relaxed) < tenths {
            note(format!("{tenths}0% played"));
        }
        stops.is_empty()
    });
    bar.finish_and_clear();
    played.map_err(|error| match error {
        Error::CalledOff => Failure::check(error),
        _ => error.into(),
    })
}
