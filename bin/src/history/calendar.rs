//! The real dates of a log's records.

use std::time::SystemTime;

use chrono::{DateTime, Local, SecondsFormat, Utc};
use holdfast_world::WorldTime;
use serde::{Serialize, Serializer};
use utoipa::ToSchema;

use super::{History, Point, Result};
use crate::folder::{Mark, Marks};

/// A log's clock marks. One in memory has none.
#[derive(Default)]
pub(super) struct Calendar {
    clock: Option<Marks>,
    /// Every mark, with the last record before it.
    pub placed: Vec<(u64, Mark)>,
}

/// A point of the log, with its date.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Dated {
    /// The last record by then.
    seq: u64,
    time: WorldTime,
    /// When the world came to it.
    #[serde(serialize_with = "rfc3339")]
    #[schema(required, value_type = Option<String>, format = DateTime)]
    real: Option<SystemTime>,
    /// A moment that means it on any day and in any zone.
    at: String,
}

impl History {
    pub(crate) fn dated(&self, point: Point) -> Result<Dated> {
        let Point { seq, time } = point;
        let is_record = self.time_of(seq)? == time;
        let at = if is_record { seq.to_string() } else { format!("{}ms", time.millis()) };
        Ok(Dated { seq, time, real: self.calendar()?.real_at(point), at })
    }

    pub(super) fn calendar(&self) -> Result<Calendar> {
        let Some(archive) = self.archive() else { return Ok(Calendar::default()) };
        let notes = archive.log().notes()?.into_iter();
        let placed = notes.filter_map(|note| Some((note.after, Mark::decode(&note.bytes)?)));
        Ok(Calendar { clock: Some(archive.marks()?), placed: placed.collect() })
    }
}

impl Calendar {
    /// When the world was founded.
    pub fn began(&self) -> Option<DateTime<Utc>> {
        self.placed.first().map(|(_, mark)| mark.real)
    }

    /// When the world came to `point`. An order given while the clock stood still is later than
    /// its world time alone would say.
    pub fn real_at(&self, point: Point) -> Option<SystemTime> {
        let earlier = &self.placed[..self.placed.partition_point(|(after, _)| *after < point.seq)];
        let paced = self.clock.as_ref()?.real_at(point.time);
        paced.max(earlier.last().map(|(_, mark)| mark.real)).map(SystemTime::from)
    }
}

/// A real time in the local zone with its offset, as a moment that commands take.
pub(super) fn local(real: impl Into<DateTime<Utc>>) -> String {
    real.into().with_timezone(&Local).format("%Y-%m-%d %H:%M:%S%:z").to_string()
}

/// Serializes a real time in UTC, to the millisecond.
pub(super) fn rfc3339<S: Serializer>(real: &Option<SystemTime>, to: S) -> Result<S::Ok, S::Error> {
    let written = |real| DateTime::<Utc>::from(real).to_rfc3339_opts(SecondsFormat::Millis, true);
    real.map(written).serialize(to)
}
