//! How a value came not to be as a scenario expects.

use holdfast_world::{Path, Record, Subject};

use super::Stage;
use crate::history::{Detail, History, passage};

/// How many of the latest things that happened are told.
const MOST_TOLD: usize = 8;

impl Stage {
    /// The `why` of `path`, or why it is `absent`. Where no step has changed it, that explains
    /// nothing, so what did happen to its subject is told.
    pub(super) fn explain(&self, path: &str, absent: Option<String>) -> Option<String> {
        let path: Path = path.parse().ok()?;
        let history = History::in_memory(self.records.clone(), self.game.now());
        let opening = match history.why(&path, history.end().ok()?) {
            Ok(why) if why.seq > 1 => return Some(why.to_string()),
            Ok(why) => why.to_string(),
            Err(_) => format!("It has never had a value: {}.\n", absent?),
        };
        let story = history.story(&path, history.last_seq()).ok();
        let (whom, story) = match (path.parts(), story) {
            ([top, name, ..], Some(story)) if Subject::is_collection(top) => {
                (format!("to {top}/{name}"), Some(story))
            }
            _ => ("in the world".to_owned(), None),
        };
        let is_told = |record: &&Record| story.as_ref().is_none_or(|it| it.includes(record));
        let records = self.records[1..].iter().filter(is_told);
        let told: Vec<String> = records.filter_map(|it| passage(it, Detail::Books)).collect();
        let earlier = told.len().saturating_sub(MOST_TOLD);
        let heading = match (told.len(), earlier) {
            (0, _) => format!("Nothing has happened {whom}."),
            (_, 0) => format!("What did happen {whom}:"),
            (all, _) => format!("The last {MOST_TOLD} of {all} things that did happen {whom}:"),
        };
        Some(format!("{opening}{heading}\n{}", told[earlier..].join("\n")))
    }
}
