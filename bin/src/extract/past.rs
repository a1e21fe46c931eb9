//! Finding a stretch in a world's log.

use holdfast_world::text::Name;
use holdfast_world::{Path, Record, Span, WorldTime};

use super::{Error, Extract, Story, Stretch, Strictness};
use crate::history::{History, Moment, Point};

/// The most records in one stretch. All are kept in memory.
const MAX_STRETCH: u64 = 500_000;

/// How far back a stretch goes unless it is told.
const USUAL_LENGTH: Span = Span::DAY;

/// With no start given, a scenario of this many lines is begun later if that makes it shorter.
const TOO_LONG: usize = 60;

impl History {
    /// A small scenario of what became of `path` between two moments.
    ///
    /// Without `to`, it ends now, or when the path's subject did. Without `from`, it goes back a
    /// day, or to when that subject began; but if that makes a long scenario, only to its last
    /// battle or change. A battle's stretch is its own instant.
    pub(crate) fn extract(
        &self,
        path: &Path,
        from: Option<Moment>,
        to: Option<Moment>,
        strictness: Strictness,
    ) -> Result<Extract, Error> {
        let mut end = self.locate(&to.unwrap_or_default())?;
        let latest = self.why(path, end)?;
        let is_battle = path.parts().first().is_some_and(|top| Name::same(top, "battles"));
        if to.is_none() && (is_battle || latest.value.is_none()) {
            end = Point { seq: latest.seq, time: latest.time };
        }
        let may_begin_later = from.is_none() && !is_battle;
        let first = match from {
            Some(from) if self.locate(&from).is_ok_and(|start| start > end) => {
                return Err(Error::Asked(format!(
                    "the stretch would begin after it ends, at {end}"
                )));
            }
            Some(from) => self.first_record_from(&from)?,
            None if is_battle => latest.seq,
            None => self.usual_start(path, end)?,
        };
        let stretch = self.stretch(first, end)?;
        // A former name goes on finding its holder, and a later one does not find it yet.
        let then = self.as_named_in(&stretch.world, path)?;
        let path = then.as_ref().unwrap_or(path);
        let story = Story::of(&stretch, path)?;
        let whole = stretch.tell(&story, strictness)?;
        let lines = |extract: &Extract| extract.scenario.lines().count();
        let Some(climax) = story.climax().filter(|_| may_begin_later && lines(&whole) >= TOO_LONG)
        else {
            return Ok(whole);
        };
        let later = self.stretch(climax, end)?;
        let incident = later.tell(&Story::of(&later, path)?, strictness)?;
        Ok(std::cmp::min_by_key(whole, incident, lines))
    }

    fn usual_start(&self, path: &Path, end: Point) -> Result<u64, Error> {
        let earliest =
            WorldTime::from_millis(end.time.millis().saturating_sub(USUAL_LENGTH.millis()));
        let first = self.first_record_from(&Moment::Time(earliest))?;
        let Ok(story) = self.story(path, end.seq) else { return Ok(first) };
        let told = self.tell(&story, first..=end.seq)?.next().transpose()?;
        Ok(told.as_ref().map_or(first, Record::seq))
    }

    /// The records from `first` to `end`, widened so that no cascade of timers is cut in two.
    fn stretch(&self, mut first: u64, end: Point) -> Result<Stretch, Error> {
        let follows_on = |seq: u64| -> Result<bool, Error> {
            if !(2..=self.last_seq()).contains(&seq) {
                return Ok(seq < 2);
            }
            let (record, before) = (self.record(seq)?, self.locate(&Moment::Record(seq - 1))?);
            Ok(record.cause().is_some() && record.time() == before.time)
        };
        while first > 1 && follows_on(first)? {
            first -= 1;
        }
        // The founding and what follows at once from it are the start, and no part of the stretch.
        while follows_on(first)? {
            first += 1;
        }
        let mut last = end.seq.max(first - 1);
        while follows_on(last + 1)? {
            last += 1;
        }
        if last + 1 - first > MAX_STRETCH {
            let message = format!(
                "that stretch is over the limit of {MAX_STRETCH} records: give a later --from"
            );
            return Err(Error::Asked(message));
        }
        let world = self.seek(self.locate(&Moment::Record(first - 1))?)?.world().clone();
        let records: Vec<Record> = self.records(first..=last)?.collect::<Result<_, _>>()?;
        let first_order = records.first().filter(|record| record.cause().is_none());
        let start = first_order.map_or(world.time(), Record::time);
        Ok(Stretch::new(world, start, records, end.time))
    }
}
