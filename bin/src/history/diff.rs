//! The paths whose values differ between two scenes.

use std::fmt;

use holdfast_world::Path;
use serde::Serialize;
use serde_json::Value;

use super::telling::{brief, count};
use super::{Error, Point, Result, Scene, Shift};

/// What differs between two moments, or between two worlds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// Where the first scene stands.
    pub from: Point,
    /// Where the second does.
    pub to: Point,
    /// How many battles each has behind it.
    pub battles: Shift,
    /// Each changed path. A thing that only one has is one change.
    pub changes: Vec<Difference>,
}

/// One changed path.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The path.
    pub path: String,
    /// Its first value; none if it had none.
    pub before: Option<Value>,
    /// Its second value; none if it has none.
    pub after: Option<Value>,
}

impl Scene {
    /// What differs in `other`, at or under `path`.
    pub fn diff(&self, other: &Scene, path: &Path) -> Result<Diff> {
        let read = |scene: &Scene| match scene.get(path) {
            Err(Error::Path(missing)) => Ok(Err(missing)),
            read => read.map(Ok),
        };
        let (mut before, mut after) = match (read(self)?, read(other)?) {
            (Err(_), Err(missing)) => return Err(missing.into()),
            (before, after) => (before.ok(), after.ok()),
        };
        let [own, theirs] = [self, other].map(|scene| scene.world().rules());
        if let (Some(before), Some(after), []) = (&mut before, &mut after, path.parts()) {
            // The points give the times, and the rules are no part of the whole for their size.
            after["time"] = before["time"].clone();
            if let Some((was, is)) =
                before.pointer("/season/left").zip(after.pointer_mut("/season/left"))
            {
                is.clone_from(was);
            }
            if own != theirs {
                (before["rules"], after["rules"]) = (own.to_json(), theirs.to_json());
            }
        }
        let mut changes = Vec::new();
        let top = if super::scene::is_pattern(path) { Path::default() } else { path.clone() };
        compare(&top, before.as_ref(), after.as_ref(), &mut changes);
        for change in &mut changes {
            self.fill_in_count(&change.path, &mut change.before, change.after.as_ref());
            other.fill_in_count(&change.path, &mut change.after, change.before.as_ref());
        }
        let battles =
            Shift { before: self.world().battle_count(), after: other.world().battle_count() };
        Ok(Diff { from: self.point(), to: other.point(), battles, changes })
    }

    /// A table leaves out a count of 0, which its path still reads.
    fn fill_in_count(&self, path: &str, value: &mut Option<Value>, other: Option<&Value>) {
        if value.is_none() && other.is_some_and(Value::is_number) {
            *value = path.parse().ok().and_then(|path| self.get(&path).ok());
        }
    }
}

/// Every difference between two values that stand at `path`.
pub(super) fn differences(path: &Path, before: &Value, after: &Value) -> Vec<Difference> {
    let mut found = Vec::new();
    compare(path, Some(before), Some(after), &mut found);
    found
}

fn compare(
    path: &Path,
    before: Option<&Value>,
    after: Option<&Value>,
    found: &mut Vec<Difference>,
) {
    let nests = |items: &[Value]| items.iter().any(|item| item.is_object() || item.is_array());
    match (before, after) {
        _ if before == after => {}
        (Some(Value::Object(before)), Some(Value::Object(after))) => {
            for key in before.keys().chain(after.keys().filter(|key| !before.contains_key(*key))) {
                compare(&path.join(key), before.get(key), after.get(key), found);
            }
        }
        (Some(Value::Array(before)), Some(Value::Array(after)))
            if nests(before) || nests(after) =>
        {
            for place in 0..before.len().max(after.len()) {
                compare(&path.join(place.to_string()), before.get(place), after.get(place), found);
            }
        }
        _ => {
            let (path, before, after) = (path.to_string(), before.cloned(), after.cloned());
            found.push(Difference { path, before, after });
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [before, after] = [&self.before, &self.after].map(|value| brief(value.as_ref()));
        match (&self.before, &self.after) {
            (None, _) => write!(f, "+ {}: {after}", self.path),
            (_, None) => write!(f, "- {}: {before}", self.path),
            _ => write!(f, "~ {}: {before} -> {after}", self.path),
        }
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.changes.iter().try_for_each(|change| writeln!(f, "{change}"))?;
        write!(
            f,
            "{} from {} to {}",
            count(self.changes.len(), "changed path"),
            self.from,
            self.to
        )?;
        match self.battles {
            Shift { before, after } if before == after => Ok(()),
            Shift { before, after } => write!(f, "; battles fought: {before} -> {after}"),
        }
    }
}
