//! Scenarios: a small world, and steps that send orders, wait and expect.

mod audit;
mod explaining;
mod play;
mod problem;
mod stage;
mod step;

use std::path::Path;

use holdfast_battle::Invalid;
use holdfast_world::text::{self, Document, FileError};
use holdfast_world::{Founding, Ruleset};
use serde_json::Value;

use crate::files::{self, RuleFiles, suggest, take_as};

pub(crate) use audit::Audit;
pub use play::Played;
pub use problem::Problem;
pub(crate) use stage::{Stage, battle_in};
use step::Step;
pub(crate) use step::Written as WrittenStep;

/// A scenario file, read and ready to play.
#[derive(Clone, Debug)]
pub struct Scenario {
    document: Document,
    seed: u64,
    rules: Ruleset,
    /// The keys that say what the world holds.
    world: Value,
    steps: Vec<Step>,
}

impl Scenario {
    /// Reads the scenario file at `path`.
    pub fn load(path: impl AsRef<Path>) -> Result<Scenario, FileError> {
        let path = path.as_ref();
        Scenario::read(files::read(path)?, path, &RuleFiles::default())
    }

    /// Reads a scenario from its text. What it `extends` is relative to the current folder.
    pub fn parse(text: &str) -> Result<Scenario, FileError> {
        let document = Document::parse(text.as_bytes(), "scenario")?;
        Scenario::read(document, Path::new("scenario"), &RuleFiles::default())
    }

    /// Reads a scenario that lies at `path`, with `changes` made over its own rules.
    #[doc(hidden)]
    pub fn read(
        document: Document,
        path: &Path,
        changes: &RuleFiles,
    ) -> Result<Scenario, FileError> {
        let rules = RuleFiles::within(&document, path)?.then(changes).over(&Ruleset::default())?;
        let mut world = files::contents(&document);
        text::take(&mut world, "rules");
        let locate = |invalid| document.locate(invalid);
        let seed = take_as(&mut world, "seed").map_err(locate)?.unwrap_or(1);
        let steps = take_as(&mut world, "steps").map_err(locate)?.unwrap_or_default();
        let steps = Step::read_all(steps).map_err(|invalid| locate(invalid.under("steps")))?;
        Ok(Scenario { document, seed, rules, world, steps })
    }

    /// The same scenario, with `count` bots seated on its map in place of the file's `bots`.
    pub(crate) fn seating(mut self, count: u32) -> Scenario {
        text::take(&mut self.world, "bots");
        self.world["bots"] = count.into();
        self
    }

    /// Whether it seats bots and names no seed: a world to be played in, whose dice should not be
    /// those that anyone could guess.
    pub(crate) fn is_an_unseeded_map(&self) -> bool {
        text::get(&self.world, "bots").is_some()
            && text::get(self.document.value(), "seed").is_none()
    }

    /// The file's `seed`, or 1.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Whether it has any steps. Without, it is only a world.
    pub(crate) fn has_steps(&self) -> bool {
        !self.steps.is_empty()
    }

    fn found(&self, seed: u64) -> Result<Stage, FileError> {
        let founding = Founding::stated(seed, self.rules.clone(), &self.world);
        Stage::found(&founding).map_err(|invalid| self.locate(invalid))
    }

    fn locate(&self, invalid: Invalid) -> FileError {
        self.document.locate(suggest(invalid, &["seed", "rules", "steps"]))
    }
}
