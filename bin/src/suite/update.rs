//! Rewriting the expected values that have moved, and nothing else in the file.

use std::fmt;
use std::io::Write;
use std::path::Path;

use holdfast_world::text::{Document, FileError};
use serde::Serialize;
use serde_json::Value;
use toml_edit::{DocumentMut, Item};

use super::{Subject, Suite};
use crate::expect::{Expectation, rewritten};
use crate::files::{self, inline};
use crate::scenario::Problem;

/// One expectation that was rewritten.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Update {
    line: Option<usize>,
    subject: String,
    was: Value,
    now: Value,
    #[serde(skip)]
    place: Vec<String>,
}

impl Suite {
    /// Makes the file at `path` expect what it now gives. It goes no further than the first order
    /// or move whose answer has changed, since what follows that is another story.
    pub(super) fn update(&self, path: &Path) -> Result<Vec<Update>, FileError> {
        let document = files::read(path)?;
        let problems = match self.read(document.clone(), path)? {
            Some(Subject::Setup(file)) => file.test(file.seed)?,
            Some(Subject::Scenario(scenario)) => scenario.play(None)?.problems,
            None => Vec::new(),
        };
        let unmet = problems.into_iter().take_while(|problem| problem.is_of_a_value);
        let updates: Vec<Update> = unmet.filter_map(|it| Update::of(it, &document)).collect();
        if !updates.is_empty() {
            let unwritable =
                |why: String| FileError::new(document.file(), format!("cannot rewrite it: {why}"));
            let text = edited(&document, &updates).map_err(unwritable)?;
            replace(path, &text).map_err(|error| unwritable(error.to_string()))?;
        }
        Ok(updates)
    }
}

impl Update {
    fn of(problem: Problem, document: &Document) -> Option<Update> {
        let Problem { line, subject, actual, place, .. } = problem;
        let was = document.value().pointer(&pointer(&place))?.clone();
        let now = rewritten(&was, &actual);
        let is_met = Expectation::read(&subject, &now).ok()?.is_met_by(Some(&actual)).ok()?;
        is_met.then_some(Update { line, subject, was, now, place })
    }
}

impl fmt::Display for Update {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!("line {line}: ")).unwrap_or_default();
        let [was, now] = [&self.was, &self.now].map(inline);
        writeln!(f, "  {line}{}\n  - {was}\n  + {now}", self.subject)
    }
}

fn pointer(place: &[String]) -> String {
    place.iter().flat_map(|part| ["/".into(), part.replace('~', "~0").replace('/', "~1")]).collect()
}

fn edited(document: &Document, updates: &[Update]) -> Result<String, String> {
    Ok(if document.is_json() {
        let mut whole = document.value().clone();
        for Update { place, now, .. } in updates {
            *whole.pointer_mut(&pointer(place)).ok_or("a value has no place")? = now.clone();
        }
        format!("{whole:#}\n")
    } else {
        let mut whole = document.text().parse::<DocumentMut>().map_err(|e| e.to_string())?;
        for Update { place, was, now, .. } in updates {
            let item = place.iter().try_fold(whole.as_item_mut(), |item, part| {
                match part.parse::<usize>() {
                    Ok(index) if !item.is_table_like() => item.get_mut(index),
                    _ => item.get_mut(part.as_str()),
                }
            });
            change(item.ok_or("a value has no place")?, was, now)?;
        }
        whole.to_string()
    })
}

/// Changes as little of `item` as it can, so that the comments in and around it stay.
fn change(item: &mut Item, was: &Value, now: &Value) -> Result<(), String> {
    if was == now {
        return Ok(());
    }
    if let (Value::Object(was), Value::Object(now), Some(table)) =
        (was, now, item.as_table_like_mut())
    {
        was.keys().filter(|key| !now.contains_key(*key)).for_each(|key| drop(table.remove(key)));
        for (key, value) in now {
            let inner = table.entry(key).or_insert(toml_edit::value(0));
            change(inner, was.get(key).unwrap_or(&Value::Null), value)?;
        }
        let is_respaced = !was.keys().eq(now.keys());
        let one_line =
            item.as_inline_table_mut().filter(|it| !it.to_string().trim().contains('\n'));
        one_line.filter(|_| is_respaced).into_iter().for_each(|table| table.fmt());
        return Ok(());
    }
    let mut value = inline(now).parse::<toml_edit::Value>().map_err(|error| error.to_string())?;
    *value.decor_mut() = item.as_value().map(|old| old.decor().clone()).unwrap_or_default();
    *item = Item::Value(value);
    Ok(())
}

/// A full disk leaves the file as it was, and a link still leads to it. It keeps its line endings.
fn replace(path: &Path, text: &str) -> std::io::Result<()> {
    let path = path.canonicalize()?;
    let ending = if std::fs::read(&path)?.contains(&b'\r') { "\r\n" } else { "\n" };
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(text.replace('\n', ending).as_bytes())?;
    file.as_file().set_permissions(path.metadata()?.permissions())?;
    Ok(file.persist(path).map(drop)?)
}
