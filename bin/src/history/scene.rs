//! The world at one point, read by path.

use std::cell::Cell;
use std::collections::BTreeMap;

use holdfast_world::{Counsel, LordId, Path, PathError, Subject, View, World, WorldTime};
use serde_json::Value;

use super::{Error, History, Point, Result};
use crate::index::{ChangeKinds, Topic};

/// The part of a path that matches any name.
pub(super) const ANY: &str = "*";

/// The world at one point of its past, as the operator or one lord saw it.
#[derive(Clone, Debug)]
pub struct Scene {
    history: History,
    world: World,
    time: WorldTime,
    viewer: Option<LordId>,
}

impl History {
    /// The world at `point`. An old point is as quick to reach as a recent one.
    pub fn seek(&self, point: Point) -> Result<Scene> {
        if !(1..=self.last_seq()).contains(&point.seq) {
            return Err(self.outside(format!("there is no record {}", point.seq)));
        }
        Ok(self.scene(self.world_at(point.seq)?, point.time))
    }

    pub(crate) fn scene(&self, world: World, time: WorldTime) -> Scene {
        Scene { history: self.clone(), time: time.max(world.time()), world, viewer: None }
    }

    /// Calls `read` with a view of `world` whose battles come from this log.
    pub(super) fn viewing<T>(
        &self,
        world: &World,
        time: WorldTime,
        read: impl FnOnce(View) -> Result<T, PathError>,
    ) -> Result<T> {
        let failure = Cell::new(None);
        let battles = |number| self.reported(number).map_err(|e| failure.set(Some(e))).ok()?;
        let read = read(world.view(time).with_battles(&battles));
        failure.take().map_or(read.map_err(Error::from), Err)
    }
}

impl Scene {
    /// Where it stands in its log.
    pub fn point(&self) -> Point {
        Point { seq: self.world.seq(), time: self.time }
    }

    /// The state after its last record.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The lord through whose eyes it is seen, if any.
    pub fn viewer(&self) -> Option<LordId> {
        self.viewer
    }

    /// The same scene as the lord of that name saw it.
    pub fn seen_by(self, lord: &str) -> Result<Scene> {
        let then = self.history.as_named_in(&self.world, &Path::from_iter(["lords", lord]))?;
        let named =
            match self.world.subject("lords", then.as_ref().map_or(lord, |it| &it.parts()[1])) {
                Some(Subject::Lord(lord)) => Ok(lord),
                _ => self.world.lord_named(lord),
            };
        let named = named.map_err(|refusal| Error::Invalid(refusal.message().to_owned()))?;
        Ok(Scene { viewer: Some(named), ..self })
    }

    pub(crate) fn through_eyes_of(self, viewer: Option<LordId>) -> Scene {
        Scene { viewer, ..self }
    }

    /// The same scene, with everything under its latest name.
    pub(super) fn with_hindsight(&self) -> Result<Scene> {
        let world = self.world.clone().with_hindsight(self.history.renamings()?);
        Ok(Scene { world, ..self.clone() })
    }

    /// What its viewer sees, battles aside.
    pub(crate) fn view(&self) -> View<'_> {
        self.world.view(self.time).seen_by(self.viewer)
    }

    /// The history that it is part of.
    pub(crate) fn history(&self) -> &History {
        &self.history
    }

    /// The value at `path`. If the path has a `*`, it is a table from each match to its value.
    pub fn get(&self, path: &Path) -> Result<Value> {
        let then = self.history.as_named_in(&self.world, path)?;
        let path = then.as_ref().unwrap_or(path);
        self.reading(path, |view| value_at(view.seen_by(self.viewer), path))
    }

    /// What `lord` should look to now, with their battles after the one numbered `battles_after`.
    pub(crate) fn counsel(&self, lord: LordId, battles_after: u64) -> Result<Counsel> {
        self.history.viewing(&self.world, self.time, |view| Ok(view.counsel(lord, battles_after)))
    }

    /// The keys of the table or list at `path`.
    pub fn keys(&self, path: &Path) -> Result<Vec<String>> {
        let then = self.history.as_named_in(&self.world, path)?;
        let path = then.as_ref().unwrap_or(path);
        self.reading(path, |view| view.seen_by(self.viewer).keys(path))
    }

    /// Calls `read` with a view that is ready for `path`. If that is about every battle, they are
    /// fetched in one pass.
    fn reading<T>(
        &self,
        path: &Path,
        read: impl FnOnce(View) -> Result<T, PathError>,
    ) -> Result<T> {
        let is = |place: usize, word: &str| {
            path.parts().get(place).map(|it| it.eq_ignore_ascii_case(word))
        };
        if (is(0, "battles"), is(1, ANY).unwrap_or(true)) != (Some(true), true) {
            return self.history.viewing(&self.world, self.time, read);
        }
        let mut battles = BTreeMap::new();
        for seq in self.history.mentions(
            Topic::battles(self.viewer),
            ChangeKinds::ANY,
            1..=self.world.seq(),
        ) {
            let record = self.history.record(seq?)?;
            battles.extend(record.reports().map(|it| (it.battle.number(), it)));
        }
        Ok(read(self.world.view(self.time).with_battles(&|number| battles.get(&number).cloned()))?)
    }
}

/// The value at `path`. If the path has a `*`, it is a table from each match to its value.
pub(crate) fn value_at(view: View, path: &Path) -> Result<Value, PathError> {
    if !is_pattern(path) {
        return view.get(path);
    }
    let spelled = |found: Result<(Path, Value), _>| found.map(|(at, it)| (at.to_string(), it));
    let (found, missed): (Vec<_>, Vec<_>) =
        view.matching(path)?.into_iter().map(spelled).partition(Result::is_ok);
    let mut faults = missed.into_iter().filter_map(Result::err);
    match faults.find(|fault| matches!(fault, PathError::Mistyped(_))) {
        Some(slip) if found.is_empty() => Err(slip),
        _ => found.into_iter().collect(),
    }
}

pub(super) fn is_pattern(path: &Path) -> bool {
    path.parts().iter().any(|part| part == ANY)
}
