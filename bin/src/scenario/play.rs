//! Taking a scenario's steps.

use holdfast_battle::Invalid;
use holdfast_world::text::FileError;
use holdfast_world::{Record, Reply, World, WorldTime};
use serde_json::json;

use super::step::{Answer, Step};
use super::{Problem, Scenario, Stage};

/// What came of a scenario.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Played {
    /// Its log, from the founding.
    pub records: Vec<Record>,
    /// The world after those.
    pub world: World,
    /// The time at which the last step ended.
    pub now: WorldTime,
    /// Whatever was not as the steps expected.
    pub problems: Vec<Problem>,
}

impl Scenario {
    /// Founds the world and takes every step, even those after one that does not go as expected.
    /// `seed` stands in for the file's.
    pub fn play(&self, seed: Option<u64>) -> Result<Played, FileError> {
        let mut stage = self.found(seed.unwrap_or(self.seed))?;
        let mut problems = Vec::new();
        for number in 0..self.steps.len() {
            problems.extend(self.take_step(number, &mut stage)?);
        }
        let (world, now) = (stage.game.world().clone(), stage.game.now());
        Ok(Played { records: stage.records, world, now, problems })
    }

    /// Runs it as a test, and returns the problems of the first step that has any. Besides what
    /// the steps expect, each record must survive storage, be decided the same again in a world
    /// restored from a snapshot, and keep the invariants.
    pub fn test(&self, seed: u64) -> Result<Vec<Problem>, FileError> {
        Ok(self.rehearse(seed)?.err().unwrap_or_default())
    }

    /// The world as the test leaves it, if it passes.
    pub(crate) fn rehearse(&self, seed: u64) -> Result<Result<Stage, Vec<Problem>>, FileError> {
        let mut stage = self.found(seed)?;
        if let Err(problem) = stage.audit() {
            return Ok(Err(vec![*problem]));
        }
        for number in 0..self.steps.len() {
            let mut problems = self.take_step(number, &mut stage)?;
            problems.extend(stage.audit().err().map(|p| self.place(*p, number, "", &stage)));
            if !problems.is_empty() {
                return Ok(Err(problems));
            }
        }
        Ok(Ok(stage))
    }

    fn take_step(&self, number: usize, stage: &mut Stage) -> Result<Vec<Problem>, FileError> {
        let step = &self.steps[number];
        let bad = |key: &'static str| {
            move |invalid: Invalid| self.locate(invalid.under(format!("steps.{number}.{key}")))
        };
        let mut problems = Vec::new();
        if let Some(order) = &step.send {
            let reply = stage.send(order.clone());
            if let Some(problem) = judge_answer(step, &reply).map_err(bad("send"))? {
                return Ok(vec![self.place(problem, number, "send", stage)]);
            }
            let is_excused = step.answer == Answer::Either && !reply.is_ok();
            for expectation in step.reply.iter().filter(|_| !is_excused) {
                let problem =
                    expectation.check(&json!(reply), &self.rules).map_err(bad("reply"))?;
                let key = format!("reply.{}", expectation.path);
                problems.extend(problem.map(|problem| self.place(problem, number, &key, stage)));
            }
        }
        stage.wait(step.wait).map_err(bad("wait"))?;
        for expectation in &step.expect {
            let problem = stage.check(expectation, step.viewer.as_ref()).map_err(bad("expect"))?;
            let key = format!("expect.{}", expectation.path);
            problems.extend(problem.map(|problem| self.place(problem, number, &key, stage)));
        }
        Ok(problems)
    }

    fn place(&self, problem: Problem, number: usize, key: &str, stage: &Stage) -> Problem {
        let when = Some(format!("step {}, at {}", number + 1, stage.game.now()));
        Problem { when, ..problem.at(&self.document, &format!("steps.{number}.{key}")) }
    }
}

/// An order that is not even well-formed is a fault of the file, unless the step expects as much.
fn judge_answer(step: &Step, reply: &Reply) -> Result<Option<Problem>, Invalid> {
    let expected = match (&step.answer, reply.refusal()) {
        (Answer::Accepted, None) | (Answer::Refused, Some(_)) => return Ok(None),
        (Answer::RefusedWith(code), Some(refusal)) if code == refusal.code() => return Ok(None),
        (_, Some(refusal)) if refusal.code() == "invalid" && reply.seq().is_none() => {
            return Err(match refusal.message().split_once(": ") {
                Some((key, message)) if !key.contains(' ') => Invalid::new(key, message),
                _ => Invalid::new("", refusal.message()),
            });
        }
        (Answer::Either, _) => return Ok(None),
        (Answer::Accepted, _) => "it is accepted".to_owned(),
        (Answer::Refused, _) => "it is refused".to_owned(),
        (Answer::RefusedWith(code), _) => format!("it is refused with {code}"),
    };
    Ok(Some(Problem::new("the order", expected, json!(reply))))
}
