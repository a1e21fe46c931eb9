//! What happens to the value at one path, and why.

use holdfast_world::text::{self, Name};
use holdfast_world::{Path, PathError, Record, Subject, World, WorldTime};
use serde_json::Value;

use super::{Draft, Error, Stretch};
use crate::panics;
use crate::scenario::battle_in;

/// Keys that hold the numbers of battles, which change when other battles are left out.
const BATTLE_NUMBERS: [&str; 1] = ["reports"];

/// A value that does not exist is null.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Story {
    pub path: Path,
    pub first: Value,
    pub turns: Vec<Turn>,
    pub last: Value,
}

/// A record that changed the value, or a refused order that named it.
#[derive(Clone, Debug)]
pub(super) struct Turn {
    pub seq: u64,
    pub time: WorldTime,
    /// The record's headline and news.
    pub told: Vec<String>,
    pub value: Value,
}

impl PartialEq for Turn {
    fn eq(&self, other: &Turn) -> bool {
        (self.time, &self.told, &self.value) == (other.time, &other.told, &other.value)
    }
}

impl Story {
    pub fn of(stretch: &Stretch, path: &Path) -> Result<Story, Error> {
        let story =
            Story::follow(stretch, path).map_err(|error| Error::Asked(error.to_string()))?;
        if story.first.is_null() && story.last.is_null() && story.turns.is_empty() {
            let why = stretch.world.view(stretch.start).get(path).err();
            let why = why.map(|why| format!(": {why}")).unwrap_or_default();
            let Stretch { start, end, .. } = stretch;
            return Err(Error::Asked(format!("{path} has no value from {start} to {end}{why}")));
        }
        Ok(story)
    }

    fn follow(stretch: &Stretch, path: &Path) -> Result<Story, PathError> {
        let battles = |number| battle_in(&stretch.records, number);
        let value = |world: &World, time| match world.view(time).with_battles(&battles).get(path) {
            Err(PathError::Absent(_)) => Ok(Value::Null),
            found => found.map(without_battle_numbers),
        };
        let mut world = stretch.world.clone();
        let (first, mut turns) = (value(&world, stretch.start)?, Vec::new());
        for record in &stretch.records {
            let before =
                may_concern(record, path).then(|| value(&world, record.time())).transpose()?;
            world.apply(record);
            let Some(before) = before else { continue };
            let after = value(&world, record.time())?;
            let is_refusal =
                path.parts().len() == 2 && record.reply().is_some_and(|reply| !reply.is_ok());
            if after != before || is_refusal {
                turns.push(Turn {
                    seq: record.seq(),
                    time: record.time(),
                    told: tell(record),
                    value: after,
                });
            }
        }
        Ok(Story { path: path.clone(), first, turns, last: value(&world, stretch.end)? })
    }

    /// The numbers of the records that it turns on.
    pub fn records(&self) -> impl Iterator<Item = u64> {
        self.turns.iter().map(|turn| turn.seq)
    }

    /// Whose story it is, if that exists at the start.
    pub fn subject(&self, stretch: &Stretch) -> Option<Subject> {
        let [collection, name, ..] = self.path.parts() else { return None };
        stretch.world.subject(collection, name)
    }

    /// Whether `draft` plays out the same, and soundly; or else how it does not.
    pub fn is_told_by(&self, draft: &Draft) -> Result<(), String> {
        panics::catch(|| {
            let stage = draft.play()?.stage;
            let told = Story::follow(&Stretch::played(&stage, draft), &self.path);
            self.compare(&told.map_err(|error| error.to_string())?)?;
            stage.keeps_invariants()
        })?
    }

    fn compare(&self, other: &Story) -> Result<(), String> {
        let mut turns = self.turns.iter().enumerate();
        match turns.find(|(place, turn)| other.turns.get(*place) != Some(turn)) {
            Some((_, turn)) => Err(format!("it differs by record {}", turn.seq)),
            None if self != other => Err(format!("{} ends as {}", self.path, other.last)),
            None => Ok(()),
        }
    }
}

impl Stretch {
    /// All that came after the founding on `stage`.
    fn played(stage: &crate::scenario::Stage, draft: &Draft) -> Stretch {
        let mut world = World::default();
        world.apply(&stage.records[0]);
        Stretch::new(world, draft.start, stage.records[1..].to_vec(), draft.end)
    }
}

/// A subject's values change only in records that are about it.
fn may_concern(record: &Record, path: &Path) -> bool {
    match path.parts() {
        [battles, ..] if Name::same(battles, "battles") => record.battles().next().is_some(),
        [collection, name, ..] if Subject::is_collection(collection) => {
            record.subjects().any(|(subject, own)| {
                Name::same(subject.collection(), collection) && Name::same(own, name)
            })
        }
        _ => true,
    }
}

fn tell(record: &Record) -> Vec<String> {
    let unnumbered = |sentence: String| {
        record.battles().fold(sentence, |sentence, battle| {
            sentence.replacen(&format!("Battle {} ", battle.number()), "Battle ", 1)
        })
    };
    [record.headline()].into_iter().chain(record.news().into_iter().map(unnumbered)).collect()
}

fn without_battle_numbers(mut value: Value) -> Value {
    BATTLE_NUMBERS.iter().for_each(|key| drop(text::take(&mut value, key)));
    value
}
