//! Why a value is what it is.

use std::fmt;

use holdfast_world::text::Name;
use holdfast_world::{Path, Record, WorldTime};
use serde::Serialize;
use serde_json::Value;

use super::changes::{Change, Origin};
use super::scene::is_pattern;
use super::telling::{brief, count};
use super::{Error, History, Inquest, Point, Result, Told};

/// A timer that sets itself again each day has a cause for every day of the world.
const LONGEST_CHAIN: usize = 200;

/// The record that last changed a value, and the chain of records behind it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Why {
    /// The path asked about.
    pub path: String,
    /// The point asked about.
    pub at: Point,
    /// The value at that point; none if it no longer exists.
    pub value: Option<Value>,
    /// The record that last changed it.
    pub seq: u64,
    /// That record's time.
    pub time: WorldTime,
    /// The value just before that record; none if it did not exist.
    pub before: Option<Value>,
    /// The value just after that record. Stock and recruits have gone on from there by themselves.
    pub after: Option<Value>,
    /// That record, then the one that set it off, and so on back to an order or the founding.
    pub chain: Vec<Told>,
    /// The record at which the chain goes on, if it is too long to give whole.
    pub chain_goes_on: Option<u64>,
    /// The last record since that altered how the value changes by itself, with its own chain.
    pub course: Vec<Told>,
    /// For a battle, what decided it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inquest: Option<Inquest>,
}

impl History {
    /// Why the value at `path` was what it was at `point`, or why there was none any more.
    pub fn why(&self, path: &Path, point: Point) -> Result<Why> {
        if is_pattern(path) {
            return Err(Error::Invalid(format!("{path} is many values: put a name for each *")));
        }
        let search = self.with_waypoints();
        let scene = search.seek(point)?;
        self.refuse_slip(scene.world(), path)?;
        let value = self.value(scene.world(), point.time, path);
        let Origin { change, course } = match path.parts() {
            [top, number, ..] if Name::same(top, "battles") => {
                let after = Some(scene.get(path)?);
                let change =
                    Change { seq: self.battle_numbered(number)?.0.seq(), before: None, after };
                Origin { change: Some(change), course: None }
            }
            _ => search.origin(path, scene.world(), point.time)?,
        };
        let Change { seq, before, after } =
            change.ok_or_else(|| self.never_held(path, point.seq))?;
        let (calendar, chain) = (self.calendar()?, self.causes(self.record(seq)?)?);
        let course = course.filter(|_| value != after).map(|seq| self.causes(self.record(seq)?));
        let tell = |chain: &[Record]| chain.iter().map(|link| Told::of(link, &calendar)).collect();
        Ok(Why {
            path: path.to_string(),
            at: point,
            value,
            seq,
            time: chain[0].time(),
            before,
            after,
            chain_goes_on: chain.last().and_then(Record::cause),
            chain: tell(&chain),
            course: tell(&course.transpose()?.unwrap_or_default()),
            inquest: self.inquest_at(path, None)?,
        })
    }

    /// `record`, the record that set its timer, and so on.
    pub(super) fn causes(&self, record: Record) -> Result<Vec<Record>> {
        let mut chain = vec![record];
        while chain.len() < LONGEST_CHAIN
            && let Some(cause) = chain.last().and_then(Record::cause)
        {
            chain.push(self.record(cause)?);
        }
        Ok(chain)
    }
}

impl fmt::Display for Why {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Why { path, at, seq, time, .. } = self;
        match &self.value {
            // A battle has a sentence that says more than the start of its report would.
            Some(value) if path.starts_with("battles/") && value["text"].is_string() => {
                writeln!(f, "{}.", value["text"].as_str().unwrap_or_default())?
            }
            Some(value) => writeln!(f, "{path} is {} at {at}.", brief(Some(value)))?,
            None => writeln!(f, "{path} no longer exists at {at}.")?,
        }
        write!(f, "Record {seq}, at {time}, ")?;
        match (&self.before, &self.after) {
            (None, Some(Value::Object(_))) if self.after == self.value => {
                writeln!(f, "brought it into being:")?
            }
            (None, after) => writeln!(f, "brought it into being as {}:", brief(after.as_ref()))?,
            (Some(Value::Object(_)), None) => writeln!(f, "ended it:")?,
            (before, None) => writeln!(f, "ended it; it was {}:", brief(before.as_ref()))?,
            (Some(before @ Value::Object(_)), Some(after)) => {
                writeln!(f, "last changed it:")?;
                let changed = super::diff::differences(&Path::default(), before, after);
                changed.iter().take(10).try_for_each(|change| writeln!(f, "  {change}"))?;
            }
            (before, after) => {
                let [before, after] = [before, after].map(|value| brief(value.as_ref()));
                writeln!(f, "changed it from {before} to {after}:")?;
            }
        }
        write_chain(f, &self.chain)?;
        if let Some(cause) = self.chain_goes_on {
            writeln!(f, "The chain goes on at record {cause}.")?;
        }
        if self.value != self.after {
            let [from, to] = [&self.after, &self.value].map(|value| brief(value.as_ref()));
            let by = if self.course.is_empty() { "." } else { ", on a course last set by:" };
            writeln!(f, "\nSince then time alone has taken it from {from} to {to}{by}")?;
        }
        write_chain(f, &self.course)?;
        self.inquest.iter().try_for_each(|inquest| write!(f, "\n{inquest}"))
    }
}

/// Writes a chain, folding the runs of uneventful links in a long one, such as a march's legs.
fn write_chain(f: &mut fmt::Formatter<'_>, chain: &[Told]) -> fmt::Result {
    const NEAREST_SHOWN: usize = 3;
    let is_shown = |place: usize| {
        place < NEAREST_SHOWN || place + 1 == chain.len() || !chain[place].battles.is_empty()
    };
    let places: Vec<usize> = (0..chain.len()).collect();
    for run in places.chunk_by(|a, b| !is_shown(*a) && !is_shown(*b)) {
        if run[0] == 1 {
            writeln!(f, "That came of:")?;
        }
        match run {
            [place] => writeln!(f, "{}", chain[*place])?,
            _ => writeln!(f, "{:>7}  ({} on the way)", "...", count(run.len(), "more record"))?,
        }
    }
    Ok(())
}
