//! Battles from set-up files: one at a time, or the odds over many.

mod matchups;
mod odds;
mod skirmish;
mod sums;
mod table;
mod testing;

use std::path::Path;

use holdfast_battle::Invalid;
use holdfast_world::Ruleset;
use holdfast_world::battles::{Outcome, Replay, Setup};
use holdfast_world::text::{self, Document, FileError};
use serde_json::{Value, json};

use crate::expect::Expectation;
use crate::files::{self, RuleFiles, suggest, take_as};

pub(crate) use matchups::{Matchups, Method};
pub use odds::{MAX_RUNS, Odds};
pub(crate) use skirmish::result as skirmish_result;
pub(crate) use table::table;

/// A battle as a set-up file gives it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SetupFile {
    /// The default rules with the file's changes.
    pub rules: Ruleset,
    /// Who fights, and where.
    pub setup: Setup,
    /// The file's `seed`, or 1.
    pub seed: u64,
    /// The file's `runs`, if it asks for odds.
    pub runs: Option<u64>,
    expectations: Vec<Expectation>,
    forbidden: Vec<skirmish::Forbidden>,
    document: Document,
}

impl SetupFile {
    /// Reads the set-up file at `path`.
    pub fn load(path: &Path) -> Result<SetupFile, FileError> {
        SetupFile::read(files::read(path)?, path, &RuleFiles::default())
    }

    /// Reads a set-up that lies at `path`, with `changes` made over its own rules.
    pub fn read(
        document: Document,
        path: &Path,
        changes: &RuleFiles,
    ) -> Result<SetupFile, FileError> {
        let rules = RuleFiles::within(&document, path)?.then(changes).over(&Ruleset::default())?;
        let mut rest = files::contents(&document);
        text::take(&mut rest, "rules");
        let read = |rest: &mut Value| {
            let seed = take_as(rest, "seed")?.unwrap_or(1);
            let runs = take_as(rest, "runs")?.map(odds::check_runs).transpose()?;
            let expect = text::take(rest, "expect").map(|table| Expectation::read_all(&table));
            let expectations = expect.transpose().map_err(|invalid| invalid.under("expect"))?;
            let forbidden = skirmish::take_forbidden(rest)?;
            let setup = Setup::read(rest).map_err(|invalid| suggest(invalid, &KEYS))?;
            Ok((seed, runs, expectations.unwrap_or_default(), forbidden, setup))
        };
        let (seed, runs, expectations, forbidden, setup) =
            read(&mut rest).map_err(|invalid| document.locate(invalid))?;
        Ok(SetupFile { rules, setup, seed, runs, expectations, forbidden, document })
    }

    /// Fights the battle once.
    pub fn fight(&self, seed: u64) -> Result<Outcome, FileError> {
        self.setup.fight(&self.rules, seed).map_err(|invalid| self.locate(invalid))
    }

    /// Fights the same battle as [`SetupFile::fight`], and keeps all that happened.
    pub fn replay(&self, seed: u64) -> Result<Replay, FileError> {
        self.setup.replay(&self.rules, seed).map_err(|invalid| self.locate(invalid))
    }

    /// All that an `[expect]` table can look at in one battle.
    pub(crate) fn result(&self, seed: u64) -> Result<Value, FileError> {
        if let Setup::Skirmish(setup) = &self.setup
            && let Replay::Skirmish(replay) = self.replay(seed)?
        {
            return Ok(skirmish::result(&replay, setup.moves.len()));
        }
        Ok(json!(self.fight(seed)?))
    }

    /// Fights it with each of `runs` seeds from `first_seed` on.
    pub fn odds(&self, first_seed: u64, runs: u64) -> Result<Odds, FileError> {
        Odds::of(&self.setup, &self.rules, first_seed, runs).map_err(|invalid| self.locate(invalid))
    }

    /// Places a fault of the set-up on its line of the file.
    pub fn locate(&self, mut invalid: Invalid) -> FileError {
        if let Some(Ok(made)) = invalid.key.strip_prefix("moves.").map(str::parse) {
            invalid.key = format!("moves.{}", skirmish::place_of(made, &self.forbidden));
        }
        self.document.locate(invalid)
    }
}

/// The keys that a set-up file has besides its engine's.
const KEYS: [&str; 4] = ["rules", "seed", "runs", "expect"];
