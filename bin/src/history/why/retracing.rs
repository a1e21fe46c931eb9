//! Going back from a value to the record that changed it, and the one that set its course.

use holdfast_world::{Path, World, WorldTime};
use serde_json::Value;

use crate::history::changes::{Change, Course};
use crate::history::{Point, Result, Scene, Viewpoint};
use crate::index::values::Stretch;

/// What lies behind a value.
pub(super) struct Origin {
    pub scene: Scene,
    pub value: Option<Value>,
    pub change: Change,
    /// When time alone brought it to `value`, if the change did not.
    pub reached: Option<WorldTime>,
    /// The last record between the two that altered how it changes by itself.
    pub course: Option<u64>,
}

impl Viewpoint {
    pub(super) fn fought(&self, path: &Path, number: &str, point: Point) -> Result<Origin> {
        let scene = self.seek(point)?;
        let value = Some(scene.get(path)?);
        let (record, world) = (self.history.battle_numbered(number)?.0, World::default());
        let change = Change { record, before: None, after: value.clone(), world };
        Ok(Origin { scene, value, change, reached: None, course: None })
    }

    pub(super) fn retrace(&self, path: &Path, point: Point) -> Result<Origin> {
        let stretches = self.history.stretches(1, point)?;
        let (latest, earlier) = stretches.split_last().expect("there is always a stretch");
        // A value that the index shows to have long stood still is sought there at the same time.
        let far_back = || {
            let place = earlier.iter().rposition(|it| self.may_change_in(path, it)[0]);
            let is_still = self.may_change_in(path, latest) == [false; 2];
            let is_far = place.map_or(!earlier.is_empty(), |it| it + 1 < earlier.len() || is_still);
            match place.filter(|_| is_far) {
                Some(place) => (place, Some(self.replay(path, &earlier[place], point)), None),
                None if is_far => (0, None, Some(self.founding(path))),
                None => (earlier.len(), None, None),
            }
        };
        let (near, (searched, far, founded)) =
            rayon::join(|| self.replay(path, latest, point), far_back);
        let near = near?;
        let scene = self.scene(near.end.clone(), point.time)?;
        self.refuse_slip(scene.world(), path)?;
        let value = self.value(scene.world(), point.time, path);

        let rest = self.courses(path, earlier[..searched].iter().rev(), point, |may| may[0]);
        let (mut change, mut kept) = (None, Vec::new());
        for course in [Ok(near)].into_iter().chain(far).chain(rest) {
            let mut course = course?;
            change = course.changes.pop();
            // The latest in which time moved it may spare a replay.
            kept.extend((kept.is_empty() && course.drift.is_some()).then_some(course));
            if change.is_some() {
                break;
            }
        }
        let change = match change {
            Some(change) => change,
            None => founded.unwrap_or_else(|| self.founding(path))?,
        };
        let is_untouched = change.before.is_none() && change.after.is_none();
        if is_untouched && value.is_none() {
            return Err(self.never_held(path, &scene));
        }
        let mut origin = Origin { scene, value, change, reached: None, course: None };
        if origin.value != origin.change.after {
            self.trace_drift(path, &stretches, kept.pop(), &mut origin)?;
        }
        // Time alone made it, as it does the company of a first recruit. What set it going is why.
        if let Some(seq) = origin.course.take_if(|_| is_untouched) {
            origin.change.record = self.history.record(seq)?;
        }
        Ok(origin)
    }

    /// Finds when time brought the value to what it is, and what set it on that course.
    fn trace_drift(
        &self,
        path: &Path,
        stretches: &[Stretch],
        known: Option<Course>,
        origin: &mut Origin,
    ) -> Result<()> {
        let (changed, point) = (&origin.change.world, origin.scene.point());
        let is_later = |it: &&Stretch| match &known {
            Some(known) => it.after > known.worlds[0].seq(),
            None => it.last >= changed.seq(),
        };
        let later: Vec<&Stretch> = stretches.iter().rev().take_while(is_later).collect();
        let mut later = self.courses(path, later.into_iter(), point, |may| may[1]);
        let found = later.find(|it| !it.as_ref().is_ok_and(|course| course.drift.is_none()));
        let Some(Course { drift: Some((since, by, place)), worlds, .. }) =
            found.transpose()?.or(known)
        else {
            return Ok(());
        };

        let at = |world: &World, millis| self.value(world, WorldTime::from_millis(millis), path);
        let (mut eve, mut reached) = (since.millis(), by.millis());
        while eve + 1 < reached {
            let middle = eve.midpoint(reached);
            *(if at(&worlds[place], middle) == origin.value { &mut reached } else { &mut eve }) =
                middle;
        }
        origin.reached = Some(WorldTime::from_millis(reached));

        // Any other rate would take that last step at another millisecond.
        let last_step = |world: &World| [eve, reached].map(|millis| at(world, millis));
        let step = last_step(&worlds[place]);
        let is_on_course = |world: &World| last_step(world) == step;
        let mut since_change = (1..=place).rev().take_while(|it| worlds[*it].seq() > changed.seq());
        origin.course = match since_change.find(|it| !is_on_course(&worlds[it - 1])) {
            Some(setting) => Some(worlds[setting].seq()),
            None if worlds[0].seq() <= changed.seq() || is_on_course(changed) => None,
            None => {
                Some(self.history.bisect(changed.clone(), worlds[0].clone(), is_on_course)?.1.seq())
            }
        };
        Ok(())
    }
}
