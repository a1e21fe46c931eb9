//! `holdfast init`

use std::path::{Path, PathBuf};

use holdfast_world::{Founding, Game, MAX_LORDS, Record, Ruleset, WorldTime};

use super::summary::Summary;
use super::{Failure, Global, Output, Result, note};
use crate::files::{self, RuleFiles};
use crate::folder::NewWorld;
use crate::scenario::Scenario;

const DEFAULT_LORDS: u32 = 20;

/// Found a world: generated with bot lords, or from a scenario
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  holdfast init my-world --seed 7 --lords 50
  holdfast init my-raid --from tests/cases/world/pillage.toml
  holdfast init my-isle --from docs/examples/isle.toml --lords 4")]
pub(super) struct Args {
    /// A folder that is new or empty
    dir: PathBuf,
    /// Where the map and all dice come from; keep it from players [default: random, or the
    /// scenario's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many bot lords are seated [default: 20, or the scenario's `bots`]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(..=MAX_LORDS as i64))]
    lords: Option<u32>,
    /// Rules to merge over the defaults of their edition, and over the scenario's [default: the
    /// latest edition]
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// A scenario, whose world is founded and whose steps are played
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
}

pub(super) fn run(args: Args, _: Global, out: &mut Output) -> Result {
    let changes = RuleFiles::given(args.rules.as_deref())?;
    let (records, now) = match &args.from {
        Some(path) => {
            let scenario = Scenario::read(files::read(path)?, path, &changes)?;
            let scenario = args.lords.into_iter().fold(scenario, Scenario::seating);
            let unforeseeable = scenario.is_an_unseeded_map().then(random_seed).transpose()?;
            let played = scenario.play(args.seed.or(unforeseeable))?;
            played.problems.iter().for_each(|problem| note(format!("warning: {problem}")));
            (played.records, played.now)
        }
        None => generate(
            args.seed,
            rules_of(args.rules.as_deref(), &changes)?,
            args.lords.unwrap_or(DEFAULT_LORDS),
        )?,
    };
    let mut new = NewWorld::begin(&args.dir)?;
    new.add(&records)?;
    let mut summary = Summary::of(&new.finish(now)?.world()?, now);
    let seed = records.first().and_then(Record::founding).map_or(0, Founding::seed);
    summary.json["seed"] = seed.into();
    let dir = args.dir.display();
    out.result(&summary.json, || format!("Founded {dir} from seed {seed}: {}", summary.text))
}

/// The rules of a `--rules` option that stands alone, with a word if they name no edition.
pub(super) fn rules_of(file: Option<&Path>, changes: &RuleFiles) -> Result<Ruleset> {
    let Some(file) = file else { return Ok(Ruleset::latest()) };
    let rules = changes.over(&Ruleset::default())?;
    if !changes.names_an_edition() {
        let (file, latest) = (file.display(), Ruleset::LATEST_EDITION);
        note(format!(
            "{file} names no edition, so it is edition 1; for the latest, add edition = {latest}."
        ));
    }
    Ok(rules)
}

/// It has 53 bits, which survive any JSON reader.
pub(super) fn random_seed() -> Result<u64> {
    getrandom::u64().map(|word| word >> 11).map_err(Failure::unusable)
}

fn generate(seed: Option<u64>, rules: Ruleset, lords: u32) -> Result<(Vec<Record>, WorldTime)> {
    let founding = Founding::generated(seed.map_or_else(random_seed, Ok)?, rules, lords);
    let mut records = Vec::new();
    let now = Game::found(&founding, &mut records)?.now();
    Ok((records, now))
}
