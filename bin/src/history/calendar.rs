//! The real dates of a log's records.

use chrono::{DateTime, Local, Utc};

use super::{History, Point, Result};
use crate::folder::{Mark, Marks};

/// A log's clock marks. One in memory has none.
#[derive(Default)]
pub(super) struct Calendar {
    clock: Option<Marks>,
    /// Every mark, with the last record before it.
    pub placed: Vec<(u64, Mark)>,
}

impl History {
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
    pub fn real_at(&self, point: Point) -> Option<DateTime<Utc>> {
        let earlier = &self.placed[..self.placed.partition_point(|(after, _)| *after < point.seq)];
        self.clock.as_ref()?.real_at(point.time).max(earlier.last().map(|(_, mark)| mark.real))
    }
}

/// A real time in the local zone, as a moment that commands take.
pub(super) fn local(real: DateTime<Utc>) -> String {
    real.with_timezone(&Local).format("%Y-%m-%d %H:%M:%S").to_string()
}
