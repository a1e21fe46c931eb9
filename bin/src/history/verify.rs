//! Checking a log against its chain, the rules and its snapshots.
//!
//! One pass folds every record from the first, and hands out batches, each with the world before
//! it, to be decided again on all cores. Nothing is taken from a snapshot on trust.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use holdfast_persistence as persistence;
use holdfast_world::{RULES_REVISION, Record, World};
use rayon::prelude::*;

use super::{Divergence, Error, History, OtherRevision, Result, Verdict, Verification};
use crate::folder::{self, Archive};
use crate::panics;

const BATCH: usize = 512;

/// A piece of checking that needs nothing of any other.
enum Job {
    Chain,
    /// Records, each with whether it is of this build's revision, and the world before them.
    Decide(World, Vec<(Record, bool)>),
    Snapshot(World),
    Invariants(World),
    Broken(Box<Divergence>),
}

enum Finding {
    Mended(Vec<String>),
    Snapshot { seq: u64, is_usable: bool },
    Diverged(Box<Divergence>),
}

/// The pass from the first record, which gives out the jobs.
struct Replay<R> {
    records: R,
    world: World,
    /// Latest first.
    snapshots: Vec<u64>,
    other_revisions: Vec<OtherRevision>,
    queued: Vec<Job>,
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
            other_revisions: Vec::new(),
            queued: vec![Job::Chain],
            is_over: false,
        };
        let first_fault = AtomicU64::new(u64::MAX);
        let jobs = std::iter::from_fn(|| {
            progress(replay.world.seq());
            replay.is_over |= replay.world.seq() > first_fault.load(Relaxed);
            replay.next_job()
        });
        let findings = jobs.par_bridge().filter_map(|job| self.carry_out(job)).inspect(|finding| {
            if let Finding::Diverged(divergence) = finding {
                first_fault.fetch_min(divergence.seq, Relaxed);
            }
        });
        let findings = findings.collect();
        Ok(self.sum_up(findings, replay.other_revisions, &replay.world))
    }

    fn carry_out(&self, job: Job) -> Option<Finding> {
        let diverged = |divergence| Finding::Diverged(Box::new(divergence));
        match job {
            Job::Chain => {
                Some(check_copies(self.archive()?).unwrap_or_else(|e| diverged(unread(1, e))))
            }
            Job::Decide(world, records) => decide_again(world, &records).map(diverged),
            Job::Snapshot(world) => {
                let seq = world.seq();
                Some(match self.archive()?.snapshot(seq) {
                    Ok(Some(stored)) if stored.snapshot() != world.snapshot() => {
                        diverged(Divergence::of_snapshot(&stored, &world))
                    }
                    Ok(stored) => Finding::Snapshot { seq, is_usable: stored.is_some() },
                    Err(error) => diverged(unread(seq, error.into())),
                })
            }
            Job::Invariants(world) => {
                let broken = panics::catch(|| world.check_invariants()).flatten().err()?;
                Some(diverged(Divergence::at(world.seq() + 1, broken)))
            }
            Job::Broken(divergence) => Some(Finding::Diverged(divergence)),
        }
    }

    /// What lies after the first divergence is left out, since how far the pass got is chance.
    fn sum_up(
        &self,
        findings: Vec<Finding>,
        mut others: Vec<OtherRevision>,
        end: &World,
    ) -> Verification {
        let (mut snapshots, mut mended, mut faults) = (Vec::new(), Vec::new(), Vec::new());
        for finding in findings {
            match finding {
                Finding::Mended(mends) => mended = mends,
                Finding::Snapshot { seq, is_usable } => snapshots.push((seq, is_usable)),
                Finding::Diverged(divergence) => faults.push(*divergence),
            }
        }
        let records = self.last_seq();
        // A record that differs comes before the snapshot that differs because of it.
        let mut divergence =
            faults.into_iter().min_by_key(|d| (d.seq, d.text.is_none(), d.problem.clone()));
        let sound = divergence.as_ref().map_or(records, |divergence| divergence.seq - 1);
        divergence.iter_mut().for_each(|divergence| divergence.seq = divergence.seq.min(records));
        others.retain(|range| range.from <= sound);
        others.iter_mut().for_each(|range| range.to = range.to.min(sound));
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
                - others.iter().map(|range| range.to + 1 - range.from).sum::<u64>(),
            other_revisions: others,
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
            return self.queued.pop();
        }
        let (before, mut batch) = (self.world.clone(), Vec::with_capacity(BATCH));
        while batch.len() < BATCH && self.queued.is_empty() {
            if let Err(last_job) = self.fold_next(&mut batch) {
                self.queued.push(*last_job);
                self.is_over = true;
            } else if self.snapshots.pop_if(|seq| *seq <= self.world.seq()).is_some() {
                self.queued.push(Job::Snapshot(self.world.clone()));
            }
        }
        Some(Job::Decide(before, batch))
    }

    /// Folds in one more record and adds it to `batch`, or else gives the job that ends the pass.
    fn fold_next(&mut self, batch: &mut Vec<(Record, bool)>) -> Result<(), Box<Job>> {
        let broken = |divergence| Box::new(Job::Broken(Box::new(divergence)));
        let seq = self.world.seq() + 1;
        let record = self.records.next().ok_or_else(|| Job::Invariants(self.world.clone()))?;
        let record = record.map_err(|error| broken(unread(seq, error)))?;
        let fault = |problem: &str| broken(Divergence::in_record(seq, &record, problem));
        if record.seq() != seq || record.time() < self.world.time() {
            return Err(fault("its number or its time is out of order"));
        }
        panics::catch(|| self.world.apply(&record))
            .map_err(|panic| fault(&format!("it does not fit the world before it: {panic}")))?;
        let revision = self.world.revision();
        match self.other_revisions.last_mut() {
            _ if revision == RULES_REVISION => {}
            Some(range) if (range.revision, range.to + 1) == (revision, seq) => range.to = seq,
            _ => self.other_revisions.push(OtherRevision { from: seq, to: seq, revision }),
        }
        batch.push((record, revision == RULES_REVISION));
        Ok(())
    }
}

fn decide_again(mut world: World, records: &[(Record, bool)]) -> Option<Divergence> {
    for (record, is_of_this_build) in records {
        match is_of_this_build.then(|| panics::catch(|| world.decide_again(record)).flatten()) {
            Some(Ok(again)) if again != *record => {
                return Some(Divergence::between(record, &again));
            }
            Some(Err(problem)) => {
                return Some(Divergence::in_record(record.seq(), record, problem));
            }
            _ => world.apply(record),
        }
    }
    None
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
