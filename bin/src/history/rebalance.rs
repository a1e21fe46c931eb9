//! Every past battle, fought again under other rules.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use holdfast_battle::Side;
use holdfast_world::battles::{Battle, Outcome};
use holdfast_world::{RULES_REVISION, Ruleset, World, WorldTime};
use rayon::prelude::*;
use serde::Serialize;

use super::telling::{count, list};
use super::{History, Result};
use crate::files::RuleFiles;

/// How many battles a thread takes at once.
const BATCH: usize = 8;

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
}

/// A count under the old rules and under the new.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Shift {
    /// Under the old.
    pub before: u64,
    /// Under the new.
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

/// A battle with the rules that it had and those that it is to have.
struct Bout {
    battle: Battle,
    rules: [Ruleset; 2],
    is_of_this_build: bool,
}

impl History {
    /// Fights the battles in `records` again on all cores, with their own seeds, and with `changes`
    /// made to the rules that each had. `progress` is told each record that is reached.
    pub fn rebalance(
        &self,
        changes: &RuleFiles,
        records: RangeInclusive<u64>,
        progress: impl Fn(u64) + Sync,
    ) -> Result<Rebalance> {
        let mut world = self.world_at((*records.start()).clamp(2, self.last_seq() + 1) - 1)?;
        let mut rules = [world.rules().clone(), changes.over(world.rules())?];
        let mut records = self.records(world.seq() + 1..=*records.end())?;
        let mut next_batch = || -> Result<Option<Vec<Bout>>> {
            let mut batch = Vec::new();
            while batch.len() < BATCH
                && let Some(record) = records.next().transpose()?
            {
                // The rules are all that is wanted of the world, and a battle needs no other state.
                if record.sets_rules() {
                    world = self.advance(std::mem::take(&mut world), record.seq())?;
                    rules = [world.rules().clone(), changes.over(world.rules())?];
                }
                batch.extend(record.battles().map(|battle| Bout::new(battle, &rules, &world)));
                progress(record.seq());
            }
            Ok(Some(batch).filter(|batch| !batch.is_empty()))
        };
        let batches = std::iter::from_fn(|| next_batch().transpose()).par_bridge();
        let mut whole = batches
            .try_fold(Rebalance::default, |sum, batch| {
                Ok(batch?.iter().fold(sum, Rebalance::fight))
            })
            .try_reduce(Rebalance::default, |sum, more| Ok::<_, super::Error>(sum.plus(more)))?;
        whole.flipped.sort_by_key(|flip| flip.number);
        whole.unfought.sort_by_key(|unfought| unfought.number);
        Ok(whole)
    }
}

impl Bout {
    fn new(battle: &Battle, rules: &[Ruleset; 2], world: &World) -> Bout {
        let is_of_this_build = world.revision() == RULES_REVISION;
        Bout { battle: battle.clone(), rules: rules.clone(), is_of_this_build }
    }

    fn outcomes(&self) -> Result<[Outcome; 2], holdfast_battle::Invalid> {
        let (setup, [old, new]) = (self.battle.setup(), &self.rules);
        let fight = |rules| setup.fight(rules, self.battle.seed());
        Ok([if self.is_of_this_build { self.battle.outcome() } else { fight(old)? }, fight(new)?])
    }
}

impl Rebalance {
    fn fight(mut self, bout: &Bout) -> Rebalance {
        let (battle, number) = (&bout.battle, bout.battle.number());
        let [before, after] = match bout.outcomes() {
            Ok(outcomes) => outcomes,
            Err(invalid) => {
                self.unfought.push(Unfought { number, reason: invalid.to_string() });
                return self;
            }
        };
        self.battles += 1;
        self.changed += u64::from(before != after);
        self.of_other_revisions += u64::from(!bout.is_of_this_build);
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
        list(f, "Flipped", &self.flipped)?;
        list(f, "Refused by the new rules", &self.unfought)
    }
}
