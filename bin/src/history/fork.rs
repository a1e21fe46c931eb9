//! A new world that branches from a point of an old one.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use holdfast_world::{Game, Order, Record, Ruleset, World, WorldTime};
use serde::Serialize;
use serde_json::json;

use super::comparison::Comparison;
use super::{Error, History, Point, Replayed, Result};
use crate::files::RuleFiles;
use crate::folder::{Mark, NewWorld};

/// How a fork is to differ from its source.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fork {
    /// Where it branches.
    pub at: Point,
    /// Changes to the rules from there on.
    pub rules: RuleFiles,
    /// Whether the later orders are sent again, at their own times, up to the source's clock.
    pub replay: bool,
    /// The records of later orders that are not sent again.
    pub dropped: BTreeSet<u64>,
}

impl Fork {
    /// A plain copy of the world at a point.
    pub fn at(at: Point) -> Fork {
        Fork { at, rules: RuleFiles::default(), replay: false, dropped: BTreeSet::new() }
    }
}

/// A fork that has been made.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Forked {
    /// Where it branched.
    pub at: Point,
    /// Its last record.
    pub seq: u64,
    /// The time that it stands at.
    pub time: WorldTime,
    /// A hash of its state.
    pub digest: String,
    /// What came of sending the later orders again, if they were.
    #[serde(flatten)]
    pub replayed: Option<Replayed>,
}

impl History {
    /// Makes a runnable world in `folder`. The source is only read, and after an error the folder
    /// holds no world. `progress` is told each record of the source that a replay reaches.
    pub fn fork(
        &self,
        fork: &Fork,
        folder: impl AsRef<Path>,
        progress: impl Fn(u64),
    ) -> Result<Forked> {
        let world = self.seek(fork.at)?.world().clone();
        let new_rules = rules_order(&fork.rules.over(world.rules())?, &world)?;
        fork.dropped.iter().try_for_each(|seq| self.check_droppable(*seq, fork))?;
        let mut new = NewWorld::begin(folder)?;
        match self.archive() {
            Some(archive) => new.copy(archive, fork.at.seq, fork.at.time)?,
            None => self
                .records(1..=fork.at.seq)?
                .try_for_each(|record| -> Result<()> { Ok(new.add([&record?])?) })?,
        }
        let mut branch = Branch {
            comparison: Comparison::from_revision(world.revision()),
            game: Game::resume(world, fork.at.time),
            new,
        };
        branch.game.let_bots_play(false);
        if fork.replay || new_rules.is_some() {
            branch.take_over(new_rules)?;
        }
        let replayed = fork.replay.then(|| self.replay(fork, &mut branch, progress)).transpose()?;
        let (world, time) = (branch.game.world(), branch.game.now());
        branch.new.finish(time)?;
        Ok(Forked { at: fork.at, seq: world.seq(), time, digest: world.digest(), replayed })
    }

    fn check_droppable(&self, seq: u64, fork: &Fork) -> Result<()> {
        let chain = self.causes(self.record(seq)?)?;
        let problem =
            match (chain[0].command(), chain.last().filter(|root| root.command().is_some())) {
                (None, Some(root)) => {
                    format!("is no order; it came of the order at record {}", root.seq())
                }
                (None, None) => "is no order".into(),
                _ if seq <= fork.at.seq => {
                    format!("is not after the fork; fork at record {} or earlier", seq - 1)
                }
                _ if !fork.replay => "can be dropped only from a replay".into(),
                _ => return Ok(()),
            };
        Err(Error::Invalid(format!("record {seq} ({}) {problem}", chain[0].headline())))
    }

    fn replay(&self, fork: &Fork, branch: &mut Branch, progress: impl Fn(u64)) -> Result<Replayed> {
        let (end, calendar) = (self.end()?, self.calendar()?);
        let is_copied =
            |after: u64, time| after < fork.at.seq || after == fork.at.seq && time <= fork.at.time;
        let mut marks =
            calendar.placed.iter().filter(|(after, mark)| !is_copied(*after, mark.time)).peekable();
        let mut mark_up_to = |seq: u64, branch: &mut Branch| -> Result<()> {
            while let Some((_, mark)) = marks.next_if(|(after, _)| *after < seq) {
                branch.advance(mark.time)?;
                // The season may end sooner here than in the source.
                branch.new.mark(Mark { time: mark.time.min(branch.game.now()), ..*mark });
            }
            Ok(())
        };
        for record in self.records(fork.at.seq + 1..=end.seq)? {
            let record = record?;
            mark_up_to(record.seq(), branch)?;
            progress(record.seq());
            branch.follow(&record, fork.dropped.contains(&record.seq()))?;
        }
        mark_up_to(u64::MAX, branch)?;
        branch.advance(end.time)?;
        let forked = self.scene(branch.game.world().clone(), branch.game.now());
        let source = self.seek(end)?;
        std::mem::take(&mut branch.comparison).conclude(&source, &forked)
    }
}

/// The order that gives `world` the `new` rules, unless it has them.
pub(crate) fn rules_order(new: &Ruleset, world: &World) -> Result<Option<Order>> {
    let old = world.rules();
    let rules = new.changes_from(old).map_err(|invalid| Error::Invalid(invalid.to_string()))?;
    let order = || Order::from_json(json!({ "command": "set_rules", "rules": rules }));
    (old != new).then(order).transpose().map_err(|refusal| Error::Invalid(refusal.to_string()))
}

/// A fork being played and written.
struct Branch {
    game: Game,
    new: NewWorld,
    comparison: Comparison,
}

impl Branch {
    /// Logs this build's rules revision if the source had another, and then any new rules.
    fn take_over(&mut self, new_rules: Option<Order>) -> Result<()> {
        let mut own = Vec::new();
        self.game.upgrade(&mut own);
        self.new.add(&std::mem::take(&mut own))?;
        self.advance(self.game.now())?;
        let reply = new_rules.map(|order| self.game.send(&order, &mut own));
        if let Some(refusal) = reply.as_ref().and_then(|reply| reply.refusal()) {
            return Err(Error::Invalid(format!("the world refuses these rules: {refusal}")));
        }
        Ok(self.new.add(&own)?)
    }

    /// Plays on to a record of the source, and sends its order if it has one.
    fn follow(&mut self, record: &Record, is_dropped: bool) -> Result<()> {
        self.advance(record.time())?;
        self.comparison.see_source(record, is_dropped);
        if let Some(order) = record.order().filter(|_| !is_dropped) {
            let mut records = Vec::new();
            let reply = order.map_or_else(Into::into, |order| self.game.send(&order, &mut records));
            self.comparison.see_reply(record, &reply);
            self.keep(records)?;
        }
        Ok(())
    }

    fn advance(&mut self, until: WorldTime) -> Result<()> {
        let mut records = Vec::new();
        while self.game.step(until, &mut records) {
            self.keep(std::mem::take(&mut records))?;
        }
        Ok(())
    }

    fn keep(&mut self, records: Vec<Record>) -> Result<()> {
        self.new.add(&records)?;
        records.into_iter().for_each(|record| self.comparison.see_fork(record));
        Ok(())
    }
}

impl fmt::Display for Forked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = Point { seq: self.seq, time: self.time };
        writeln!(f, "Forked at {}; the fork stands at {end}.", self.at)?;
        self.replayed.iter().try_for_each(|replayed| write!(f, "{replayed}"))
    }
}
