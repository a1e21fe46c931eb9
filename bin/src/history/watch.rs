//! What a debugging session stops for.

use std::fmt;

use holdfast_world::Path;
use serde_json::Value;

use super::changes::Change;
use super::condition::Formula;
use super::scene::is_pattern;
use super::telling::brief;
use super::{Condition, Direction, Error, Moment, Point, Result, Scene, Viewpoint};

pub(super) enum Watch {
    /// Stops at each record that changes the value.
    Path(Path),
    /// Stops wherever it comes to hold.
    Condition(Condition, Box<Formula>),
}

impl Watch {
    /// Reads a condition, or else a path. What it names need not exist yet.
    pub fn read(text: &str, viewpoint: &Viewpoint, scene: &Scene) -> Result<Watch> {
        match text.parse() {
            Ok(condition) => {
                let formula = viewpoint.history.formula(&condition)?;
                viewpoint.refuse_misfit(&formula, scene)?;
                Ok(Watch::Condition(condition, Box::new(formula)))
            }
            Err(error) if text.contains(['<', '>', '=']) => Err(error),
            Err(_) => {
                let path = text.parse()?;
                if is_pattern(&path) {
                    return Err(Error::Invalid(format!(
                        "with a *, watch a condition: {path} < 10"
                    )));
                }
                viewpoint.refuse_slip(scene.world(), &path).map(|()| Watch::Path(path))
            }
        }
    }

    pub fn value(&self, scene: &Scene) -> Option<Value> {
        match self {
            Watch::Path(path) => scene.get(path).ok(),
            Watch::Condition(_, formula) => scene.get(formula.lead()).ok(),
        }
    }

    /// The nearest stop beyond `scene`, with what happened there.
    pub fn next_stop(
        &self,
        viewpoint: &Viewpoint,
        scene: &Scene,
        direction: Direction,
    ) -> Result<Option<(Point, String)>> {
        match self {
            Watch::Path(path) => {
                let tell = |Change { record, before, after, .. }| {
                    let (before, after) = (brief(before.as_ref()), brief(after.as_ref()));
                    let point = Point { seq: record.seq(), time: record.time() };
                    (point, format!("{path} went from {before} to {after}"))
                };
                Ok(change(viewpoint, path, scene, direction)?.map(tell))
            }
            Watch::Condition(_, formula) => {
                let onset = viewpoint.onset(formula, direction, scene.point())?;
                Ok(onset.map(|(point, path)| (point, format!("it came to hold for {path}"))))
            }
        }
    }
}

fn change(
    viewpoint: &Viewpoint,
    path: &Path,
    scene: &Scene,
    direction: Direction,
) -> Result<Option<Change>> {
    let point = scene.point();
    if direction == Direction::Forward {
        return viewpoint.next_change(path, point.seq);
    }
    let earlier = point.seq - u64::from(point.time == scene.world().time());
    if earlier == 0 {
        return Ok(None);
    }
    match viewpoint.last_change(
        path,
        viewpoint.history.locate(&Moment::Record(earlier))?,
        |_| true,
    )? {
        None => viewpoint.founded(path),
        change => Ok(change),
    }
}

impl fmt::Display for Watch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Watch::Path(path) => path.fmt(f),
            Watch::Condition(condition, _) => condition.fmt(f),
        }
    }
}
