//! When a condition held.

mod looking;
mod search;
mod skipping;
mod sweep;

use std::fmt;
use std::time::SystemTime;

use holdfast_world::{Path, Subject, WorldTime};
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use self::looking::Plan;
use self::search::Search;
use super::calendar::local;
use super::condition::Formula;
use super::scene::{ANY, is_pattern};
use super::telling::{brief, count};
use super::{Condition, History, Moment, Point, Result, Told, Viewpoint};

/// Which way a search goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From the earliest point, to the first at which the condition held.
    Forward,
    /// From the latest point, to the last at which it held.
    Backward,
}

/// A point at which a condition held.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Found {
    /// The last record by then.
    pub seq: u64,
    /// The world time. A stock can cross a line between records.
    pub time: WorldTime,
    /// The real time, if the log has clock marks.
    #[serde(serialize_with = "super::calendar::rfc3339")]
    #[schema(required, value_type = Option<String>, format = DateTime)]
    pub real: Option<SystemTime>,
    /// The path for which it held, with a name for each `*`: the first with a `*`, or else the first.
    pub path: String,
    /// The value there and then: any JSON.
    #[schema(required)]
    pub value: Option<Value>,
    /// Each of the condition's paths, with its value then, which is any JSON.
    #[schema(value_type = std::collections::BTreeMap<String, Value>)]
    pub values: serde_json::Map<String, Value>,
    /// From a search backwards, where the stretch began in which it held.
    #[schema(required)]
    pub since: Option<Point>,
    /// Whether it holds for that path at the end of the range searched.
    pub holds_at_end: bool,
    /// The record that brought it about, unless time alone did or the search went backwards.
    #[schema(required)]
    pub record: Option<Told>,
}

/// Every stretch in which a condition held, in the order that they began. It serializes as a list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
#[non_exhaustive]
pub struct Periods {
    /// The stretches. Those of different paths may overlap.
    pub periods: Vec<Period>,
}

/// A stretch throughout which a condition held.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Period {
    /// The path for which it held, with a name for each `*`.
    pub path: String,
    /// The first point at which it held.
    pub from: Point,
    /// The last.
    pub to: Point,
    /// Whether that is only where the search ended.
    pub holds_at_end: bool,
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
        self.through_eyes_of(None).find(condition, direction, from, to)
    }

    /// Every stretch from `from` to `to` in which `condition` held.
    pub fn find_all(&self, condition: &Condition, from: Point, to: Point) -> Result<Periods> {
        self.through_eyes_of(None).find_all(condition, from, to)
    }
}

impl Viewpoint {
    /// [`History::find`], by what was seen from here.
    pub fn find(
        &self,
        condition: &Condition,
        direction: Direction,
        from: Point,
        to: Point,
    ) -> Result<Option<Found>> {
        let plan = Plan::of(self.history.formula(condition)?);
        let search = self.checked_search(&plan, from, to)?;
        let spell = if direction == Direction::Forward { search.first() } else { search.last() };
        let Some(spell) = spell? else { return Ok(None) };
        let point = if direction == Direction::Forward { spell.from } else { spell.to };
        let history = &self.history;
        let (worlds, end) = rayon::join(
            || -> Result<_> {
                let before = history.world_at(point.seq - 1)?;
                Ok((history.advance(before.clone(), point.seq)?, before))
            },
            || history.world_at(to.seq),
        );
        let ((world, before), calendar) = (worlds?, history.calendar()?);
        let holds = |world: &_, time| self.holds(&plan, &spell.binding, world, time);
        let is_brought_about = direction == Direction::Forward
            && world.time() == point.time
            && (point.seq == 1 || !holds(&before, point.time)?);
        let record = is_brought_about.then(|| history.record(point.seq)).transpose()?;
        let seen = |path: Path| (path.to_string(), self.value(&world, point.time, &path));
        let values =
            plan.formula.paths().filter_map(|path| plan.fill(path, &spell.binding)).map(seen);
        let (path, value) = seen(plan.lead(&spell.binding));
        Ok(Some(Found {
            seq: point.seq,
            time: point.time,
            real: calendar.real_at(point),
            path,
            value,
            values: values.map(|(path, value)| (path, value.unwrap_or_default())).collect(),
            since: (direction == Direction::Backward).then_some(spell.from),
            holds_at_end: holds(&end?, to.time)?,
            record: record.and_then(|record| match self.lord {
                Some(lord) => Told::to(lord, &record, &calendar),
                None => Some(Told::of(&record, &calendar)),
            }),
        }))
    }

    /// [`History::find_all`], by what was seen from here.
    pub fn find_all(&self, condition: &Condition, from: Point, to: Point) -> Result<Periods> {
        let plan = Plan::of(self.history.formula(condition)?);
        let spells = self.checked_search(&plan, from, to)?.all()?.into_iter();
        let periods = spells.map(|spell| Period {
            path: plan.lead(&spell.binding).to_string(),
            from: spell.from,
            to: spell.to,
            holds_at_end: spell.goes_on,
        });
        Ok(Periods { periods: periods.collect() })
    }

    /// The nearest point beyond `here` at which `formula` comes to hold, and for which path.
    pub(super) fn onset(
        &self,
        formula: &Formula,
        direction: Direction,
        here: Point,
    ) -> Result<Option<(Point, Path)>> {
        let (from, to) = match direction {
            Direction::Forward => (here, self.history.end()?),
            Direction::Backward => (self.history.locate(&Moment::Record(1))?, here),
        };
        let plan = Plan::of(formula.clone());
        let spell = Search::new(self, &plan, from, to)?.onset(direction, here)?;
        Ok(spell.map(|spell| (spell.from, plan.lead(&spell.binding))))
    }

    /// A search for `plan`, unless that is mistyped. The world is not loaded for what the index has
    /// seen to be numbers.
    fn checked_search<'a>(&'a self, plan: &'a Plan, from: Point, to: Point) -> Result<Search<'a>> {
        if let Some(stray) =
            [from, to].iter().find(|it| !(1..=self.history.last_seq()).contains(&it.seq))
        {
            return Err(self.history.outside(format!("there is no record {}", stray.seq)));
        }
        let search = Search::new(self, plan, from, to)?;
        if self.lord.is_some() || !search.is_known_to_fit() {
            plan.formula.paths().try_for_each(|path| self.refuse_stranger(path, to.seq))?;
            self.refuse_misfit(&plan.formula, &self.seek(to)?)?;
        }
        Ok(search)
    }

    /// Refuses a path whose subject never was, or was and never had such a key.
    pub(super) fn refuse_stranger(&self, path: &Path, seq: u64) -> Result<()> {
        let [top, name, ..] = path.parts() else { return Ok(()) };
        let is_secret = ["armies", "matches"].iter().any(|it| top.eq_ignore_ascii_case(it));
        if !Subject::is_collection(top) || name == ANY || is_secret && self.lord.is_some() {
            return Ok(());
        }
        let history = &self.history;
        match history.holders(top, name, u64::MAX).next().transpose()? {
            Some((last, _)) if is_secret && !is_pattern(path) => {
                self.refuse_slip(&history.world_at(last - 1)?, path)
            }
            Some(_) => Ok(()),
            None if top.eq_ignore_ascii_case("provinces")
                && history.was_ever_named(None, name)? =>
            {
                Ok(())
            }
            None => Err(history.never_held(path, seq)),
        }
    }
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let point = Point { seq: self.seq, time: self.time };
        let which = if self.since.is_some() { "Last" } else { "First" };
        let real = self.real.map(|real| format!(" [{}]", local(real))).unwrap_or_default();
        let said = |(path, value): (&String, &Value)| match value {
            Value::Object(_) => path.clone(),
            _ if *path == self.path => format!("{path} is {}", brief(self.value.as_ref())),
            _ => format!("{path} is {}", brief(Some(value))),
        };
        let values: Vec<String> = self.values.iter().map(said).collect();
        writeln!(f, "{which} held at {point}{real}: {}.", values.join(", "))?;
        if let Some(record) = &self.record {
            writeln!(f, "{record}")?;
        }
        if let Some(since) = self.since {
            writeln!(f, "It had held since {since}.")?;
        }
        f.write_str(if self.holds_at_end { "It holds at the end." } else { "It no longer holds." })
    }
}

impl fmt::Display for Periods {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Period { path, from, to, holds_at_end } in &self.periods {
            match (holds_at_end, from == to) {
                (true, _) => writeln!(f, "{path}: from {from} to the end")?,
                (false, true) => writeln!(f, "{path}: at {from}")?,
                (false, false) => writeln!(f, "{path}: from {from} to {to}")?,
            }
        }
        write!(f, "It held {}.", count(self.periods.len(), "time"))
    }
}
