//! One paid piece of work, whose parts are done one after another.

use std::fmt;

use holdfast_battle::castle::Tile;

use crate::prelude::*;
use crate::ruleset::Ruleset;

/// A village works on one job from each of its queues at a time.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema,
)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Queue {
    Training,
    Building,
    Castle,
    Research,
}

impl Queue {
    pub const ALL: [Queue; 4] = [Queue::Training, Queue::Building, Queue::Castle, Queue::Research];
}

impl fmt::Display for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["training", "building", "castle", "research"][*self as usize])
    }
}

/// The order that a job came of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Task {
    Recruit,
    Build,
    Place,
    Repair,
    Research,
}

impl Task {
    pub fn queue(self) -> Queue {
        match self {
            Task::Recruit => Queue::Training,
            Task::Build => Queue::Building,
            Task::Place | Task::Repair => Queue::Castle,
            Task::Research => Queue::Research,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Job {
    /// Its place among all the jobs that its village has had, from 1.
    pub number: u64,
    pub task: Task,
    /// The unit, building, piece or research.
    pub kind: Key,
    pub count: u64,
    /// How many have been booked. More may be done by now: see [`Job::done_by`].
    pub booked: u64,
    pub begins: WorldTime,
    /// How long one takes. Never zero.
    pub each: Span,
    /// For all of them.
    pub paid: Counts,
    /// Of each piece, in the order they are done.
    pub tiles: Vec<Tile>,
    /// What a repair adds to each piece.
    pub hp: u32,
}

impl Job {
    /// A job that has yet to be given its number and its turn.
    pub fn new(task: Task, kind: &Key, count: u64, each: Span, paid: Counts) -> Job {
        let (kind, begins, tiles) = (kind.clone(), WorldTime::ZERO, Vec::new());
        Job { number: 0, task, kind, count, booked: 0, begins, each, paid, tiles, hp: 0 }
    }

    /// Whether it takes time, has something left to book, and is for something that the rules have.
    pub fn is_sound(&self, rules: &Ruleset) -> bool {
        let is_known = match self.task {
            Task::Recruit => rules.units.contains_key(&self.kind),
            Task::Build => rules.buildings.contains_key(&self.kind),
            Task::Research => rules.research.contains_key(&self.kind),
            Task::Place | Task::Repair => self.tiles.len() as u64 == self.count,
        };
        is_known && self.each > Span::ZERO && self.booked < self.count
    }

    pub fn cost_of(jobs: &[Job]) -> Counts {
        jobs.iter().flat_map(|job| job.paid.iter()).map(|(good, n)| (good.clone(), n)).collect()
    }

    pub fn tiles_left(&self, now: WorldTime) -> &[Tile] {
        self.tiles.get(self.done_by(now) as usize..).unwrap_or_default()
    }

    pub fn length(&self) -> Span {
        self.each.times(self.count)
    }

    pub fn ends(&self) -> WorldTime {
        self.begins + self.length()
    }

    /// A leave moves a job on in time, and what was done before it stays done.
    pub fn done_by(&self, now: WorldTime) -> u64 {
        (now.since(self.begins).millis() / self.each.millis()).max(self.booked).min(self.count)
    }

    /// How many are done by `now`, and not yet booked.
    pub fn fresh(&self, now: WorldTime) -> u64 {
        self.done_by(now).saturating_sub(self.booked)
    }

    /// When the next one after `now` is done.
    pub fn next(&self, now: WorldTime) -> WorldTime {
        self.begins + self.each.times((self.done_by(now) + 1).min(self.count))
    }

    pub fn time_left(&self, now: WorldTime) -> Span {
        self.ends().since(now.max(self.begins))
    }

    /// The share of what was paid that the work still to do makes up, rounded down.
    pub fn refund(&self, now: WorldTime) -> Counts {
        let [left, whole] = [self.time_left(now), self.length()].map(|s| u128::from(s.millis()));
        self.paid.map(|_, amount| (u128::from(amount) * left / whole) as u64)
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, count) = (self.kind.words(), self.count);
        match self.task {
            Task::Recruit => write!(f, "train {count} {kind}"),
            Task::Build | Task::Place => write!(f, "build {count} {kind}"),
            Task::Repair => write!(f, "repair {count} {kind}"),
            Task::Research => write!(f, "research {kind}"),
        }
    }
}
