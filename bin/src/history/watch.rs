//! What a debugging session stops for.

use std::fmt;

use holdfast_world::Path;
use serde_json::Value;

use super::changes::Change;
use super::scene::is_pattern;
use super::telling::brief;
use super::{Condition, Direction, Error, History, Moment, Point, Result, Scene};

pub(super) enum Watch {
    /// Stops at each record that changes the value.
    Path(Path),
    /// Stops wherever it comes to hold.
    Condition(Condition),
}

impl Watch {
    /// Reads a condition, or else a path. What it names need not exist yet.
    pub fn read(text: &str, history: &History, scene: &Scene) -> Result<Watch> {
        match text.parse() {
            Ok(condition) => {
                history.refuse_misfit(&condition, scene.world())?;
                Ok(Watch::Condition(condition))
            }
            Err(error) if text.contains(['<', '>', '=']) => Err(error),
            Err(_) => {
                let path = text.parse()?;
                if is_pattern(&path) {
                    return Err(Error::Invalid(format!(
                        "with a *, watch a condition: {path} < 10"
                    )));
                }
                history.refuse_slip(scene.world(), &path).map(|()| Watch::Path(path))
            }
        }
    }

    pub fn value(&self, scene: &Scene) -> Option<Value> {
        let (Watch::Path(path) | Watch::Condition(Condition { path, .. })) = self;
        scene.get(path).ok()
    }

    /// The nearest stop beyond `scene`, with what happened there.
    pub fn next_stop(
        &self,
        history: &History,
        scene: &Scene,
        direction: Direction,
    ) -> Result<Option<(Point, String)>> {
        match self {
            Watch::Path(path) => {
                let Some(Change { seq, before, after }) = change(history, path, scene, direction)?
                else {
                    return Ok(None);
                };
                let what = format!(
                    "{path} went from {} to {}",
                    brief(before.as_ref()),
                    brief(after.as_ref())
                );
                Ok(Some((history.locate(&Moment::Record(seq))?, what)))
            }
            Watch::Condition(condition) => {
                let onset = history.onset(condition, direction, scene.point())?;
                Ok(onset.map(|(point, path)| (point, format!("it came to hold for {path}"))))
            }
        }
    }
}

fn change(
    history: &History,
    path: &Path,
    scene: &Scene,
    direction: Direction,
) -> Result<Option<Change>> {
    let (world, point) = (scene.world(), scene.point());
    if direction == Direction::Forward {
        return history.next_change(path, world);
    }
    let earlier = history.world_at(point.seq - u64::from(point.time == world.time()))?;
    Ok(history.origin(path, &earlier, point.time)?.change)
}

impl fmt::Display for Watch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Watch::Path(path) => path.fmt(f),
            Watch::Condition(condition) => condition.fmt(f),
        }
    }
}
