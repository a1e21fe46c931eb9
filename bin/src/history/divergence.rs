//! Where a log and the rules part, down to the field.

use std::fmt;

use holdfast_world::{Path, Record, World, WorldTime};
use serde::Serialize;
use serde_json::{Value, json};

use super::diff::{Difference, differences};
use super::telling::brief;

/// The first thing in a log, or in a snapshot, that is not as it should be.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Divergence {
    /// The record.
    pub seq: u64,
    /// Its time, if it can be read.
    pub time: Option<WorldTime>,
    /// What is wrong.
    pub problem: String,
    /// The record's headline, if it can be read.
    pub text: Option<String>,
    /// The place of the event in the record, from 0, if it is an event that differs.
    pub event: Option<usize>,
    /// That event's kind, such as `goods.moved`.
    pub kind: Option<String>,
    /// The field that differs, as a path within the event, the record or the snapshot.
    pub field: Option<String>,
    /// What is stored there.
    pub stored: Option<Value>,
    /// What should be.
    pub expected: Option<Value>,
}

impl Divergence {
    pub(super) fn at(seq: u64, problem: impl fmt::Display) -> Divergence {
        Divergence { seq, problem: problem.to_string(), ..Divergence::default() }
    }

    pub(super) fn in_record(seq: u64, record: &Record, problem: impl fmt::Display) -> Divergence {
        let (time, text) = (Some(record.time()), Some(record.headline()));
        Divergence { time, text, ..Divergence::at(seq, problem) }
    }

    /// How the `stored` record differs from what deciding it `again` gave.
    pub(crate) fn between(stored: &Record, again: &Record) -> Divergence {
        let mut found = Divergence::in_record(again.seq(), stored, "deciding it again differs");
        let [own, theirs] = [stored, again].map(|record| json!(record));
        let events = 0..stored.event_count().max(again.event_count());
        found.event = events.into_iter().find(|&at| own["events"][at] != theirs["events"][at]);
        let Some(place) = found.event else { return found.of_first(&own, &theirs) };
        // The described events have names for ids, but leave out who may see them.
        let [told, retold] = [stored, again].map(|r| r.describe(None).unwrap_or_default());
        let (told, retold) = (&told["events"][place], &retold["events"][place]);
        found.kind = told["kind"].as_str().or(retold["kind"].as_str()).map(str::to_owned);
        if told["kind"] != retold["kind"] {
            found.of_first(&json!({ "kind": told["kind"] }), &json!({ "kind": retold["kind"] }))
        } else if told["data"] != retold["data"] {
            found.of_first(&told["data"], &retold["data"])
        } else {
            found.of_first(&own["events"][place], &theirs["events"][place])
        }
    }

    /// How a `stored` snapshot differs from the world that full replay gave.
    pub(super) fn of_snapshot(stored: &World, replayed: &World) -> Divergence {
        let problem = "its snapshot differs from full replay; delete the snapshot";
        let found =
            Divergence { time: Some(replayed.time()), ..Divergence::at(replayed.seq(), problem) };
        let seen =
            |world: &World| world.view(replayed.time()).get(&Path::default()).unwrap_or_default();
        match crate::panics::catch(|| [stored, replayed].map(seen)) {
            Ok([own, theirs]) if own != theirs => found.of_first(&own, &theirs),
            _ => found.showing(hidden_difference(stored, replayed)),
        }
    }

    fn of_first(self, stored: &Value, expected: &Value) -> Divergence {
        self.showing(differences(&Path::default(), stored, expected).into_iter().next())
    }

    fn showing(self, difference: Option<Difference>) -> Divergence {
        let Some(Difference { path, before, after }) = difference else { return self };
        Divergence { field: Some(path), stored: before, expected: after, ..self }
    }
}

/// The first difference in state that no path shows, such as a timer, by the names of its fields.
fn hidden_difference(stored: &World, replayed: &World) -> Option<Difference> {
    // A replay has the whole of each long reply, and a snapshot only a little.
    let [own, theirs] = [stored, replayed].map(|world| {
        format!("{:#?}", World::from_snapshot(&world.snapshot()).as_ref().unwrap_or(world))
    });
    let mut fields: Vec<(usize, &str)> = Vec::new();
    for (line, other) in own.lines().zip(theirs.lines()) {
        let (text, depth) = (line.trim_start(), line.len() - line.trim_start().len());
        fields.retain(|(outer, _)| *outer < depth);
        let field = text.split_once(": ").map(|(field, _)| field);
        fields.extend(field.filter(|f| f.starts_with(char::is_alphabetic)).map(|f| (depth, f)));
        if line != other {
            let path = fields.iter().map(|(_, field)| *field).collect::<Path>().to_string();
            let [before, after] =
                [line, other].map(|line| Some(line.trim().trim_end_matches(',').into()));
            return Some(Difference { path, before, after });
        }
    }
    None
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "record {}", self.seq)?;
        self.time.iter().try_for_each(|time| write!(f, " at {time}"))?;
        self.text.iter().try_for_each(|text| write!(f, " ({text})"))?;
        write!(f, ": {}", self.problem)?;
        if let (Some(event), Some(kind)) = (self.event, &self.kind) {
            write!(f, "\n  event:    {event} ({kind})")?;
        }
        let Some(field) = &self.field else { return Ok(()) };
        let [stored, expected] = [&self.stored, &self.expected].map(|value| brief(value.as_ref()));
        write!(f, "\n  field:    {field}\n  stored:   {stored}\n  expected: {expected}")
    }
}
