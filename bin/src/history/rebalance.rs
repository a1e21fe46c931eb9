//! Every past battle, fought again under other rules.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};

use holdfast_battle::Side;
use holdfast_world::battles::{Battle, Engine, Outcome};
use holdfast_world::{Path, RULES_REVISION, Ruleset, World, WorldTime};
use rayon::prelude::*;
use serde::Serialize;

use super::diff::differences;
use super::telling::{count, list};
use super::{History, Result};
use crate::files::RuleFiles;
use crate::index::{ChangeKinds, Topic};

/// How many records a thread takes at once.
const BATCH: u64 = 512;

/// What other rules would have made of the battles, each taken as it stood. Nothing follows from
/// a changed battle here; a fork shows that.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rebalance {
    /// How many battles were fought again.
    pub battles: u64,
    /// How many of them came out differently in any way.
    pub changed: u64,
    /// How many were of another rules revision. Each is compared with what this build makes of its
    /// own rules, so that only the new rules show.
    pub of_other_revisions: u64,
    /// How many the attacker wins.
    pub attacker_wins: Shift,
    /// Those whose winner changes.
    pub flipped: Vec<Flip>,
    /// The men lost on both sides, by unit.
    pub losses: BTreeMap<String, Shift>,
    /// Those whose set-up the new rules refuse.
    pub unfought: Vec<Unfought>,
    /// The changed keys that the engines read.
    pub keys_tried: Vec<String>,
    /// The changed keys that no engine reads, such as prices. Only a fork shows what they change.
    pub keys_not_tried: Vec<String>,
}

/// A count on either side of a change: of rules, of moment or of world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Shift {
    /// Before the change.
    pub before: u64,
    /// After it.
    pub after: u64,
}

/// A battle that the other side would have won.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Flip {
    /// Its number.
    pub number: u64,
    /// When it was fought.
    pub time: WorldTime,
    /// The battle as it was, in a sentence.
    pub text: String,
    /// Who wins under the new rules.
    pub winner: Side,
}

/// A battle that cannot be fought under the new rules.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Unfought {
    /// Its number.
    pub number: u64,
    /// Why not.
    pub reason: String,
}

/// The rules from one record until they next change.
struct Era {
    first: u64,
    old: Ruleset,
    new: Ruleset,
    is_of_this_build: bool,
}

impl History {
    /// Fights the battles in `records` again on all cores, with their own seeds, and with `changes`
    /// made to the rules that each had. `progress` is told how far through the log that has got.
    pub fn rebalance(
        &self,
        changes: &RuleFiles,
        records: RangeInclusive<u64>,
        progress: impl Fn(u64) + Sync,
    ) -> Result<Rebalance> {
        let (first, last) = (*records.start().max(&1), self.last_seq().min(*records.end()));
        let (eras, done) = (self.eras(changes, first, last)?, AtomicU64::new(first - 1));
        let fight_batch = |start: u64| -> Result<Rebalance> {
            let (mut sum, end) = (Rebalance::default(), last.min(start + BATCH - 1));
            for record in self.records(start..=end)? {
                let record = record?;
                let era = &eras[eras.partition_point(|era| era.first <= record.seq()) - 1];
                sum = record.battles().fold(sum, |sum, battle| sum.fight(battle, era));
            }
            let count = end + 1 - start;
            progress(done.fetch_add(count, Ordering::Relaxed) + count);
            Ok(sum)
        };
        let starts: Vec<u64> = (first..=last).step_by(BATCH as usize).collect();
        let batches = starts.into_par_iter().with_max_len(1).map(fight_batch);
        let sum = batches.try_reduce(Rebalance::default, |sum, more| Ok(sum.plus(more)))?;
        let changed =
            |era: &Era| differences(&Path::default(), &era.old.to_json(), &era.new.to_json());
        let keys: BTreeSet<String> =
            eras.iter().flat_map(changed).map(|change| change.path).collect();
        let (keys_tried, keys_not_tried) = keys.into_iter().partition(|key| reaches_battles(key));
        Ok(Rebalance { keys_tried, keys_not_tried, ..sum })
    }

    /// The eras of the records from `first` to `last`, in order.
    fn eras(&self, changes: &RuleFiles, first: u64, last: u64) -> Result<Vec<Era>> {
        let later = self.mentions(Topic::rules(), ChangeKinds::ANY, first.saturating_add(1)..=last);
        let (mut world, mut eras) = (World::default(), Vec::new());
        for first in [Ok(first.min(self.last_seq()))].into_iter().chain(later) {
            world = self.advance(world, first?)?;
            let (old, is_of_this_build) =
                (world.rules().clone(), world.revision() == RULES_REVISION);
            eras.push(Era { first: world.seq(), new: changes.over(&old)?, old, is_of_this_build });
        }
        Ok(eras)
    }
}

/// Whether an engine reads the rule at `path`. The others go into a battle's set-up, which is kept.
fn reaches_battles(path: &str) -> bool {
    let is_engine = |key: &str| Engine::ALL.iter().any(|engine| engine.to_string() == key);
    match path.split('/').collect::<Vec<_>>()[..] {
        ["units", _, key, ..] => is_engine(key),
        ["units", _] => true,
        ["pieces" | "layouts", ..] | ["forts", "other_units", ..] => true,
        [table, ..] => is_engine(table),
        [] => false,
    }
}

impl Era {
    /// How `battle` comes out under the old rules and under the new.
    fn outcomes(&self, battle: &Battle) -> Result<[Outcome; 2], holdfast_battle::Invalid> {
        let setup = battle.setup();
        let fight = |rules| setup.fight(rules, battle.seed());
        let old = if self.is_of_this_build { battle.outcome() } else { fight(&self.old)? };
        Ok([old, fight(&self.new)?])
    }
}

impl Rebalance {
    fn fight(mut self, battle: &Battle, era: &Era) -> Rebalance {
        let number = battle.number();
        let [before, after] = match era.outcomes(battle) {
            Ok(outcomes) => outcomes,
            Err(invalid) => {
                self.unfought.push(Unfought { number, reason: invalid.to_string() });
                return self;
            }
        };
        self.battles += 1;
        self.changed += u64::from(before != after);
        self.of_other_revisions += u64::from(!era.is_of_this_build);
        let [won_before, won_after] = [&before, &after].map(|o| o.winner() == Side::Attacker);
        self.attacker_wins.add(Shift { before: won_before.into(), after: won_after.into() });
        if won_before != won_after {
            let (time, text) = (battle.time(), battle.to_string());
            self.flipped.push(Flip { number, time, text, winner: after.winner() });
        }
        for side in Side::BOTH {
            for (unit, lost) in before.lost_by_unit(side) {
                self.losses.entry(unit).or_default().before += lost;
            }
            for (unit, lost) in after.lost_by_unit(side) {
                self.losses.entry(unit).or_default().after += lost;
            }
        }
        self
    }

    fn plus(mut self, mut more: Rebalance) -> Rebalance {
        self.battles += more.battles;
        self.changed += more.changed;
        self.of_other_revisions += more.of_other_revisions;
        self.attacker_wins.add(more.attacker_wins);
        self.flipped.append(&mut more.flipped);
        self.unfought.append(&mut more.unfought);
        for (unit, shift) in more.losses {
            self.losses.entry(unit).or_default().add(shift);
        }
        self
    }
}

impl Shift {
    fn add(&mut self, more: Shift) {
        self.before += more.before;
        self.after += more.after;
    }
}

impl fmt::Display for Flip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; now the {} wins", self.text, self.winner)
    }
}

impl fmt::Display for Unfought {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Battle {}: {}", self.number, self.reason)
    }
}

impl fmt::Display for Rebalance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.keys_tried.is_empty(), self.keys_not_tried.is_empty()) {
            (true, true) => writeln!(f, "These rules are those that the battles had.")?,
            (true, false) => {
                writeln!(f, "These rules reach no battle, so this says nothing of them.")?
            }
            _ => {}
        }
        let (battles, Shift { before, after }) =
            (count(self.battles, "battle"), self.attacker_wins);
        writeln!(
            f,
            "{battles} fought again: {} changed, {} flipped.",
            self.changed,
            self.flipped.len()
        )?;
        writeln!(f, "The attacker wins {after}, and won {before}.")?;
        if self.of_other_revisions > 0 {
            let others = self.of_other_revisions;
            writeln!(
                f,
                "{others} are of another rules revision, so this build fought them both ways."
            )?;
        }
        let width = self.losses.keys().map(|unit| unit.chars().count()).fold(8, usize::max);
        if !self.losses.is_empty() {
            writeln!(f, "\n{:width$} {:>9} {:>9} {:>9}", "Men lost", "before", "after", "change")?;
        }
        for (unit, &Shift { before, after }) in &self.losses {
            let change = i128::from(after) - i128::from(before);
            write!(f, "{unit:width$} {before:>9} {after:>9} {change:>+9}")?;
            if before > 0 && change != 0 {
                write!(f, " ({:+.1}%)", change as f64 * 100.0 / before as f64)?;
            }
            writeln!(f)?;
        }
        let heading =
            "Changes that reach no battle; `fork --rules FILE --replay` shows what they do";
        list(f, heading, &self.keys_not_tried)?;
        list(f, "Flipped", &self.flipped)?;
        list(f, "Refused by the new rules", &self.unfought)
    }
}
