//! A set-up file as a test.

use holdfast_battle::Invalid;
use holdfast_world::battles::Setup;
use holdfast_world::text::FileError;
use serde_json::json;

use super::{SetupFile, skirmish};
use crate::scenario::Problem;

impl SetupFile {
    pub(crate) fn expects_anything(&self) -> bool {
        !self.expectations.is_empty() || !self.forbidden.is_empty()
    }

    /// Whatever is not as the file expects, with that seed or the runs from it on.
    pub(crate) fn test(&self, seed: u64) -> Result<Vec<Problem>, FileError> {
        if let Some(problem) = self.check_refusals(seed).map_err(|invalid| self.locate(invalid))? {
            return Ok(vec![problem]);
        }
        let result = match self.runs {
            Some(runs) => json!(self.odds(seed, runs)?),
            None => self.result(seed)?,
        };
        let bad = |invalid: Invalid| self.locate(invalid.under("expect"));
        let mut problems = Vec::new();
        for expectation in &self.expectations {
            let problem = expectation.check(&result, &self.rules).map_err(bad)?;
            let key = format!("expect.{}", expectation.path);
            problems.extend(problem.map(|problem| problem.at(&self.document, &key)));
        }
        if let Some(last) = problems.last_mut() {
            last.why =
                Some(format!("see holdfast fight {} --seed {seed} --report", self.document.file()));
        }
        Ok(problems)
    }

    fn check_refusals(&self, first_seed: u64) -> Result<Option<Problem>, Invalid> {
        let Setup::Skirmish(setup) = &self.setup else { return Ok(None) };
        for run in (0..self.runs.unwrap_or(1)).take_while(|_| !self.forbidden.is_empty()) {
            let (rules, seed) = (self.rules.skirmish(), first_seed.wrapping_add(run));
            if let Some((place, problem)) =
                skirmish::first_not_refused(&self.forbidden, rules, setup, seed)?
            {
                return Ok(Some(problem.at(&self.document, &format!("moves.{place}"))));
            }
        }
        Ok(None)
    }
}
