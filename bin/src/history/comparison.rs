//! How a replayed fork differs from its source.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use holdfast_world::battles::Battle;
use holdfast_world::{Path, RULES_REVISION, Record, Refusal, Reply, WorldTime};
use serde::Serialize;
use serde_json::{Value, json};

use super::calendar::Calendar;
use super::revisions::agree;
use super::telling::{count, list};
use super::{Difference, Divergence, Result, Scene, Told};

/// What came of sending a world's later orders again.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Replayed {
    /// How many orders were sent again.
    pub orders: u64,
    /// Whether the fork arrives at the source's world, however its records are numbered.
    pub same_world: bool,
    /// How many paths differ at the end.
    pub changed_paths: usize,
    /// The first records that differ, leaving aside the one that changed the rules.
    pub first_divergence: Option<Parting>,
    /// The battles that went otherwise, or that only one world has.
    pub changed_battles: Vec<BattleChange>,
    /// The orders that were accepted in the source.
    pub now_refused: Vec<OrderChange>,
    /// The orders that were refused in the source.
    pub now_accepted: Vec<OrderChange>,
}

/// The first records in which two logs differ.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Parting {
    /// The source's, unless its log ends first.
    pub source: Option<Told>,
    /// The fork's, unless its log ends first or the source's is a dropped order.
    pub fork: Option<Told>,
    /// The first field of an event that differs, under the event's kind, if both have a record.
    pub field: Option<Difference>,
}

/// A battle of the same occasion, sides and place in each world.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BattleChange {
    /// Its `number`, `time`, `winner`, `text`, `loot` and `lost` in the source, if it was fought.
    pub source: Option<Value>,
    /// The same in the fork.
    pub fork: Option<Value>,
    /// Whether both fought it, and with different winners.
    pub flipped: bool,
}

/// An order that one world accepts and the other refuses.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct OrderChange {
    /// Its record in the source.
    pub seq: u64,
    /// Its time.
    pub time: WorldTime,
    /// Its headline in the source.
    pub text: String,
    /// The fork's refusal, if it refuses.
    pub code: Option<String>,
    /// That refusal's message.
    pub message: Option<String>,
}

/// Two logs being compared as they go by.
#[derive(Default)]
pub(super) struct Comparison {
    report: Replayed,
    /// Whether any of the source's records may be of another rules revision than this build's.
    is_across_revisions: bool,
    /// The source's and the fork's records that the other has yet to match.
    waiting: [VecDeque<Record>; 2],
    /// Likewise their battles, by occasion, sides and place.
    unmatched: BTreeMap<String, [VecDeque<Value>; 2]>,
}

const SOURCE: usize = 0;
const FORK: usize = 1;

impl Comparison {
    /// For a source that stands at `revision` where the fork branches.
    pub fn from_revision(revision: u32) -> Comparison {
        Comparison { is_across_revisions: revision != RULES_REVISION, ..Comparison::default() }
    }

    pub fn see_source(&mut self, record: &Record, is_dropped: bool) {
        self.see_battles(SOURCE, record);
        // A fork logs its own revision at the start, and a refused order does nothing.
        let is_upgrade = record.sets_rules() && record.command().is_none();
        self.is_across_revisions |= is_upgrade;
        if self.report.first_divergence.is_some()
            || is_upgrade
            || is_dropped && record.refusal().is_some()
        {
            return;
        }
        self.waiting[SOURCE].push_back(record.clone());
        self.match_records(is_dropped);
    }

    pub fn see_fork(&mut self, record: Record) {
        self.see_battles(FORK, &record);
        if self.report.first_divergence.is_none() {
            self.waiting[FORK].push_back(record);
            self.match_records(false);
        }
    }

    /// Notes the fork's `reply` to the order in the source's `record`.
    pub fn see_reply(&mut self, record: &Record, reply: &Reply) {
        self.report.orders += 1;
        let changes = match (record.refusal(), reply.refusal()) {
            (None, Some(_)) => &mut self.report.now_refused,
            (Some(_), None) => &mut self.report.now_accepted,
            _ => return,
        };
        changes.push(OrderChange {
            seq: record.seq(),
            time: record.time(),
            text: record.headline(),
            code: reply.refusal().map(Refusal::code).map(str::to_owned),
            message: reply.refusal().map(Refusal::message).map(str::to_owned),
        });
    }

    /// The report, given where the two worlds end.
    pub fn conclude(mut self, source: &Scene, fork: &Scene) -> Result<Replayed> {
        self.match_records(true);
        for [mut own, mut theirs] in std::mem::take(&mut self.unmatched).into_values() {
            while !own.is_empty() || !theirs.is_empty() {
                self.note_battle(own.pop_front(), theirs.pop_front());
            }
        }
        self.report.changed_battles.sort_by_key(|change| {
            let first = change.source.as_ref().or(change.fork.as_ref());
            first.map(|battle| [battle["time"].as_u64(), battle["number"].as_u64()])
        });
        self.report.same_world = source.world().digest() == fork.world().digest();
        if !self.report.same_world {
            self.report.changed_paths = source.diff(fork, &Path::default())?.changes.len();
            // An upgrade is a record of its own, and timers remember the numbers of records.
            let report = &mut self.report;
            report.same_world = report.first_divergence.is_none() && report.changed_paths == 0;
        }
        Ok(self.report)
    }

    /// Passes the records that both logs have. With `is_final`, no match is still to come.
    fn match_records(&mut self, is_final: bool) {
        let [own, theirs] = &mut self.waiting;
        let alike = if self.is_across_revisions { agree } else { Record::does_the_same_as };
        while own.front().zip(theirs.front()).is_some_and(|(a, b)| alike(a, b)) {
            own.pop_front();
            theirs.pop_front();
        }
        let unmatched = self.waiting.iter().filter(|records| !records.is_empty()).count();
        if unmatched == 2 || unmatched == 1 && is_final {
            let first =
                |records: VecDeque<Record>| Some(Told::of(records.front()?, &Calendar::default()));
            let both = self.waiting[SOURCE].front().zip(self.waiting[FORK].front());
            let field = both.and_then(|(own, theirs)| {
                let Divergence { kind, field, stored, expected, .. } =
                    Divergence::between(own, theirs);
                Some(Difference {
                    path: format!("{}/{}", kind?, field?),
                    before: stored,
                    after: expected,
                })
            });
            let [source, fork] = std::mem::take(&mut self.waiting).map(first);
            self.report.first_divergence = Some(Parting { source, fork, field });
        }
    }

    /// Pairs off battles at one time at once. The rest are paired in order at the end, for a
    /// slower army fights the same battle later.
    fn see_battles(&mut self, log: usize, record: &Record) {
        for (key, battle) in record.battles().map(summarise) {
            let sides = self.unmatched.entry(key.clone()).or_default();
            let Some(twin) = sides[1 - log].iter().position(|twin| twin["time"] == battle["time"])
            else {
                sides[log].push_back(battle);
                continue;
            };
            let mut pair = [Some(battle), sides[1 - log].remove(twin)];
            if sides.iter().all(VecDeque::is_empty) {
                self.unmatched.remove(&key);
            }
            pair.swap(SOURCE, log);
            let [source, fork] = pair;
            self.note_battle(source, fork);
        }
    }

    fn note_battle(&mut self, source: Option<Value>, fork: Option<Value>) {
        let both = source.as_ref().zip(fork.as_ref());
        if both.is_none_or(|(a, b)| {
            ["time", "winner", "lost", "loot"].iter().any(|key| a[key] != b[key])
        }) {
            let flipped = both.is_some_and(|(a, b)| a["winner"] != b["winner"]);
            self.report.changed_battles.push(BattleChange { source, fork, flipped });
        }
    }
}

/// What tells a battle from others, and how it went.
fn summarise(battle: &Battle) -> (String, Value) {
    let report = battle.report();
    let (attacker, defender) = (&report["attacker"], &report["defender"]);
    let key = json!([report["occasion"], report["place"], attacker["name"], defender["name"]]);
    let kept = ["number", "time", "winner", "text", "loot"].map(|key| (key, report[key].clone()));
    let lost =
        json!({ "attacker": attacker["lost_by_unit"], "defender": defender["lost_by_unit"] });
    (key.to_string(), kept.into_iter().chain([("lost", lost)]).collect())
}

impl fmt::Display for BattleChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tell = |battle: &Value| {
            let time = WorldTime::from_millis(battle["time"].as_u64().unwrap_or_default());
            format!("{}, at {time}", battle["text"].as_str().unwrap_or_default())
        };
        let [was, now] =
            [&self.source, &self.fork].map(|b| b.as_ref().map_or("not fought".into(), tell));
        write!(f, "was: {was}\n  now: {now}{}", if self.flipped { " (flipped)" } else { "" })
    }
}

impl fmt::Display for OrderChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "record {}, at {}: {}", self.seq, self.time, self.text)?;
        let refusal = self.code.as_ref().zip(self.message.as_ref());
        refusal.into_iter().try_for_each(|(code, message)| write!(f, "\n    {code}: {message}"))
    }
}

impl fmt::Display for Replayed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} sent again: ", count(self.orders, "order"))?;
        match self.same_world {
            true => writeln!(f, "it arrives at the same world.")?,
            false => writeln!(
                f,
                "it arrives at a world with {}.",
                count(self.changed_paths, "changed path")
            )?,
        }
        if let Some(Parting { source, fork, field }) = &self.first_divergence {
            let [was, now] = [source, fork]
                .map(|told| told.as_ref().map_or("  (nothing)".into(), Told::to_string));
            writeln!(f, "\nThe first divergence. In the source:\n{was}\nIn the fork:\n{now}")?;
            field
                .iter()
                .try_for_each(|field| writeln!(f, "The first field that differs: {field}"))?;
        }
        list(f, "Battles that changed", &self.changed_battles)?;
        list(f, "Orders now refused", &self.now_refused)?;
        list(f, "Orders now accepted", &self.now_accepted)
    }
}
