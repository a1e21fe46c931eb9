//! The world at one point, read by path.

use std::cell::Cell;

use holdfast_world::{LordId, Path, PathError, Subject, View, World, WorldTime};
use serde_json::Value;

use super::{Error, History, Point, Result};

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
        let battles = |number| self.battle(number).map_err(|e| failure.set(Some(e))).ok()?;
        let read = read(world.view(time).with_battles(&battles));
        failure.take().map_or(read.map_err(Error::from), Err)
    }

    /// The operator's reading of `path`, or none if it has no value then.
    pub(super) fn value(&self, world: &World, time: WorldTime, path: &Path) -> Option<Value> {
        // The view would spend far longer on a suggestion than on a value.
        let is_gone = matches!(path.parts(), [top, name, ..] if Subject::is_collection(top) && world.subject(top, name).is_none());
        (world.seq() > 0 && !is_gone)
            .then(|| self.viewing(world, time, |view| view.get(path)).ok())?
    }

    /// Refuses a path that could never have a value. Deep in a subject, keys come and go, so there
    /// an unknown one is refused only if it looks like a slip.
    pub(super) fn refuse_slip(&self, world: &World, path: &Path) -> Result<()> {
        match self.viewing(world, world.time(), |view| view.get(path)) {
            Err(Error::Path(PathError::Mistyped(why))) => {
                let above: Path = path.parts().iter().take(3).collect();
                let is_fixed = self.value(world, world.time(), &above).is_none();
                if is_fixed
                    || self.viewing(world, world.time(), |view| Ok(view.is_misspelt(path)))?
                {
                    return Err(PathError::Mistyped(why).into());
                }
                Ok(())
            }
            Ok(_) | Err(Error::Path(_)) => Ok(()),
            Err(other) => Err(other),
        }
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
        let named = self.world.lord_named(lord);
        let named = named.map_err(|refusal| Error::Invalid(refusal.message().to_owned()))?;
        Ok(Scene { viewer: Some(named), ..self })
    }

    pub(crate) fn through_eyes_of(self, viewer: Option<LordId>) -> Scene {
        Scene { viewer, ..self }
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
        self.history.viewing(&self.world, self.time, |view| {
            let view = view.seen_by(self.viewer);
            if !is_pattern(path) {
                return view.get(path);
            }
            let spelled =
                |found: Result<(Path, Value), _>| found.map(|(at, it)| (at.to_string(), it));
            let (found, missed): (Vec<_>, Vec<_>) =
                view.matching(path)?.into_iter().map(spelled).partition(Result::is_ok);
            let mut faults = missed.into_iter().filter_map(Result::err);
            match faults.find(|fault| matches!(fault, PathError::Mistyped(_))) {
                Some(slip) if found.is_empty() => Err(slip),
                _ => found.into_iter().collect(),
            }
        })
    }

    /// The keys of the table or list at `path`.
    pub fn keys(&self, path: &Path) -> Result<Vec<String>> {
        self.history.viewing(&self.world, self.time, |view| view.seen_by(self.viewer).keys(path))
    }
}

pub(super) fn is_pattern(path: &Path) -> bool {
    path.parts().iter().any(|part| part == ANY)
}

/// Every path that `pattern` stands for in `view`.
pub(super) fn expand(view: &View, pattern: &Path) -> Result<Vec<Path>, PathError> {
    let parts = pattern.parts();
    let Some(star) = parts.iter().position(|part| part == ANY) else {
        return Ok(vec![pattern.clone()]);
    };
    let (above, below) = (&parts[..star], &parts[star + 1..]);
    let keys = view.keys(&above.iter().collect())?;
    let filled = keys.iter().map(|key| above.iter().chain([key]).chain(below).collect());
    Ok(filled.flat_map(|path| expand(view, &path).unwrap_or_default()).collect())
}
