//! Watching a formula over one stretch of the log.
//!
//! It is read on both sides of each record that writes a row which it read. Between two readings
//! each number only rises or falls, so the time between them is halved until no test can turn in
//! either half. That is how a stock is caught crossing a line, to the millisecond.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use holdfast_world::{Record, Subject, View, WorldTime};

use super::looking::{Binding, Look, Plan};
use crate::history::{Error, Point, Result, Viewpoint};
use crate::index::{Follower, Side};

/// A stretch in which a formula held for one binding.
#[derive(Clone, Debug)]
pub(super) struct Spell {
    pub binding: Binding,
    pub from: Point,
    pub to: Point,
    /// Whether it already held where the sweep began.
    pub came_before: bool,
    /// Whether it still held where the sweep ended.
    pub goes_on: bool,
}

/// What one watcher reads the formula for.
#[derive(Clone)]
enum Thing {
    None,
    Subject(Subject),
    Battle(u64),
}

struct Watcher {
    thing: Thing,
    time: WorldTime,
    look: Look,
}

pub(super) struct Sweep<'a> {
    viewpoint: &'a Viewpoint,
    plan: &'a Plan,
    follower: Follower,
    watchers: Vec<Watcher>,
    watched: BTreeSet<Subject>,
    /// The time of the record that it began after, and of each since.
    times: Vec<WorldTime>,
    start: Point,
    /// The spells that have not ended, by watcher and binding.
    open: BTreeMap<(usize, Binding), Spell>,
    spells: Vec<Spell>,
    failure: Cell<Option<Error>>,
}

impl<'a> Sweep<'a> {
    /// The spells from `from` to `to`, in the order that they began. The sweep ends early once one
    /// has begun that `is_enough`, and the ends that it then gives mean nothing.
    pub fn run(
        viewpoint: &'a Viewpoint,
        plan: &'a Plan,
        (from, mut to): (Point, Point),
        is_enough: impl Fn(&Spell) -> bool,
    ) -> Result<Vec<Spell>> {
        let world = viewpoint.history.world_at(from.seq)?;
        let subjects: Vec<Subject> = plan.things().iter().flat_map(|_| world.subjects()).collect();
        let (watchers, watched, open, spells, failure) = Default::default();
        let (times, follower, start) = (vec![world.time()], Follower::new(world), from);
        let mut sweep = Sweep {
            viewpoint,
            plan,
            follower,
            watchers,
            watched,
            times,
            start,
            open,
            spells,
            failure,
        };
        if plan.has_a_test_of_nothing() {
            sweep.enter(Thing::None, from, None);
        }
        subjects.into_iter().for_each(|subject| sweep.enter_subject(subject, from));
        sweep.open.values_mut().for_each(|spell| spell.came_before = true);

        let (mut reached, mut begun) = (from, 0);
        for record in viewpoint.history.records(from.seq + 1..=to.seq)? {
            let all = sweep.open.len() + sweep.spells.len();
            if std::mem::replace(&mut begun, all) != all
                && sweep.open.values().chain(&sweep.spells).any(&is_enough)
            {
                to = reached;
                break;
            }
            let record = record?;
            sweep.add(&record);
            reached = Point { seq: record.seq(), time: record.time() };
        }
        sweep.follow_turns(to.time);
        (0..sweep.watchers.len()).for_each(|watcher| sweep.drift(watcher, to.time));
        let Sweep { open, mut spells, failure, .. } = sweep;
        spells.extend(open.into_values().map(|spell| Spell { to, goes_on: true, ..spell }));
        spells.sort_by(|a, b| (a.from, &a.binding).cmp(&(b.from, &b.binding)));
        failure.into_inner().map_or(Ok(spells), Err)
    }

    fn add(&mut self, record: &Record) {
        let point = Point { seq: record.seq(), time: record.time() };
        self.follow_turns(point.time);
        let mut touched = self.follower.foresee(record);
        // The state holds no battles, so nothing else tells that one has come to be.
        let is_of_battles =
            |path: &holdfast_world::Path| path.parts()[0].eq_ignore_ascii_case("battles");
        if record.battles().next().is_some()
            && self.plan.things() != Some("battles")
            && self.plan.formula.paths().any(is_of_battles)
        {
            touched = (0..self.watchers.len()).collect();
        }
        let eve = Point { seq: point.seq - 1, ..point };
        for watcher in touched {
            self.drift(watcher, point.time);
            let look = self.watch(watcher, Side::After, point.time);
            self.turn(watcher, look, (eve, point), Side::After);
        }
        record.subjects().for_each(|(subject, _)| self.enter_subject(subject, point));
        // A battle is a match only as it is fought.
        for battle in record.battles().filter(|_| self.plan.things() == Some("battles")) {
            let watcher = self.enter(Thing::Battle(battle.number()), point, Some(record));
            let look = std::mem::take(&mut self.watchers[watcher].look);
            let ended =
                look.into_iter().filter_map(|(binding, _)| self.open.remove(&(watcher, binding)));
            self.spells.extend(ended);
            self.watchers.pop();
        }
        self.follower.pass(record);
        self.times.push(point.time);
    }

    fn enter_subject(&mut self, subject: Subject, point: Point) {
        if self.plan.things() == Some(subject.collection()) && self.watched.insert(subject) {
            self.enter(Thing::Subject(subject), point, None);
        }
    }

    fn enter(&mut self, thing: Thing, point: Point, record: Option<&Record>) -> usize {
        let watcher = self.watchers.len();
        self.watchers.push(Watcher { thing, time: point.time, look: Look::new() });
        let look = match record {
            Some(_) => self.peek(watcher, Side::After, point.time, record),
            None => self.watch(watcher, Side::After, point.time),
        };
        self.turn(watcher, look, (point, point), Side::After);
        watcher
    }

    fn follow_turns(&mut self, time: WorldTime) {
        while let Some((watcher, turn)) = self.follower.next_turn(time) {
            let eve = WorldTime::from_millis(turn.millis() - 1);
            if self.watchers[watcher].time < eve {
                let look = self.peek(watcher, Side::Before, eve, None);
                self.narrow(watcher, eve, look);
            }
            self.drift(watcher, turn);
        }
    }

    /// Follows what time alone does until `time`.
    fn drift(&mut self, watcher: usize, time: WorldTime) {
        if self.watchers[watcher].time < time {
            let look = self.watch(watcher, Side::Before, time);
            self.narrow(watcher, time, look);
        }
    }

    /// Takes a watcher on to its `look` at `time`, through every turn on the way.
    fn narrow(&mut self, watcher: usize, time: WorldTime, look: Look) {
        let Watcher { time: last, look: seen, .. } = &self.watchers[watcher];
        if self.plan.is_steady(seen, &look) {
            (self.watchers[watcher].time, self.watchers[watcher].look) = (time, look);
        } else if last.millis() + 1 == time.millis() {
            let seq = self.start.seq + self.times[1..].partition_point(|it| *it < time) as u64;
            self.turn(
                watcher,
                look,
                (Point { seq, time: *last }, Point { seq, time }),
                Side::Before,
            );
        } else {
            let middle = WorldTime::from_millis(last.millis().midpoint(time.millis()));
            let between = self.peek(watcher, Side::Before, middle, None);
            self.narrow(watcher, middle, between);
            self.narrow(watcher, time, look);
        }
    }

    /// Takes a watcher from its last look, which stood until `eve`, to a new one at `point`.
    fn turn(&mut self, watcher: usize, look: Look, (eve, point): (Point, Point), side: Side) {
        let before = std::mem::take(&mut self.watchers[watcher].look);
        let begun = |binding: &Binding| {
            let binding = binding.clone();
            Spell { binding, from: point, to: point, came_before: false, goes_on: false }
        };
        let readings = |look: &'_ Look, binding: &Binding| {
            let place = look.binary_search_by(|(own, _)| own.cmp(binding)).ok()?;
            Some(self.plan.holds(&look[place].1, true))
        };
        for (binding, was) in &before {
            let holds = readings(&look, binding);
            // What has gone matches at the instant of its going, if it is that which is sought.
            let holds_as_gone = holds.is_none() && binding.iter().all(Option::is_some) && {
                let read = |view: View| self.plan.read(view, binding);
                self.plan.holds(&self.viewing(side, point.time, None, read), false)
            };
            if holds != Some(true) && self.plan.holds(was, true) {
                let spell = self.open.remove(&(watcher, binding.clone()));
                let to = if holds_as_gone { point } else { eve };
                self.spells.extend(spell.map(|spell| Spell { to, ..spell }));
            } else if holds_as_gone {
                self.spells.push(begun(binding));
            }
        }
        for (binding, _) in look.iter().filter(|(_, is)| self.plan.holds(is, true)) {
            if readings(&before, binding) != Some(true) {
                self.open.insert((watcher, binding.clone()), begun(binding));
            }
        }
        (self.watchers[watcher].time, self.watchers[watcher].look) = (point.time, look);
    }

    fn watch(&mut self, watcher: usize, side: Side, time: WorldTime) -> Look {
        let (viewpoint, plan, thing) = (self.viewpoint, self.plan, &self.watchers[watcher].thing);
        let battles = battles_of(viewpoint, None, &self.failure);
        self.follower.watch(watcher, side, time, |view| {
            thing.look(plan, view.seen_by(viewpoint.lord).with_battles(&battles))
        })
    }

    fn peek(&self, watcher: usize, side: Side, time: WorldTime, record: Option<&Record>) -> Look {
        self.viewing(side, time, record, |view| self.watchers[watcher].thing.look(self.plan, view))
    }

    fn viewing<T>(
        &self,
        side: Side,
        time: WorldTime,
        record: Option<&Record>,
        read: impl FnOnce(View) -> T,
    ) -> T {
        let battles = battles_of(self.viewpoint, record, &self.failure);
        let view = self.follower.world(side).view_back(time);
        read(view.seen_by(self.viewpoint.lord).with_battles(&battles))
    }
}

/// A way to fetch battles, from `record` if they are there.
fn battles_of<'a>(
    viewpoint: &'a Viewpoint,
    record: Option<&'a Record>,
    failure: &'a Cell<Option<Error>>,
) -> impl Fn(u64) -> Option<holdfast_world::Reported> {
    move |number| {
        let near = record.and_then(|it| it.reported(number));
        let far = || viewpoint.history.reported(number).map_err(|e| failure.set(Some(e))).ok()?;
        near.or_else(far)
    }
}

impl Thing {
    fn look(&self, plan: &Plan, view: View) -> Look {
        let name = match self {
            Thing::None => return plan.look(view, None),
            Thing::Subject(subject) => view.known_as(*subject),
            Thing::Battle(number) => Some(number.to_string())
                .filter(|it| view.peek(&["battles", it].into_iter().collect()).is_some()),
        };
        name.map_or(Look::new(), |name| plan.look(view, Some(name)))
    }
}
