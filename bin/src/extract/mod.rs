//! Turning a stretch of history into a small scenario.
//!
//! The first draft is the part of the world that the stretch touches, with its orders. Then orders,
//! subjects and lines are taken out for as long as playing the draft still tells the same story.

mod castles;
mod draft;
mod loose;
mod past;
mod reach;
mod shrink;
mod steps;
mod story;
mod writing;

use holdfast_world::{Path, Record, Subject, World, WorldTime};

use self::draft::Draft;
use self::shrink::Shrinker;
use self::story::Story;
use crate::panics;
use crate::scenario::{Scenario, Stage};

/// A check that a played draft has kept the invariants.
type Soundness = fn(&Stage) -> Result<(), String>;

/// What a scenario expects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Strictness {
    /// What happened.
    Exact,
    /// What would have happened whatever the dice.
    Loose,
}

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
        "this stretch does not play out again as it is logged ({0}); `holdfast verify` lists the records that another release decided otherwise"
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
        self.tell(&Story::of(self, path)?, Strictness::Exact)
    }

    fn tell(&self, story: &Story, strictness: Strictness) -> Result<Extract, Error> {
        // Checking a draft after every record takes as long as playing it, and is seldom needed.
        let at_the_end: Soundness = |stage| stage.game.world().check_invariants();
        match self.retell(story, strictness, at_the_end) {
            Err(Error::NotRepeatable(_)) => self.retell(story, strictness, Stage::keeps_invariants),
            told => told,
        }
    }

    fn retell(
        &self,
        story: &Story,
        strictness: Strictness,
        is_sound: Soundness,
    ) -> Result<Extract, Error> {
        let holds = |draft: &Draft| panics::catch(|| is_sound(&story.retold_by(draft)?))?;
        let drafts = reach::widening(self, story.records().collect(), story.subject(self));
        let draft = Shrinker::new(self, &holds).first_of(drafts).map_err(Error::NotRepeatable)?;
        let scenario = writing::with_story(&draft, story, strictness)?;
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
        let whole = Draft::of(self, self.world.subjects().collect(), self.records.iter());
        let mut whole = whole.map_err(Error::NotRepeatable)?;
        whole.add_orders(orders);
        let draft =
            Shrinker::new(self, &fails).first_of([Ok(whole)]).map_err(Error::NotRepeatable)?;
        Ok(self.summed_up(writing::plain(&draft), &draft))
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
