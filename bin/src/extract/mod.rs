//! Turning a stretch of history into a small scenario.
//!
//! The first draft is the part of the world that the stretch touches, with its orders. Then orders,
//! subjects and lines are taken out for as long as playing the draft still tells the same story.

mod draft;
mod past;
mod reach;
mod shrink;
mod story;
mod writing;

use std::collections::BTreeSet;

use holdfast_world::{Path, Record, Subject, World, WorldTime};

use self::draft::Draft;
pub use self::past::MAX_STRETCH;
use self::shrink::Shrinker;
use self::story::Story;
use crate::panics;
use crate::scenario::Scenario;

/// A stretch of a world's history.
#[derive(Clone, Debug)]
pub struct Stretch {
    /// The world at `start`, by when all that was due had happened.
    world: World,
    start: WorldTime,
    records: Vec<Record>,
    end: WorldTime,
}

/// A scenario made from history.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Extract {
    /// The scenario, as TOML.
    pub scenario: String,
    /// The stretch's orders.
    pub orders: Share,
    /// The world's lords.
    pub lords: Share,
}

/// How much of something a scenario kept.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Share {
    /// How many it has.
    pub kept: usize,
    /// How many there were.
    pub total: usize,
}

/// Why no scenario could be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The log cannot be read, or has no such moment or path.
    #[error(transparent)]
    History(#[from] crate::history::Error),
    /// The path has no value in the stretch, or the stretch cannot be had.
    #[error("{0}")]
    Asked(String),
    /// Not even the whole world, with all its orders, plays out as the log has it.
    #[error(
        "this stretch does not play out again as it is logged ({0}); `holdfast verify` shows whether it ran under the rules of another release"
    )]
    NotRepeatable(String),
}

impl Stretch {
    /// The time from `start` to `end`, with the `world` at its start and the `records` since. No
    /// timer may be due at `start`, or before.
    pub fn new(world: World, start: WorldTime, records: Vec<Record>, end: WorldTime) -> Stretch {
        Stretch { world, start, records, end }
    }

    /// A small scenario in which `path` takes the same values at the same times, for the same
    /// reasons. It has been run as a test, and passed.
    pub fn extract(&self, path: &Path) -> Result<Extract, Error> {
        let story = Story::of(self, path)?;
        let seeds = story.records().collect();
        let draft = self.reduce(seeds, story.subject(self), &|draft| story.is_told_by(draft))?;
        let scenario = writing::with_story(&draft, &story).map_err(Error::NotRepeatable)?;
        let tested = Scenario::parse(&scenario).and_then(|scenario| scenario.test(scenario.seed()));
        match tested.map_err(|error| Error::NotRepeatable(error.to_string()))?.first() {
            Some(problem) => Err(Error::NotRepeatable(problem.to_string())),
            None => Ok(self.summed_up(scenario, &draft)),
        }
    }

    /// A small scenario that panics or fails its audit, as the end of this stretch does. `orders`
    /// are given at the end, having made no record.
    pub(crate) fn extract_fault(&self, orders: &[serde_json::Value]) -> Result<Extract, Error> {
        let fails = |draft: &Draft| match panics::catch(|| {
            draft.play().map(|mut played| played.stage.audit())
        }) {
            Ok(Ok(Ok(()))) => Err("it does not fail".to_owned()),
            Ok(Err(unusable)) => Err(unusable),
            Ok(Ok(Err(_))) | Err(_) => Ok(()),
        };
        let mut whole = Draft::of(self, self.world.subjects().collect(), self.records.iter());
        whole.add_orders(orders);
        let draft = Shrinker::new(self, &fails).first_of([whole]).map_err(Error::NotRepeatable)?;
        Ok(self.summed_up(writing::plain(&draft), &draft))
    }

    fn reduce(
        &self,
        seeds: BTreeSet<u64>,
        subject: Option<Subject>,
        holds: &dyn Fn(&Draft) -> Result<(), String>,
    ) -> Result<Draft, Error> {
        let drafts = reach::widening(self, seeds, subject);
        Shrinker::new(self, holds).first_of(drafts).map_err(Error::NotRepeatable)
    }

    fn summed_up(&self, scenario: String, draft: &Draft) -> Extract {
        let orders = self.records.iter().filter(|record| record.reply().is_some()).count();
        let lords = self.world.subjects().filter(|s| matches!(s, Subject::Lord(_))).count();
        let kept = draft.keys["lords"].as_object().map_or(0, serde_json::Map::len);
        Extract {
            scenario,
            orders: Share { kept: draft.orders.len(), total: orders },
            lords: Share { kept, total: lords },
        }
    }
}
