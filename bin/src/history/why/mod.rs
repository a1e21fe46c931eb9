//! Why a value is what it is.

mod flow;
mod retracing;
mod wording;

use holdfast_world::text::Name;
use holdfast_world::{Path, WorldTime};
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

pub use self::flow::{Flow, Loss, Trend};
use super::scene::is_pattern;
use super::{Error, History, Inquest, Point, Result, Told, Viewpoint};

/// The record that last changed a value, and the chain of records behind it.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Why {
    /// The path asked about.
    pub path: String,
    /// The point asked about.
    pub at: Point,
    /// The value at that point, as any JSON; none if it no longer exists.
    #[schema(required)]
    pub value: Option<Value>,
    /// The record that last changed it or, if only time ever has, the one that set it going.
    pub seq: u64,
    /// That record's time.
    pub time: WorldTime,
    /// The value just before that record, as any JSON; none if it did not exist.
    #[schema(required)]
    pub before: Option<Value>,
    /// The value just after that record, as any JSON. Stock and recruits have gone on from there
    /// by themselves.
    #[schema(required)]
    pub after: Option<Value>,
    /// That record, then the one that set it off, and so on back to an order or the founding.
    pub chain: Vec<Told>,
    /// The record at which the chain goes on, if it is too long to give whole.
    #[schema(required)]
    pub chain_goes_on: Option<u64>,
    /// When it came to `value`, if time has taken it there from `after`.
    #[schema(required)]
    pub reached: Option<WorldTime>,
    /// The last record before then that altered how it changes by itself, with its own chain.
    pub course: Vec<Told>,
    /// For a store or its rate: whether it is full, and what the rate is made of.
    #[schema(required)]
    pub flow: Option<Flow>,
    /// For a battle, what decided it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inquest: Option<Inquest>,
}

impl History {
    /// Why the value at `path` was what it was at `point`, or why there was none any more.
    pub fn why(&self, path: &Path, point: Point) -> Result<Why> {
        self.through_eyes_of(None).why(path, point)
    }
}

impl Viewpoint {
    /// [`History::why`], as far as was known from here.
    pub fn why(&self, path: &Path, point: Point) -> Result<Why> {
        let history = &self.history;
        if is_pattern(path) {
            return Err(Error::Invalid(format!("{path} is many values: put a name for each *")));
        } else if !(1..=history.last_seq()).contains(&point.seq) {
            return Err(history.outside(format!("there is no record {}", point.seq)));
        }
        let origin = match path.parts() {
            [top, number, ..] if Name::same(top, "battles") => self.fought(path, number, point)?,
            _ => self.retrace(path, point)?,
        };
        let (calendar, change) = (history.calendar()?, &origin.change);
        let (chain, chain_goes_on) = self.chain(change.record.clone(), &calendar)?;
        let course = origin.course.map(|seq| self.chain(history.record(seq)?, &calendar));
        Ok(Why {
            path: path.to_string(),
            at: point,
            seq: change.record.seq(),
            time: change.record.time(),
            chain,
            chain_goes_on,
            reached: origin.reached,
            course: course.transpose()?.map(|(course, _)| course).unwrap_or_default(),
            flow: self.flow(path, &origin, &calendar)?,
            inquest: history.inquest_at(path, self.lord)?,
            value: origin.value,
            before: origin.change.before,
            after: origin.change.after,
        })
    }
}
