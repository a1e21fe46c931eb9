//! Reading much of the world at once, in time and memory that follow the answer.

use serde::Serializer;

use super::tree::{BRANCHES, Branch, branch};
use super::{Path, PathError, View};
use crate::prelude::*;

const ANY: &str = "*";

/// A path that a pattern stands for with its value, or why it has none.
pub type Match = Result<(Path, Value), PathError>;

/// The whole world or one branch of it, which is worked out a subject at a time as it is written.
struct Listing<'a>(View<'a>, Option<&'static Branch>);

impl<'a> View<'a> {
    /// What [`get`](Self::get) gives, if `path` is the whole world or all its subjects of a kind.
    #[doc(hidden)]
    pub fn listing(&self, path: &Path) -> Option<impl Serialize + use<'a>> {
        let branch = match path.parts() {
            [] => None,
            [top] => Some(branch(top).ok().filter(|it| matches!(it, Branch::Subjects(_)))?),
            _ => return None,
        };
        Some(Listing(*self, branch))
    }

    /// All that `pattern` stands for, where a `*` is any key. What is above a `*` is worked out once.
    #[doc(hidden)]
    pub fn matching(&self, pattern: &Path) -> Result<Vec<Match>, PathError> {
        let parts = pattern.parts();
        let Some(star) = parts.iter().position(|part| part == ANY) else {
            return Ok(vec![self.get(pattern).map(|value| (pattern.clone(), value))]);
        };
        let (above, mut found) = (Path::from_iter(&parts[..star]), Vec::new());
        if self.listing(&above).is_none() {
            self.gather(&above, self.get(&above)?, &parts[star..], &mut found);
            return Ok(found);
        }
        for key in self.keys(&above)? {
            let path = above.parts().iter().chain([&key]).chain(&parts[star + 1..]).collect();
            found.extend(self.matching(&path).unwrap_or_default());
        }
        Ok(found)
    }

    /// Adds what `pattern` stands for within `value`, which is at `path`.
    fn gather(&self, path: &Path, value: Value, pattern: &[String], found: &mut Vec<Match>) {
        let Some((part, rest)) = pattern.split_first() else {
            return found.push(Ok((path.clone(), value)));
        };
        let mut under = |key: String, value| self.gather(&path.join(key), value, rest, found);
        match value {
            Value::Object(table) if part == ANY => {
                table.into_iter().for_each(|(key, it)| under(key, it))
            }
            Value::Array(items) if part == ANY => {
                items.into_iter().enumerate().for_each(|(place, it)| under(place.to_string(), it))
            }
            _ if part == ANY => {}
            value => match self.step(value, path.join(part).parts()) {
                Ok(value) => under(part.clone(), value),
                Err(_) if rest.iter().any(|part| part == ANY) => {}
                Err(fault) => found.push(Err(fault)),
            },
        }
    }
}

impl Serialize for Listing<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Listing(view, branch) = *self;
        match branch {
            None => {
                let held = BRANCHES.iter().filter(|(_, branch)| branch.is_in_the_whole());
                serializer.collect_map(held.map(|(key, branch)| (key, Listing(view, Some(branch)))))
            }
            Some(Branch::Subjects(list)) => {
                let entry = |subject: Subject| Some((view.label(subject)?, view.subject(subject)?));
                serializer.collect_map(list(&view).into_iter().filter_map(entry))
            }
            Some(branch) => view.all_of(branch).serialize(serializer),
        }
    }
}
