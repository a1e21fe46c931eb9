//! Checking a log against its chain, the rules and its snapshots.
//!
//! One pass folds every record from the first, and hands out batches, each with the world before
//! it, to be decided again on all cores. Nothing is taken from a snapshot on trust.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use holdfast_persistence as persistence;
use holdfast_world::{RULES_REVISION, Record, World};
use rayon::prelude::*;

use super::revisions::agree;
use super::verification::Revised;
use super::{Divergence, Error, History, Result, Verdict, Verification};
use crate::folder::{self, Archive};
use crate::panics;

const BATCH: usize = 512;

/// A piece of checking that needs nothing of any other.
enum Job {
    /// Records, each with the revision that it was decided under, and the world before them.
    Decide(World, Vec<(Record, u32)>),
    Check(Check),
}

enum Check {
    Chain,
    Snapshot(World),
    Invariants(World),
    Broken(Box<Divergence>),
}

enum Finding {
    Mended(Vec<String>),
    Snapshot {
        seq: u64,
        is_usable: bool,
    },
    Diverged(Box<Divergence>),
    /// Records of other revisions that this build decides otherwise.
    Revised(Revised),
}

/// The pass from the first record, which gives out the jobs.
struct Replay<R> {
    records: R,
    world: World,
    /// Latest first.
    snapshots: Vec<u64>,
    queued: Vec<Check>,
    is_over: bool,
}

impl History {
    /// Checks the chain, decides every record again, and checks each snapshot against full replay.
    /// `progress` is told each record that the pass reaches.
    pub fn verify(&self, progress: impl Fn(u64) + Sync) -> Result<Verification> {
        let last = self.last_seq();
        let mut replay = Replay {
            records: self.records(1..=last)?,
            world: World::default(),
            snapshots: self.snapshots()?.into_iter().rev().collect(),
            queued: vec![Check::Chain],
            is_over: false,
        };
        let first_fault = AtomicU64::new(u64::MAX);
        let jobs = std::iter::from_fn(|| {
            progress(replay.world.seq());
            replay.is_over |= replay.world.seq() > first_fault.load(Relaxed);
            replay.next_job()
        });
        let findings =
            jobs.par_bridge().flat_map_iter(|job| self.carry_out(job)).inspect(|finding| {
                if let Finding::Diverged(divergence) = finding {
                    first_fault.fetch_min(divergence.seq, Relaxed);
                }
            });
        let findings = findings.collect();
        Ok(self.sum_up(findings, &replay.world))
    }

    fn carry_out(&self, job: Job) -> Vec<Finding> {
        match job {
            Job::Decide(world, records) => decide_again(world, &records),
            Job::Check(check) => self.check(check).into_iter().collect(),
        }
    }

    fn check(&self, check: Check) -> Option<Finding> {
        let diverged = |divergence| Finding::Diverged(Box::new(divergence));
        match check {
            Check::Chain => {
                Some(check_copies(self.archive()?).unwrap_or_else(|e| diverged(unread(1, e))))
            }
            Check::Snapshot(world) => {
                let seq = world.seq();
                Some(match self.archive()?.snapshot(seq) {
                    Ok(Some(stored)) if stored.snapshot() != world.snapshot() => {
                        diverged(Divergence::of_snapshot(&stored, &world))
                    }
                    Ok(stored) => Finding::Snapshot { seq, is_usable: stored.is_some() },
                    Err(error) => diverged(unread(seq, error.into())),
                })
            }
            Check::Invariants(world) => {
                let broken = panics::catch(|| world.check_invariants()).flatten().err()?;
                Some(diverged(Divergence::at(world.seq() + 1, broken)))
            }
            Check::Broken(divergence) => Some(Finding::Diverged(divergence)),
        }
    }

    /// What lies after the first divergence is left out, since how far the pass got is chance.
    fn sum_up(&self, findings: Vec<Finding>, end: &World) -> Verification {
        let mut revised = Vec::new();
        let (mut snapshots, mut mended, mut faults) = (Vec::new(), Vec::new(), Vec::new());
        for finding in findings {
            match finding {
                Finding::Mended(mends) => mended = mends,
                Finding::Snapshot { seq, is_usable } => snapshots.push((seq, is_usable)),
                Finding::Diverged(divergence) => faults.push(*divergence),
                Finding::Revised(batch) => revised.push(batch),
            }
        }
        let records = self.last_seq();
        // A record that differs comes before the snapshot that differs because of it.
        let mut divergence =
            faults.into_iter().min_by_key(|d| (d.seq, d.text.is_none(), d.problem.clone()));
        let sound = divergence.as_ref().map_or(records, |divergence| divergence.seq - 1);
        divergence.iter_mut().for_each(|divergence| divergence.seq = divergence.seq.min(records));
        revised.retain(|batch| batch.first() <= sound);
        let Revised { records: others, changes } = Revised::joined(revised);
        snapshots.sort_unstable();
        let taken = |wanted| {
            snapshots.iter().filter(|s| s.0 <= sound && s.1 == wanted).map(|s| s.0).collect()
        };
        let ok = divergence.is_none();
        Verification {
            ok,
            verdict: match (ok, others.is_empty()) {
                (false, _) => Verdict::Failed,
                (true, false) => Verdict::PartlyChecked,
                (true, true) => Verdict::Passed,
            },
            records,
            decided_again: sound
                .saturating_sub(others.iter().map(|range| range.to + 1 - range.from).sum()),
            other_revisions: others,
            rule_changes: changes,
            snapshots: taken(true),
            snapshots_skipped: taken(false),
            mended,
            chain: self.archive().map(|archive| archive.log().end().hash.to_string()),
            digest: ok.then(|| end.digest()),
            divergence,
        }
    }
}

impl<R: Iterator<Item = Result<Record>>> Replay<R> {
    fn next_job(&mut self) -> Option<Job> {
        if !self.queued.is_empty() || self.is_over {
            return self.queued.pop().map(Job::Check);
        }
        let (before, mut batch) = (self.world.clone(), Vec::with_capacity(BATCH));
        while batch.len() < BATCH && self.queued.is_empty() {
            if let Err(last) = self.fold_next(&mut batch) {
                self.queued.push(*last);
                self.is_over = true;
            } else if self.snapshots.pop_if(|seq| *seq <= self.world.seq()).is_some() {
                self.queued.push(Check::Snapshot(self.world.clone()));
            }
        }
        Some(Job::Decide(before, batch))
    }

    /// Folds in one more record and adds it to `batch`, or else gives the check that ends the pass.
    fn fold_next(&mut self, batch: &mut Vec<(Record, u32)>) -> Result<(), Box<Check>> {
        let broken = |divergence| Box::new(Check::Broken(Box::new(divergence)));
        let seq = self.world.seq() + 1;
        let record = self.records.next().ok_or_else(|| Check::Invariants(self.world.clone()))?;
        let record = record.map_err(|error| broken(unread(seq, error)))?;
        let fault = |problem: &str| broken(Divergence::in_record(seq, &record, problem));
        if record.seq() != seq || record.time() < self.world.time() {
            return Err(fault("its number or its time is out of order"));
        }
        panics::catch(|| self.world.apply(&record))
            .map_err(|panic| fault(&format!("it does not fit the world before it: {panic}")))?;
        batch.push((record, self.world.revision()));
        Ok(())
    }
}

/// A record of this build's revision must come out the same. One of another revision need not.
fn decide_again(mut world: World, records: &[(Record, u32)]) -> Vec<Finding> {
    let (mut revised, mut fault) = (Revised::default(), None);
    for (record, revision) in records {
        let is_of_this_build = *revision == RULES_REVISION;
        let difference = match panics::catch(|| world.decide_again(record)).flatten() {
            Ok(again) if again == *record => None,
            Ok(again) if !is_of_this_build && agree(record, &again) => None,
            Ok(again) => Some(Divergence::between(record, &again)),
            Err(problem) => Some(Divergence::in_record(record.seq(), record, problem)),
        };
        match difference {
            Some(divergence) if is_of_this_build => {
                fault = Some(Finding::Diverged(Box::new(divergence)));
                break;
            }
            Some(difference) => revised.add(record, *revision, difference),
            None => {}
        }
        world.apply(record);
    }
    let revised = (!revised.records.is_empty()).then_some(Finding::Revised(revised));
    revised.into_iter().chain(fault).collect()
}

/// Compares sled with the mirror, as far as a writer and the folder allow, and hashes the chain.
fn check_copies(archive: &Archive) -> Result<Finding> {
    let mended = match persistence::scrub(archive.folder()) {
        Err(error @ persistence::Error::Io { .. }) => {
            tracing::warn!("the mirror is checked, but not against sled: {error}");
            Vec::new()
        }
        scrubbed => scrubbed?.iter().map(ToString::to_string).collect(),
    };
    archive.log().check_chain()?;
    Ok(Finding::Mended(mended))
}

/// The log cannot be read from record `seq`, or from the one that `error` names.
fn unread(seq: u64, error: Error) -> Divergence {
    use persistence::Error::{Lost, MirrorDamaged};
    match &error {
        Error::Folder(folder::Error::Log(
            Lost { last_good, .. } | MirrorDamaged { last_good, .. },
        )) => Divergence::at(last_good + 1, error),
        _ => Divergence::at(seq, error),
    }
}
