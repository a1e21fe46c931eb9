//! Watching a condition over one stretch of the log.
//!
//! A value is read on both sides of each record that names its subject. If two readings in a row
//! differ, the millisecond or the record at which they part is found by bisection. That is how a
//! stock is caught crossing a line between records.

use std::collections::BTreeMap;

use holdfast_world::text::Name;
use holdfast_world::{Aspects, Path, Record, Span, Subject, World, WorldTime};

use super::condition::Reading;
use super::scene::{ANY, expand};
use super::{Condition, Direction, History, Point, Result};

/// A value that can turn and turn back with no record naming its subject, as a province's weather
/// does, is also read this often.
const ROUNDS: Span = Span::HOUR;

/// A point at which a condition held, and for which path.
pub(super) type Hit = (Point, Path);

/// One reading of one path.
#[derive(Clone)]
struct Sighting {
    /// A world that gives the path the values that it had from `point` on.
    world: World,
    point: Point,
    reading: Reading,
}

/// Which points are sought.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quarry {
    /// Any at which the condition holds.
    Holding,
    /// Those at which it comes to hold, other than this one.
    Onset(Point),
}

pub(super) struct Lookout<'a> {
    history: &'a History,
    condition: &'a Condition,
    direction: Direction,
    quarry: Quarry,
    /// Where the sweep began. What holds there came to hold earlier.
    start: Point,
    aspects: Aspects,
    /// The latest sighting of each path, by the first two parts of the paths.
    seen: BTreeMap<Path, BTreeMap<Path, Sighting>>,
    hit: Option<Hit>,
}

impl<'a> Lookout<'a> {
    pub fn new(
        history: &'a History,
        condition: &'a Condition,
        direction: Direction,
        quarry: Quarry,
        start: Point,
    ) -> Self {
        let aspects = Aspects::of(&condition.path);
        Lookout {
            history,
            condition,
            direction,
            quarry,
            start,
            aspects,
            seen: BTreeMap::new(),
            hit: None,
        }
    }

    /// The first or last of the points sought, from the start up to `to`.
    pub fn sweep(mut self, to: Point) -> Result<Option<Hit>> {
        let (history, from, mut time) = (self.history, self.start, self.start.time);
        let mut world = history.world_at(from.seq)?;
        self.look_at_all(&world, time)?;
        for record in history.records(from.seq + 1..=to.seq)? {
            if self.is_done() {
                self.look_at_all(&world, time)?;
                return Ok(self.hit);
            }
            let record = record?;
            self.make_rounds(&world, time, record.time())?;
            time = record.time();
            let named = self.named_in(&record);
            named.iter().try_for_each(|pattern| self.look(pattern, &world, time))?;
            world.apply(&record);
            named.iter().try_for_each(|pattern| self.look(pattern, &world, time))?;
        }
        self.make_rounds(&world, time, to.time)?;
        self.look_at_all(&world, to.time)?;
        Ok(self.hit)
    }

    fn is_done(&self) -> bool {
        self.direction == Direction::Forward && self.hit.is_some()
    }

    fn is_about(&self, top: &str) -> bool {
        self.condition.path.parts()[0].eq_ignore_ascii_case(top)
    }

    /// The condition's path, narrowed to each thing whose value `record` may change.
    fn named_in(&self, record: &Record) -> Vec<Path> {
        let path = &self.condition.path;
        let whole = |is_touched: bool| is_touched.then(|| path.clone()).into_iter().collect();
        let [top, wanted, rest @ ..] = path.parts() else { return whole(true) };
        let narrowed = |name: &str| {
            let name =
                if wanted == ANY { name } else { Name::same(wanted, name).then_some(wanted)? };
            Some([top, name].into_iter().chain(rest.iter().map(String::as_str)).collect())
        };
        if self.is_about("battles") {
            record.battles().filter_map(|battle| narrowed(&battle.number().to_string())).collect()
        } else if !Subject::is_collection(top) {
            whole(!self.is_about("rules") || record.sets_rules())
        } else if record.aspects().meets(self.aspects) {
            let kin = record.subjects().filter(|(subject, _)| self.is_about(subject.collection()));
            kin.filter_map(|(_, name)| narrowed(name)).collect()
        } else {
            Vec::new()
        }
    }

    fn make_rounds(&mut self, world: &World, from: WorldTime, to: WorldTime) -> Result<()> {
        /// Rounds in a long silence are spread more thinly than this.
        const MOST: u64 = 10_000;
        if self.aspects != Aspects::ANY || self.is_about("battles") || self.is_about("rules") {
            return Ok(());
        }
        let [passed, last] = [from, to].map(|time| time.millis() / ROUNDS.millis());
        for round in (passed + 1..=last).step_by(((last - passed) / MOST + 1) as usize) {
            if !self.is_done() {
                self.look_at_all(world, WorldTime::ZERO + ROUNDS.times(round))?;
            }
        }
        Ok(())
    }

    fn look_at_all(&mut self, world: &World, time: WorldTime) -> Result<()> {
        let path = &self.condition.path;
        if self.is_about_any_battle() { Ok(()) } else { self.look(path, world, time) }
    }

    /// A battle never changes, so `battles/*` reads each once, as it is fought.
    fn is_about_any_battle(&self) -> bool {
        self.is_about("battles") && self.condition.path.parts().get(1).is_some_and(|n| n == ANY)
    }

    /// Reads each path that `pattern` stands for, or stood for when last read.
    fn look(&mut self, pattern: &Path, world: &World, time: WorldTime) -> Result<()> {
        let found = self.history.viewing(world, time, |view| expand(&view, pattern));
        let mut paths = found.unwrap_or_default();
        match pattern.parts().get(1).filter(|name| *name != ANY) {
            Some(_) => paths.extend(
                self.seen.get(&head(pattern)).into_iter().flat_map(|seen| seen.keys()).cloned(),
            ),
            None => paths.extend(self.seen.values().flat_map(|seen| seen.keys()).cloned()),
        }
        paths.sort();
        paths.dedup();
        paths.into_iter().try_for_each(|path| self.look_at(path, world, time))
    }

    fn look_at(&mut self, path: Path, world: &World, time: WorldTime) -> Result<()> {
        let value = self.history.value(world, time, &path);
        let (point, reading) =
            (Point { seq: world.seq(), time }, self.condition.read(value.as_ref()));
        let now = Sighting { world: world.clone(), point, reading };
        let mut seen = self.seen.remove(&head(&path)).unwrap_or_default();
        let mut last = seen.remove(&path);
        let is_match = value.is_some() || path == self.condition.path;
        // A `*` does not match what is yet to be.
        let is_born = || self.history.value(world, time, &head(&path)).is_some();
        let holds = reading.holds && (is_match || last.is_some() || is_born());
        let is_new = last.is_none() && point != self.start;
        while let Some(earlier) = last.take_if(|last| last.reading != reading) {
            let (until, turned) = self.turn(&path, &earlier, &now)?;
            if earlier.reading.holds && self.quarry == Quarry::Holding {
                self.note(until, &path);
            } else if turned.reading.holds && !earlier.reading.holds {
                self.note(turned.point, &path);
            }
            last = Some(turned);
        }
        if holds && (is_new || self.quarry == Quarry::Holding) {
            self.note(point, &path);
        }
        // What is gone for good need not be read again; a namesake's records will name it.
        if (holds || is_match) && !self.is_about_any_battle() {
            seen.insert(path.clone(), now);
        }
        if !seen.is_empty() {
            self.seen.insert(head(&path), seen);
        }
        Ok(())
    }

    fn note(&mut self, point: Point, path: &Path) {
        let is_better = |(best, _): &Hit| match self.direction {
            Direction::Forward => point < *best,
            Direction::Backward => point > *best,
        };
        if self.quarry != Quarry::Onset(point) && self.hit.as_ref().is_none_or(is_better) {
            self.hit = Some((point, path.clone()));
        }
    }

    fn read(&self, path: &Path, world: &World, time: WorldTime) -> Reading {
        self.condition.read(self.history.value(world, time, path).as_ref())
    }

    /// Where the reading of `from` first gives way on the road to `to`: the last point that has
    /// it, and the first sighting that does not.
    fn turn(&self, path: &Path, from: &Sighting, to: &Sighting) -> Result<(Point, Sighting)> {
        if self.read(path, &from.world, to.point.time) == to.reading {
            return self.drift(path, from, &from.world, to.point);
        }
        let has_turned = |world: &World| {
            world.seq() > from.point.seq && self.read(path, world, world.time()) != from.reading
        };
        if !has_turned(&to.world) {
            return self.drift(path, from, &to.world, to.point);
        }
        let (before, world) =
            self.history.bisect(from.world.clone(), to.world.clone(), has_turned)?;
        let (time, eve) = (world.time(), Point { seq: before.seq(), time: world.time() });
        if self.read(path, &before, time) != from.reading {
            return self.drift(path, from, &before, eve);
        }
        let (point, reading) = (Point { seq: world.seq(), time }, self.read(path, &world, time));
        Ok((eve, Sighting { world, point, reading }))
    }

    /// The same, where time alone changes the reading in `world` by the point `to`.
    fn drift(
        &self,
        path: &Path,
        from: &Sighting,
        world: &World,
        to: Point,
    ) -> Result<(Point, Sighting)> {
        let (mut low, mut high) = (from.point.time.max(world.time()).millis(), to.time.millis());
        while low + 1 < high {
            let middle = low.midpoint(high);
            let is_same = self.read(path, world, WorldTime::from_millis(middle)) == from.reading;
            *(if is_same { &mut low } else { &mut high }) = middle;
        }
        let point = |millis| -> Result<Point> {
            let time = WorldTime::from_millis(millis);
            Ok(Point { seq: self.history.seq_at(time)?.clamp(from.point.seq, to.seq), time })
        };
        let (until, point) = (point(low)?, point(high)?);
        let reading = self.read(path, world, point.time);
        Ok((until, Sighting { world: world.clone(), point, reading }))
    }
}

fn head(path: &Path) -> Path {
    path.parts().iter().take(2).collect()
}
