//! Folding records while many values are watched, and looking again only at those that may differ.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::hash::BuildHasherDefault;

use holdfast_world::{Mixer, Record, Row, Trace, View, World, WorldTime};

/// A world in replay, and what each of its watchers last read. Watchers are numbered from 0.
///
/// Which rows a record writes is known only once it is folded, and a watcher must see the world
/// before that too. So each record is folded twice: [ahead](Follower::foresee), and then for good.
pub(crate) struct Follower {
    behind: World,
    ahead: World,
    readers: HashMap<Row, Vec<u32>, BuildHasherDefault<Mixer>>,
    /// Each watcher's next turn. The queue may also hold turns that have been superseded.
    turns: Vec<Option<WorldTime>>,
    queue: BinaryHeap<Reverse<(WorldTime, usize)>>,
    trace: Trace,
}

/// Which side of the record in hand is looked at. Between records, they are the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Before,
    After,
}

impl Follower {
    pub fn new(world: World) -> Follower {
        let (readers, turns, queue, trace) = Default::default();
        Follower { behind: world.clone(), ahead: world, readers, turns, queue, trace }
    }

    pub fn world(&self, side: Side) -> &World {
        if side == Side::Before { &self.behind } else { &self.ahead }
    }

    /// Takes `record` in hand, and gives the watchers whose values it may change, in order.
    pub fn foresee(&mut self, record: &Record) -> Vec<usize> {
        self.ahead.apply_traced(record, &mut self.trace);
        if record.sets_rules() {
            return (0..self.turns.len()).collect();
        }
        let mut watchers = Vec::new();
        for row in &self.trace.rows {
            if let Some(readers) = self.readers.get_mut(row) {
                watchers.extend(readers.drain(..).map(|watcher| watcher as usize));
            }
        }
        watchers.sort_unstable();
        watchers.dedup();
        watchers
    }

    /// Is done with the record in hand.
    pub fn pass(&mut self, record: &Record) {
        self.behind.apply(record);
    }

    /// The next watcher whose value may turn back by `time`, and when. It should be looked at just
    /// before then, and then [watched](Follower::watch).
    pub fn next_turn(&mut self, time: WorldTime) -> Option<(usize, WorldTime)> {
        while let Some(&Reverse((turn, watcher))) = self.queue.peek().filter(|it| it.0.0 <= time) {
            self.queue.pop();
            if self.turns[watcher].take_if(|own| *own == turn).is_some() {
                return Some((watcher, turn));
            }
        }
        None
    }

    /// Has `watcher` read the world at `time`, and remembers what that depends on.
    pub fn watch<T>(
        &mut self,
        watcher: usize,
        side: Side,
        time: WorldTime,
        read: impl FnOnce(View) -> T,
    ) -> T {
        let world = if side == Side::Before { &self.behind } else { &self.ahead };
        let value = self.trace.of_reads(|| read(world.view_back(time)));
        for row in &self.trace.rows {
            let readers = self.readers.entry(*row).or_default();
            // A row that many read is seldom written, so a few may stand twice in its list.
            if !readers.iter().rev().take(32).any(|reader| *reader as usize == watcher) {
                readers.push(watcher as u32);
            }
        }
        if self.turns.len() <= watcher {
            self.turns.resize(watcher + 1, None);
        }
        if std::mem::replace(&mut self.turns[watcher], self.trace.turn) != self.trace.turn {
            self.queue.extend(self.trace.turn.map(|turn| Reverse((turn, watcher))));
        }
        value
    }

    /// Stops telling of the turn of `watcher`, and says whether it had one.
    pub fn forgo_turn(&mut self, watcher: usize) -> bool {
        self.turns[watcher].take().is_some()
    }
}
