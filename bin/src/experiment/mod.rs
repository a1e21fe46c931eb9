//! Paired seasons: each seed is played under the rules of side A and of side B, in memory.
//!
//! A run depends on nothing but its seed and its rules, and the runs are summed in order of seed, so
//! the number of cores changes no figure.

mod measure;
mod page;
mod paired;
mod report;
mod run;

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use holdfast_world::{Invalid, Ruleset, Span, World, WorldTime};
use rayon::prelude::*;

pub(crate) use self::measure::Measure;
use self::measure::Sight;
pub(crate) use self::report::Report;
use self::run::{Keeper, Player, Run, Table};
use crate::folder::{self, Archive, NewWorld};
use crate::outside::{BotFault, Casting, Stage};
use crate::{history, panics};

/// A curve has at most about this many steps.
const STEPS: u64 = 60;

type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("{0}")]
    Invalid(String),
    #[error(transparent)]
    Founding(#[from] Invalid),
    #[error(transparent)]
    Folder(#[from] folder::Error),
    #[error(transparent)]
    History(#[from] history::Error),
    #[error(transparent)]
    Bot(#[from] BotFault),
    #[error("a fault in holdfast stopped the play: {0}")]
    Panic(String),
    #[error("seed {seed}, side {side:?}: {cause}")]
    InRun { seed: u64, side: Side, cause: Box<Error> },
    #[error("{cause}. The run is kept, as far as it went, in {}", .folder.display())]
    Kept { cause: Box<Error>, folder: PathBuf },
    #[error("interrupted")]
    CalledOff,
}

/// A is what the change is measured against, and B is the change.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(crate) enum Side {
    A,
    B,
}

/// Where each run starts.
pub(crate) enum Origin {
    /// In a new world of bots, made from the run's seed.
    Generated { lords: u32 },
    /// In a real world. Its seed is part of its log, so a run's seed moves the bots' wakings, and
    /// with those all the dice that they lead to.
    Real { archive: Box<Archive>, world: Box<World>, time: WorldTime, idles_players: bool },
}

/// The run that is to be written as a real world.
pub(crate) struct Keep {
    pub seed: u64,
    pub side: Side,
    pub folder: PathBuf,
}

pub(crate) struct Experiment {
    pub origin: Origin,
    /// Those of A, and those of B.
    pub rules: [Ruleset; 2],
    /// In order, and at least one.
    pub seeds: Vec<u64>,
    pub span: Span,
    /// With none, the standard set.
    pub measures: Vec<Measure>,
    pub castings: Vec<Casting>,
    pub patience: Duration,
    /// Whether the measures are taken along the way, and not only at the end.
    pub has_curves: bool,
    pub keep: Option<Keep>,
}

/// How far all the runs together have got.
struct Progress<'a> {
    played: AtomicU64,
    all: u64,
    has_failed: AtomicBool,
    goes_on: &'a (dyn Fn(u64, u64) -> bool + Sync),
}

impl Progress<'_> {
    fn add(&self, span: Span) -> Result<()> {
        let played = self.played.fetch_add(span.millis(), Ordering::Relaxed) + span.millis();
        let goes_on = (self.goes_on)(played, self.all) && !self.has_failed.load(Ordering::Relaxed);
        if goes_on { Ok(()) } else { Err(Error::CalledOff) }
    }
}

impl Experiment {
    /// Plays every run. `goes_on` is told how much has been played, and of how much; once it returns
    /// false, they all soon stop.
    pub fn run(&self, goes_on: &(dyn Fn(u64, u64) -> bool + Sync)) -> Result<Report> {
        let set = |side: &Side| Table::set(self, self.seeds[0], &self.rules[*side as usize]);
        let starts = self.sides().iter().map(set).collect::<Result<Vec<_>>>()?;
        let (measures, times) = (self.measures_in(&starts)?, self.times(&starts));
        let mut keeper = self.keep.as_ref().map(|keep| self.keeper(keep)).transpose()?;
        let mut runs = self.play_all(&measures, &times, keeper.as_mut(), goes_on);
        // A run that a bot or a fault has cut short is all the more worth looking into.
        if let Some((keep, Keeper { world, now })) = self.keep.as_ref().zip(keeper)
            && match &runs {
                Err(Error::InRun { seed, side, .. }) => self.keeps(keep, *seed, *side),
                runs => runs.is_ok(),
            }
            && world.has_records()
        {
            world.finish(now)?;
            let folder = keep.folder.clone();
            runs = runs.map_err(|cause| Error::Kept { cause: Box::new(cause), folder });
        }
        Ok(Report::of(self, &measures, starts[0].now(), times, &runs?))
    }

    /// Those that are played. Under equal rules A would only repeat B.
    fn sides(&self) -> &'static [Side] {
        if self.rules[0] == self.rules[1] { &[Side::B] } else { &[Side::A, Side::B] }
    }

    fn keeps(&self, keep: &Keep, seed: u64, side: Side) -> bool {
        keep.seed == seed && (keep.side == side || self.sides().len() == 1)
    }

    /// The measures, once none is seen to be misspelt.
    fn measures_in(&self, starts: &[Table]) -> Result<Vec<Measure>> {
        let sights =
            Vec::from_iter(starts.iter().map(|it| Sight::of(it.world(), it.now(), it.world())));
        if self.measures.is_empty() {
            return Ok(Measure::standard(&sights, self.castings.iter().map(|it| &it.lord)));
        }
        for measure in self.measures.iter().filter(|measure| !measure.is_of_battles()) {
            match measure::sum(sights.iter().map(|sight| measure.read(sight))) {
                Err(fault) if measure.is_hopeless(&fault) => {
                    return Err(Error::Invalid(format!("--measure {}: {fault}", measure.name)));
                }
                _ => {}
            }
        }
        Ok(self.measures.clone())
    }

    /// When the samples are taken. The last is the end.
    fn times(&self, starts: &[Table]) -> Vec<WorldTime> {
        let (from, span) = (starts[0].now(), self.span);
        let rough = span.millis().div_ceil(STEPS);
        let units = [Span::DAY, Span::HOUR.times(6), Span::HOUR, Span::MINUTE].map(Span::millis);
        let unit = units.into_iter().find(|unit| *unit < 2 * rough).unwrap_or(1);
        let every = Span::from_millis(rough.next_multiple_of(unit));
        let steps = (0..).map(|step| from + every.times(step));
        let steps = steps.take_while(|time| self.has_curves && *time < from + span);
        steps.chain([from + span]).collect()
    }

    fn keeper(&self, keep: &Keep) -> Result<Keeper> {
        let mut kept = Keeper { world: NewWorld::begin(&keep.folder)?, now: WorldTime::ZERO };
        if let Origin::Real { archive, world, time, .. } = &self.origin {
            kept.world.copy(archive, world.seq(), *time)?;
            kept.now = *time;
        }
        Ok(kept)
    }

    /// For each seed, its run on side A and on side B.
    fn play_all(
        &self,
        measures: &[Measure],
        times: &[WorldTime],
        keeper: Option<&mut Keeper>,
        goes_on: &(dyn Fn(u64, u64) -> bool + Sync),
    ) -> Result<Vec<[Run; 2]>> {
        let (sides, keeper) = (self.sides(), Mutex::new(keeper));
        let all = self.span.times((self.seeds.len() * sides.len()) as u64).millis();
        let progress =
            Progress { played: AtomicU64::new(0), all, has_failed: false.into(), goes_on };
        let play = |seed: u64, side: Side| {
            let is_kept = self.keep.as_ref().is_some_and(|keep| self.keeps(keep, seed, side));
            let keeper = is_kept.then(|| keeper.lock().ok()?.take()).flatten();
            let played = panics::catch(|| {
                progress.add(Span::ZERO)?;
                let rules = &self.rules[side as usize];
                Player::seat(self, (seed, rules), measures, keeper, &progress)?.play(times)
            });
            played.unwrap_or_else(|cause| Err(Error::Panic(cause))).map_err(|cause| {
                progress.has_failed.store(true, Ordering::Relaxed);
                match cause {
                    Error::CalledOff => cause,
                    _ => Error::InRun { seed, side, cause: Box::new(cause) },
                }
            })
        };
        let turns = self.seeds.iter().flat_map(|seed| sides.iter().map(|side| (*seed, *side)));
        let mut runs: Vec<_> = (turns.enumerate().par_bridge())
            .map(|(place, (seed, side))| (place, play(seed, side)))
            .collect();
        // The cause of a failure comes before the runs that it called off.
        runs.sort_by_key(|(place, run)| (matches!(run, Err(Error::CalledOff)), *place));
        let runs = runs.into_iter().map(|(_, run)| run).collect::<Result<Vec<_>>>()?;
        let pair = |runs: &[Run]| [0, runs.len() - 1].map(|side| runs[side].clone());
        Ok(runs.chunks(sides.len()).map(pair).collect())
    }
}
