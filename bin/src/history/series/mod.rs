//! A value at even steps of time.

mod chart;

use std::collections::BTreeMap;
use std::fmt;

use holdfast_world::{Path, Span, World, WorldTime};
use rayon::prelude::*;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};
use utoipa::ToSchema;

pub(crate) use self::chart::escaped;
use super::scene::{ANY, is_pattern};
use super::telling::{brief, inline};
use super::{Error, History, Point, Result, Viewpoint};
use crate::index::values::Summary;

/// The most samples in one series, and the most values in all of them together.
const MOST_SAMPLES: u64 = 100_000;
const MOST_VALUES: usize = 5_000_000;

/// How a value is sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sampling {
    /// The first sample is of this point's time, with all that happened at it.
    pub from: Point,
    /// No sample is later than this.
    pub to: Point,
    /// The time between two samples.
    pub every: Span,
    /// Whether each sample is the sum of all the numbers at or under the path.
    pub sum: bool,
}

impl Sampling {
    /// Samples of the value itself.
    pub fn new(from: Point, to: Point, every: Span) -> Sampling {
        Sampling { from, to, every, sum: false }
    }

    /// How many samples that makes.
    pub fn count(&self) -> u64 {
        let length = self.to.time.since(self.from.time).millis();
        length.checked_div(self.every.millis()).map_or(0, |steps| steps + 1)
    }
}

/// A value through time. It serializes as the list of its samples.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Series {
    /// The path asked about.
    pub path: String,
    /// Whether the samples are sums.
    pub is_sum: bool,
    /// In order of time.
    pub samples: Vec<Sample>,
}

/// A value at one time.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Sample {
    /// The world time.
    pub time: WorldTime,
    /// The value then, as any JSON, or null if there was none. For a path with a `*` it is a table
    /// by path, unless it is a sum.
    pub value: Value,
}

impl History {
    /// The value at `path`, at even steps of world time.
    pub fn series(&self, path: &Path, sampling: &Sampling) -> Result<Series> {
        self.through_eyes_of(None).series(path, sampling)
    }
}

impl Viewpoint {
    /// [`History::series`], as it was seen from here.
    pub fn series(&self, path: &Path, sampling: &Sampling) -> Result<Series> {
        let (history, Sampling { from, to, every, sum }) = (&self.history, *sampling);
        let refuse = |why: String| Err(Error::Invalid(why));
        match sampling.count() {
            _ if from > to => {
                return refuse(format!("it would begin at {from}, after its end at {to}"));
            }
            0 => return refuse("the time between two samples must be more than 0".into()),
            count if count > MOST_SAMPLES => {
                return refuse(format!(
                    "that is {count} samples, over {MOST_SAMPLES}: take them less often"
                ));
            }
            _ => {}
        }
        let scene = self.seek(to)?;
        let example = self.example(path, &scene)?;
        self.refuse_stranger(path, to.seq)?;
        let widest =
            if sum { 1 } else { scene.get(path).map_or(1, |value| leaves(&value).count()) };
        if widest.saturating_mul(sampling.count() as usize) > MOST_VALUES {
            return refuse(format!(
                "that is over {MOST_VALUES} values: ask for fewer, or for their sum"
            ));
        }

        // Each stretch has the times from its start up to, but not at, its end.
        let times: Vec<WorldTime> =
            (0..sampling.count()).map(|n| from.time + every.times(n)).collect();
        let stretches = history.stretches(from.seq, to)?;
        let mut starts = vec![0];
        for stretch in &stretches[1..] {
            let start = history.end_of(stretch, stretch.after)?.time;
            starts.push(times.partition_point(|time| *time < start));
        }
        starts.push(times.len());
        let in_stretch = |place: usize| -> Result<Vec<Value>> {
            let (times, summary) =
                (&times[starts[place]..starts[place + 1]], &stretches[place].summary);
            let indexed = summary.as_ref().and_then(|it| self.indexed(path, sum, it, times));
            let (mut world, mut values) = (World::default(), Vec::new());
            for (&time, value) in
                times.iter().zip(indexed.unwrap_or_else(|| vec![None; times.len()]))
            {
                if let Some(value) = value {
                    values.push(value);
                    continue;
                }
                world = match history.seq_at(time)? {
                    seq if seq >= to.seq => scene.world().clone(),
                    seq => history.advance(world, seq)?,
                };
                values.push(self.sample(path, sum, &world, time)?);
            }
            Ok(values)
        };
        let values =
            (0..stretches.len()).into_par_iter().map(in_stretch).collect::<Result<Vec<_>>>()?;
        let values = values.into_iter().flatten();
        let samples: Vec<_> =
            times.iter().zip(values).map(|(&time, value)| Sample { time, value }).collect();
        if example.is_none() && self.lord.is_some() && samples.iter().all(|it| it.value.is_null()) {
            return Err(self.never_held(path, &scene));
        }
        Ok(Series { path: path.to_string(), is_sum: sum, samples })
    }

    fn sample(&self, path: &Path, sum: bool, world: &World, time: WorldTime) -> Result<Value> {
        let value = match self
            .scene(world.clone(), time)
            .map(|scene| is_pattern(path).then(|| scene.get(path)))
        {
            Ok(None) => self.value(world, time, path),
            Ok(Some(Err(Error::Path(_)))) | Err(_) => is_pattern(path).then(|| Map::new().into()),
            Ok(Some(value)) => Some(value?),
        };
        let Some(value) = value.as_ref().filter(|_| sum) else {
            return Ok(value.unwrap_or_default());
        };
        let (mut whole, mut fraction) = (0i128, None);
        for leaf in leaves(value).filter(|leaf| !leaf.is_null()) {
            match (leaf.as_number().and_then(|it| it.as_i128()), leaf.as_f64()) {
                (Some(number), _) => whole += number,
                (None, Some(number)) => *fraction.get_or_insert(0.0) += number,
                (None, None) => {
                    let why =
                        format!("{path} holds {}, and only numbers add up", brief(Some(leaf)));
                    return Err(Error::Invalid(why));
                }
            }
        }
        let exact = serde_json::Number::from_i128(whole).filter(|_| fraction.is_none());
        Ok(exact.map_or_else(|| (whole as f64 + fraction.unwrap_or(0.0)).into(), Value::Number))
    }

    /// Those of the samples at `times` that `summary` has.
    fn indexed(
        &self,
        path: &Path,
        sum: bool,
        summary: &Summary,
        times: &[WorldTime],
    ) -> Option<Vec<Option<Value>>> {
        let (members, parts) = (summary.members(path)?, path.parts());
        members.iter().all(|member| self.is_indexed(path, member)).then_some(())?;
        (sum || !is_pattern(&parts[2..].iter().collect())).then_some(())?;
        let whole_table = || summary.samples(&path.join(ANY), times).filter(|_| sum);
        let samples = summary.samples(path, times).or_else(whole_table)?;
        let value = |numbers: Vec<Option<u64>>| {
            let mut present =
                members.iter().zip(numbers).filter_map(|(it, number)| Some((it.name, number?)));
            let with = |name| {
                [parts[0].as_str(), name].into_iter().chain(parts[2..].iter().map(String::as_str))
            };
            Some(match (parts[1] == ANY, sum) {
                (true, true) => {
                    present.try_fold(0u64, |sum, (_, number)| sum.checked_add(number))?.into()
                }
                (true, false) => {
                    present.map(|(name, n)| (Path::from_iter(with(name)).to_string(), n)).collect()
                }
                (false, _) if !sum || !is_pattern(path) => {
                    present.next().map(|(_, number)| number).into()
                }
                (false, _) => present.next().map_or(0, |(_, number)| number).into(),
            })
        };
        Some(samples.into_iter().map(|numbers| numbers.and_then(value)).collect())
    }
}

/// The single values in `value`, at any depth.
fn leaves(value: &Value) -> Box<dyn Iterator<Item = &Value> + '_> {
    match value {
        Value::Array(items) => Box::new(items.iter().flat_map(leaves)),
        Value::Object(table) => Box::new(table.values().flat_map(leaves)),
        single => Box::new(std::iter::once(single)),
    }
}

impl Series {
    /// Each path that has had a single value, with that value in each sample.
    pub(crate) fn columns(&self) -> Vec<(String, Vec<&Value>)> {
        let (mut columns, mut places) = (Vec::new(), BTreeMap::new());
        let is_by_path = !self.is_sum && self.path.split('/').any(|part| part == ANY);
        for (row, sample) in self.samples.iter().enumerate() {
            let mut pending =
                vec![(if is_by_path { String::new() } else { self.path.clone() }, &sample.value)];
            while let Some((path, value)) = pending.pop() {
                if let Value::Object(table) = value {
                    let below = |key: &str| {
                        [path.as_str(), key].join(if path.is_empty() { "" } else { "/" })
                    };
                    pending.extend(table.iter().rev().map(|(key, value)| (below(key), value)));
                } else if !value.is_null() {
                    let place = *places.entry(path.clone()).or_insert(columns.len());
                    columns.extend(
                        (place == columns.len())
                            .then(|| (path, vec![&Value::Null; self.samples.len()])),
                    );
                    columns[place].1[row] = value;
                }
            }
        }
        if columns.is_empty() {
            vec![(self.path.clone(), vec![&Value::Null; self.samples.len()])]
        } else {
            columns
        }
    }

    /// Whether its samples are tables, which give several columns.
    pub(crate) fn has_tables(&self) -> bool {
        self.samples.iter().any(|sample| sample.value.is_object())
    }
}

impl Serialize for Series {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.samples.serialize(serializer)
    }
}

impl fmt::Display for Series {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let times: Vec<String> = self.samples.iter().map(|it| it.time.to_string()).collect();
        let width = times.iter().map(String::len).max().unwrap_or(0);
        for (path, values) in self.columns() {
            writeln!(f, "{}{path}", if self.is_sum { "The sum of " } else { "" })?;
            for (time, value) in times.iter().zip(&values) {
                writeln!(f, "  {time:>width$}  {}", inline(value))?;
            }
            writeln!(f, "\n{}", chart::in_blocks(&times, &values))?;
        }
        Ok(())
    }
}
