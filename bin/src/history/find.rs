//! When a condition held.

use std::fmt;
use std::ops::RangeInclusive;
use std::time::SystemTime;

use holdfast_world::{Path, Subject, WorldTime};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value;

use super::calendar::local;
use super::lookout::{Hit, Lookout, Quarry};
use super::scene::{ANY, expand};
use super::telling::brief;
use super::{Condition, History, Moment, Point, Result, Told};

/// Which way a search goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From the earliest point, to the first at which the condition held.
    Forward,
    /// From the latest point, to the last at which it held.
    Backward,
}

/// A point at which a condition held.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Found {
    /// The last record by then.
    pub seq: u64,
    /// The world time. A stock can cross a line between records.
    pub time: WorldTime,
    /// The real time, if the log has clock marks.
    #[serde(serialize_with = "super::calendar::rfc3339")]
    pub real: Option<SystemTime>,
    /// The path for which it held, with a name for each `*`.
    pub path: String,
    /// The value there and then.
    pub value: Option<Value>,
    /// From a search backwards, where the stretch began in which it held.
    pub since: Option<Point>,
    /// Whether it holds for that path at the end of the range searched.
    pub holds_at_end: bool,
    /// The record that brought it about, unless time alone did or the search went backwards.
    pub record: Option<Told>,
}

impl History {
    /// The first or the last point from `from` to `to` at which `condition` held, if it ever did.
    pub fn find(
        &self,
        condition: &Condition,
        direction: Direction,
        from: Point,
        to: Point,
    ) -> Result<Option<Found>> {
        let end = self.seek(to)?;
        let holds_in = |world: &_, time, path: &_| {
            condition.read(self.value(world, time, path).as_ref()).holds
        };
        self.refuse_misfit(condition, end.world())?;
        let Some((mut point, path)) =
            self.search(condition, direction, Quarry::Holding, from..=to)?
        else {
            return self.refuse_stranger(&condition.path, to.seq).map(|()| None);
        };
        let (world, calendar) = (self.world_at(point.seq)?, self.calendar()?);
        let (mut since, mut record) = (None, None);
        if direction == Direction::Backward {
            // As a world time, the instant of the record that ended it would mean after that record.
            let earlier = WorldTime::from_millis(point.time.millis().saturating_sub(1));
            let is_cut_short = point < to && self.seq_at(point.time)? > point.seq;
            if is_cut_short
                && earlier >= world.time().max(from.time)
                && holds_in(&world, earlier, &path)
            {
                point.time = earlier;
            }
            let (alone, nowhere) = (condition.at(path.clone()), Point { seq: 0, ..point });
            let onset = self.search(&alone, direction, Quarry::Onset(nowhere), from..=point)?;
            since = Some(onset.map_or(from, |(onset, _)| onset));
        } else if world.time() == point.time {
            let before = self.world_at(point.seq - 1)?;
            if point.seq == 1 || !holds_in(&before, point.time, &path) {
                record = Some(Told::of(&self.record(point.seq)?, &calendar));
            }
        }
        Ok(Some(Found {
            seq: point.seq,
            time: point.time,
            real: calendar.real_at(point),
            value: self.value(&world, point.time, &path),
            since,
            holds_at_end: holds_in(end.world(), to.time, &path),
            path: path.to_string(),
            record,
        }))
    }

    /// Sweeps the stretches between snapshots, several at a time, until one has a hit.
    fn search(
        &self,
        condition: &Condition,
        direction: Direction,
        quarry: Quarry,
        range: RangeInclusive<Point>,
    ) -> Result<Option<Hit>> {
        let (from, to) = range.into_inner();
        if from > to {
            return Ok(None);
        }
        let inner = self.snapshots()?.into_iter().filter(|seq| from.seq < *seq && *seq < to.seq);
        let cuts: Vec<u64> = inner.collect();
        let cut = |seq: Option<&u64>, or: Point| -> Result<Point> {
            seq.map_or(Ok(or), |&seq| Ok(Point { seq, time: self.time_of(seq)? }))
        };
        let sweep = |&stretch: &usize| {
            let start = cut(stretch.checked_sub(1).and_then(|before| cuts.get(before)), from)?;
            Lookout::new(self, condition, direction, quarry, start)
                .sweep(cut(cuts.get(stretch), to)?)
        };
        let mut stretches: Vec<usize> = (0..=cuts.len()).collect();
        if direction == Direction::Backward {
            stretches.reverse();
        }
        let mut waves = stretches.chunks(rayon::current_num_threads());
        let first = waves.find_map(|wave| wave.par_iter().find_map_first(|s| sweep(s).transpose()));
        first.transpose()
    }

    /// The nearest point beyond `here` at which `condition` comes to hold.
    pub(super) fn onset(
        &self,
        condition: &Condition,
        direction: Direction,
        here: Point,
    ) -> Result<Option<Hit>> {
        let range = match direction {
            Direction::Forward => here..=self.end()?,
            Direction::Backward => self.locate(&Moment::Record(1))?..=here,
        };
        self.search(condition, direction, Quarry::Onset(here), range)
    }

    /// Refuses a condition that is mistyped, going by the first few things that it matches.
    pub(super) fn refuse_misfit(
        &self,
        condition: &Condition,
        world: &holdfast_world::World,
    ) -> Result<()> {
        let fixed: Path = condition.path.parts().iter().take_while(|part| *part != ANY).collect();
        let paths = self.viewing(world, world.time(), |view| expand(&view, &condition.path));
        let Some(paths) = paths.ok().filter(|paths| !paths.is_empty()) else {
            return self.refuse_slip(world, &fixed);
        };
        let has_value = |path| Some((path, self.value(world, world.time(), path)?));
        match paths.iter().find_map(has_value) {
            Some((path, value)) => condition.check_against(path, &value),
            None => self.refuse_slip(world, &paths[0]),
        }
    }

    /// Refuses a path whose subject never was, or was and never had such a key.
    fn refuse_stranger(&self, path: &Path, seq: u64) -> Result<()> {
        let [top, name, ..] = path.parts() else { return Ok(()) };
        if !Subject::is_collection(top) || name == ANY {
            return Ok(());
        }
        match self.holders(top, name, seq).next().transpose()? {
            Some((last, _)) if !super::scene::is_pattern(path) => {
                self.refuse_slip(&self.world_at(last - 1)?, path)
            }
            Some(_) => Ok(()),
            None => Err(self.never_held(path, seq)),
        }
    }
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (point, value) = (Point { seq: self.seq, time: self.time }, brief(self.value.as_ref()));
        let which = if self.since.is_some() { "Last" } else { "First" };
        let real = self.real.map(|real| format!(" [{}]", local(real))).unwrap_or_default();
        let is_whole = self.value.as_ref().is_some_and(Value::is_object);
        let value = if is_whole { String::new() } else { format!(" is {value}") };
        writeln!(f, "{which} held at {point}{real}: {}{value}.", self.path)?;
        if let Some(record) = &self.record {
            writeln!(f, "{record}")?;
        }
        if let Some(since) = self.since {
            writeln!(f, "It had held since {since}.")?;
        }
        f.write_str(if self.holds_at_end { "It holds at the end." } else { "It no longer holds." })
    }
}
