//! The same world in memory, to which nothing bad ever happens.

use holdfast_world::{Founding, Game, Order, Record, Reply, World, WorldTime};
use serde_json::{Value, json};

use super::{Result, insist};
use crate::extract::Stretch;
use crate::scenario::Audit;

#[derive(Debug)]
pub(super) struct Oracle {
    /// It is never played past its last record, because a crash may take back idle time.
    game: Game,
    /// Every record that the shard is known to have committed.
    pub records: Vec<Record>,
    audit: Audit,
    /// The time and the orders of a turn that has not been found sound.
    trying: (WorldTime, Vec<Value>),
    /// How many records there were before that turn.
    sound: usize,
}

/// What one turn of the shard should come to.
pub(super) struct Foreseen {
    game: Game,
    pub records: Vec<Record>,
    pub replies: Vec<Reply>,
}

impl Oracle {
    pub fn found(founding: &Founding) -> Result<Oracle> {
        let mut records = Vec::new();
        let game = Game::found(founding, &mut records)?;
        let (audit, trying) = Default::default();
        Ok(Oracle { game, sound: records.len(), records, audit, trying })
    }

    pub fn world(&self) -> &World {
        self.game.world()
    }

    /// Notes what is about to be tried, in case it is the end of the trial.
    pub fn brace(&mut self, now: WorldTime, orders: &[Order]) {
        self.trying = (now, orders.iter().map(Order::to_json).collect());
        self.sound = self.records.len();
    }

    /// Plays up to `now` and gives `orders`, without yet taking any of it to have happened.
    pub fn foresee(&self, now: WorldTime, orders: &[Order]) -> Foreseen {
        let (mut ahead, mut game) = (self.game.clone(), self.game.clone());
        let mut records = Vec::new();
        let mut keep_up = |ahead: &Game| {
            if ahead.world().seq() > game.world().seq() {
                game = ahead.clone();
            }
        };
        while ahead.step(now, &mut records) {
            keep_up(&ahead);
        }
        let replies = orders.iter().map(|order| ahead.send(order, &mut records)).collect();
        keep_up(&ahead);
        Foreseen { game, records, replies }
    }

    /// Takes `foreseen` to have happened, and checks that the shard `made` just that.
    pub fn confirm(&mut self, foreseen: Foreseen, made: &[Record]) -> Result {
        let first = self.records.len();
        self.records.extend(foreseen.records);
        self.game = foreseen.game;
        self.audit()?;
        agree(&self.records[first..], made)
    }

    pub fn audit(&mut self) -> Result {
        let new = &self.records[self.audit.world().seq() as usize..];
        Ok(new.iter().try_for_each(|record| self.audit.follow(record))?)
    }

    /// Checks a world that was rebuilt from the disk against the one that the records lead to.
    pub fn recognise(&mut self, rebuilt: &World) -> Result {
        Ok(self.audit.restart_as(rebuilt)?)
    }

    /// A scenario of the turn that went wrong: one that fails if the fault is in the rules.
    pub fn scenario(&self) -> Option<String> {
        let (end, orders) = &self.trying;
        let stretch = |from: usize, records: &[Record], end| {
            let mut world = World::default();
            self.records[..from].iter().for_each(|record| world.apply(record));
            let start = world.time();
            Stretch::new(world, start, records.to_vec(), start.max(end))
        };
        // What the bots ordered on the way is in the records, if the turn got as far as making any.
        let played = &self.records[self.sound..];
        let unlogged = if played.is_empty() { &orders[..] } else { &[] };
        let failing = stretch(self.sound, played, *end).extract_fault(unlogged);
        let latest = || {
            let (subject, name) = self.records.iter().rev().find_map(|r| r.subjects().last())?;
            let founded = self.records.partition_point(|record| {
                record.cause().is_some() && record.time() == WorldTime::ZERO || record.seq() == 1
            });
            let path = [subject.collection(), name].into_iter().collect();
            stretch(founded, &self.records[founded..], self.world().time()).extract(&path).ok()
        };
        failing.ok().or_else(latest).map(|extract| extract.scenario)
    }
}

/// Checks that the shard's records are the oracle's.
pub(super) fn agree(expected: &[Record], made: &[Record]) -> Result {
    let tell = |record: Option<&Record>| json!(record.and_then(|record| record.describe(None)));
    let differing =
        (0..expected.len().max(made.len())).find(|&at| expected.get(at) != made.get(at));
    insist(differing.is_none(), || {
        let [expected, made] =
            [expected, made].map(|records| tell(records.get(differing.unwrap_or(0))));
        format!("the shard has the record {made}, where an undisturbed world has {expected}")
    })
}
