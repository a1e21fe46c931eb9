//! Finding the records that changed a value, and when time last did.
//!
//! A stretch is replayed unless the index says that the value stood still in it. The value is read
//! on both sides of each record that writes a row which it was read from.

use holdfast_world::text::Name;
use holdfast_world::{Path, Record, Trace, World, WorldTime};
use rayon::prelude::*;
use serde_json::Value;

use super::{Point, Result, Viewpoint};
use crate::index::values::Stretch;
use crate::index::{ChangeKinds, Topic};

/// A record that changed a value there and then.
#[derive(Clone, Debug)]
pub(super) struct Change {
    pub record: Record,
    pub before: Option<Value>,
    pub after: Option<Value>,
    /// The world just after it.
    pub world: World,
}

/// What became of a value in one stretch.
pub(super) struct Course {
    pub changes: Vec<Change>,
    /// The last time that time alone changed it: the times between which it did, and the place among
    /// the `worlds` of the one that it did so in.
    pub drift: Option<(WorldTime, WorldTime, usize)>,
    /// The world at the start, and after each record that may have altered the value or its future.
    pub worlds: Vec<World>,
    pub end: World,
}

/// A value being read in a world that goes on.
struct Reader<'a> {
    viewpoint: &'a Viewpoint,
    path: &'a Path,
    course: Course,
    value: Option<Value>,
    time: WorldTime,
    read: Trace,
}

impl Viewpoint {
    /// Follows the value at `path` from `world` through record `last`, and on to `until`.
    pub(super) fn follow(
        &self,
        path: &Path,
        mut world: World,
        (last, until): (u64, Option<WorldTime>),
    ) -> Result<Course> {
        let (worlds, time, mut written) = (vec![world.clone()], world.time(), Trace::default());
        let course = Course { changes: Vec::new(), drift: None, worlds, end: World::default() };
        let mut reader =
            Reader { viewpoint: self, path, course, value: None, time, read: Trace::default() };
        reader.look(time);
        let is_of_battles = path.parts().first().is_some_and(|top| Name::same(top, "battles"));
        for record in self.history.records(world.seq() + 1..=last)? {
            let record = record?;
            reader.follow_turns(record.time(), &world);
            world.apply_traced(&record, &mut written);
            let is_read = |row| reader.read.rows.binary_search(row).is_ok();
            let brings_a_battle = is_of_battles && record.battles().next().is_some();
            if written.rows.iter().any(is_read) || record.sets_rules() || brings_a_battle {
                reader.drift_to(record.time());
                reader.course.worlds.push(world.clone());
                let before = reader.look(record.time());
                if before != reader.value {
                    let (after, world) = (reader.value.clone(), world.clone());
                    reader.course.changes.push(Change { record, before, after, world });
                }
            }
        }
        let until = until.unwrap_or(world.time());
        reader.follow_turns(until, &world);
        reader.drift_to(until);
        Ok(Course { end: world, ..reader.course })
    }

    /// The same, over a whole stretch.
    pub(super) fn replay(&self, path: &Path, stretch: &Stretch, to: Point) -> Result<Course> {
        let until = (stretch.last == to.seq).then_some(to.time);
        self.follow(path, self.history.world_at(stretch.after)?, (stretch.last, until))
    }

    /// Whether a record may have changed the value at `path` in `stretch`, and whether time may.
    pub(super) fn may_change_in(&self, path: &Path, stretch: &Stretch) -> [bool; 2] {
        let is_under = |top: &str| path.parts().first().is_some_and(|own| Name::same(own, top));
        let has = |topic, records| {
            self.history.mentions(topic, ChangeKinds::ANY, records).next().is_some()
        };
        // Of a season that has an end, only the leader changes by records of other kinds.
        let holds_a_leader = || {
            path.parts().get(1).is_none_or(|key| Name::same(key, "leader"))
                && has(Topic::season(), 1..=stretch.last)
        };
        let is_of_the_season = is_under("season") && !holds_a_leader();
        let follows_the_rules = ["rules", "time", "time_of_year"].into_iter().any(is_under);
        if self.lord.is_none() && (follows_the_rules || is_of_the_season) {
            let has = |topic| has(topic, stretch.after + 1..=stretch.last);
            let by_record = has(Topic::rules()) || is_of_the_season && has(Topic::season());
            return [by_record, !is_under("rules")];
        }
        self.may_change(path, stretch.summary.as_deref())
    }

    /// The courses of those of `stretches` that are `wanted`, in the order given. Several are
    /// replayed at a time, and no more than are taken.
    pub(super) fn courses<'a>(
        &'a self,
        path: &'a Path,
        stretches: impl Iterator<Item = &'a Stretch> + 'a,
        to: Point,
        wanted: impl Fn([bool; 2]) -> bool + 'a,
    ) -> impl Iterator<Item = Result<Course>> + 'a {
        let mut stretches =
            stretches.filter(move |it| wanted(self.may_change_in(path, it))).peekable();
        let wave = move || {
            let mut wave = vec![stretches.next()?];
            // A stretch that the index points to is most likely the one.
            while wave.len() < rayon::current_num_threads() && wave[0].summary.is_none() {
                let Some(next) = stretches.next_if(|it| it.summary.is_none()) else { break };
                wave.push(next);
            }
            Some(wave.into_par_iter().map(|it| self.replay(path, it, to)).collect::<Vec<_>>())
        };
        std::iter::from_fn(wave).flatten()
    }

    /// The records after `after` and up to `to` that changed the value at `path`, in order.
    pub(super) fn changes(&self, path: &Path, after: u64, to: Point) -> Result<Vec<Record>> {
        let stretches = self.history.stretches(after.max(1), to)?;
        let of_one = |stretch: &Stretch| -> Result<Vec<Record>> {
            let course =
                self.may_change_in(path, stretch)[0].then(|| self.replay(path, stretch, to));
            let changes = course.transpose()?.into_iter().flat_map(|course| course.changes);
            Ok(changes.map(|change| change.record).collect())
        };
        let later = stretches.par_iter().map(of_one).collect::<Result<Vec<_>>>()?;
        let first = if after == 0 { self.founded(path)? } else { None };
        Ok(first
            .map(|change| change.record)
            .into_iter()
            .chain(later.into_iter().flatten())
            .collect())
    }

    /// The first record after `after` that changes the value at `path`.
    pub(super) fn next_change(&self, path: &Path, after: u64) -> Result<Option<Change>> {
        let to = self.history.end()?;
        let stretches = self.history.stretches(after, to)?;
        let first =
            |course: Result<Course>| course.map(|it| it.changes.into_iter().next()).transpose();
        self.courses(path, stretches.iter(), to, |may| may[0]).find_map(first).transpose()
    }

    /// The last record up to `to` that made a change to the value at `path` which is `wanted`,
    /// leaving aside the founding.
    pub(super) fn last_change(
        &self,
        path: &Path,
        to: Point,
        wanted: impl Fn(&Change) -> bool,
    ) -> Result<Option<Change>> {
        let stretches = self.history.stretches(1, to)?;
        let last = |course: Result<Course>| {
            course.map(|it| it.changes.into_iter().rev().find(&wanted)).transpose()
        };
        self.courses(path, stretches.iter().rev(), to, |may| may[0]).find_map(last).transpose()
    }

    /// The founding, if it gave `path` a value.
    pub(super) fn founded(&self, path: &Path) -> Result<Option<Change>> {
        Ok(Some(self.founding(path)?).filter(|change| change.after.is_some()))
    }

    /// The founding, with any value that it gave `path`.
    pub(super) fn founding(&self, path: &Path) -> Result<Change> {
        let record = self.history.record(1)?;
        let mut world = World::default();
        world.apply(&record);
        let world = world.with_hindsight(self.history.hindsight()?);
        let after = self.value(&world, world.time(), path);
        Ok(Change { record, before: None, after, world })
    }
}

impl Reader<'_> {
    /// Reads the value at `time` in the latest world that matters to it, and gives what it was.
    fn look(&mut self, time: WorldTime) -> Option<Value> {
        let world = self.course.worlds.last().expect("a course starts with a world");
        let value = self.read.of_reads(|| self.viewpoint.value(world, time, self.path));
        self.read.rows.sort_unstable();
        self.time = time;
        std::mem::replace(&mut self.value, value)
    }

    fn drift_to(&mut self, time: WorldTime) {
        let since = self.time;
        if since < time && self.look(time) != self.value {
            self.course.drift = Some((since, time, self.course.worlds.len() - 1));
        }
    }

    /// After a turn the value may be read from other rows, so it is read in the `world` that is.
    fn follow_turns(&mut self, time: WorldTime, world: &World) {
        while let Some(turn) = self.read.turn.filter(|turn| self.time < *turn && *turn <= time) {
            self.drift_to(WorldTime::from_millis(turn.millis() - 1));
            self.course.worlds.push(world.clone());
            self.drift_to(turn);
        }
    }
}
