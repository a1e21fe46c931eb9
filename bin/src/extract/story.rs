//! What happens to the value at one path, and why.

use std::iter::Peekable;
use std::slice::Iter;

use holdfast_world::text::{self, Name};
use holdfast_world::{Path, PathError, Record, Subject, World, WorldTime};
use serde_json::Value;

use super::draft::Played;
use super::{Draft, Error, Stretch};
use crate::scenario::{Stage, battle_in};

/// Keys that hold the numbers of battles, which change when other battles are left out.
const BATTLE_NUMBERS: [&str; 1] = ["reports"];

/// What is followed of a whole army or battle. The rest is how it came to that.
const GISTS: [(&str, &[&str]); 2] = [
    ("armies", &["errand", "men", "troops", "loot"]),
    ("battles", &["winner", "ending", "attacker/lost", "defender/lost"]),
];

/// A value that does not exist is null.
#[derive(Clone, Debug)]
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
    /// Those of its sentences that tell of battles.
    pub battles: Vec<String>,
    pub is_order: bool,
    /// Its order and the code, if it is a refusal, whose wording another revision may change.
    refused: Option<(Value, String)>,
    pub value: Value,
}

impl PartialEq for Turn {
    fn eq(&self, other: &Turn) -> bool {
        (self.time, &self.value, &self.refused) == (other.time, &other.value, &other.refused)
            && (self.refused.is_some() || self.told == other.told)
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
        let Stretch { world, start, records, end } = stretch;
        let mut follower = Follower { path, world: world.clone() };
        let first = follower.value(*start, records)?;
        let turns = records.iter().filter_map(|record| follower.pass(record, records).transpose());
        let turns = turns.collect::<Result<_, _>>()?;
        Ok(Story { path: path.clone(), first, turns, last: follower.value(*end, records)? })
    }

    /// The numbers of the records that it turns on.
    pub fn records(&self) -> impl Iterator<Item = u64> {
        self.turns.iter().map(|turn| turn.seq)
    }

    /// The record of its last battle, or else of its last turn.
    pub fn climax(&self) -> Option<u64> {
        let battle = self.turns.iter().rfind(|turn| !turn.battles.is_empty());
        battle.or(self.turns.last()).map(|turn| turn.seq)
    }

    /// Whose story it is, if that exists at the start.
    pub fn subject(&self, stretch: &Stretch) -> Option<Subject> {
        let [collection, name, ..] = self.path.parts() else { return None };
        stretch.world.subject(collection, name)
    }

    /// The stage on which `draft` has played out the same; or else how it does not.
    pub fn retold_by(&self, draft: &Draft) -> Result<Stage, String> {
        let mut follower = Follower { path: &self.path, world: World::default() };
        let mut awaited = self.turns.iter().peekable();
        let Played { stage, .. } =
            draft.play_watched(|stage| self.keep_up(&mut follower, &mut awaited, stage, draft))?;
        // A season that ends in the draft stops its clock short.
        let last =
            follower.value(stage.game.now(), &stage.records).map_err(|error| error.to_string())?;
        match awaited.next() {
            Some(turn) => Err(turn.missed()),
            None if last != self.last => Err(format!("{} ends as {last}", self.path)),
            None => Ok(stage),
        }
    }

    /// Follows the new records on `stage`, and objects as soon as they leave the story. Most
    /// drafts that will not do are given up early in this way.
    fn keep_up(
        &self,
        follower: &mut Follower,
        awaited: &mut Peekable<Iter<Turn>>,
        stage: &Stage,
        draft: &Draft,
    ) -> Result<(), String> {
        let log = &stage.records;
        if follower.world.seq() == 0 {
            // A founding is slow to fold, and a world quick to clone.
            match log.len() {
                1 => follower.world = stage.game.world().clone(),
                _ => follower.world.apply(&log[0]),
            }
            if follower.value(draft.start, log).as_ref() != Ok(&self.first) {
                return Err(format!("{} begins otherwise", self.path));
            }
        }
        for record in &log[follower.world.seq() as usize..] {
            let turn = follower.pass(record, log).map_err(|error| error.to_string())?;
            if let Some(turn) = turn.filter(|turn| awaited.next() != Some(turn)) {
                return Err(format!("it takes another turn at {}", turn.time));
            }
        }
        awaited
            .next_if(|turn| turn.time < stage.game.now())
            .map_or(Ok(()), |turn| Err(turn.missed()))
    }
}

impl Turn {
    fn missed(&self) -> String {
        format!("nothing like record {} happens", self.seq)
    }
}

/// Watches one path while a log is folded.
struct Follower<'a> {
    path: &'a Path,
    world: World,
}

impl Follower<'_> {
    fn value(&self, time: WorldTime, log: &[Record]) -> Result<Value, PathError> {
        let battles = |number| battle_in(log, number);
        match self.world.view(time).with_battles(&battles).get(self.path) {
            Err(PathError::Absent(_)) => Ok(Value::Null),
            found => found.map(|value| gist(self.path, value)),
        }
    }

    /// Folds in the next record of `log`, and returns the turn that it makes, if any.
    fn pass(&mut self, record: &Record, log: &[Record]) -> Result<Option<Turn>, PathError> {
        let (seq, time) = (record.seq(), record.time());
        let before = may_concern(record, self.path, &self.world)
            .then(|| self.value(time, log))
            .transpose()?;
        self.world.apply(record);
        let Some(before) = before else { return Ok(None) };
        let value = self.value(time, log)?;
        let is_refusal =
            self.path.parts().len() == 2 && record.reply().is_some_and(|reply| !reply.is_ok());
        let is_turn = value != before || is_refusal;
        Ok(is_turn.then(|| {
            let (told, refused) = (tell(record), refused(record));
            let battles = told.iter().filter(|it| it.starts_with("Battle ")).cloned().collect();
            Turn { seq, time, told, battles, is_order: record.reply().is_some(), refused, value }
        }))
    }
}

/// A subject's values change only in records that are about it, under whichever of its names.
fn may_concern(record: &Record, path: &Path, world: &World) -> bool {
    match path.parts() {
        [battles, ..] if Name::same(battles, "battles") => record.battles().next().is_some(),
        [collection, name, ..] if Subject::is_collection(collection) => {
            let holder = world.subject(collection, name);
            record.subjects().any(|(subject, own)| {
                Some(subject) == holder
                    || Name::same(subject.collection(), collection) && Name::same(own, name)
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

fn refused(record: &Record) -> Option<(Value, String)> {
    let (code, mut order) = (record.refusal()?.code(), record.order()?.ok()?.to_json());
    text::take(&mut order, "id");
    Some((order, code.to_owned()))
}

/// As much of the `value` at `path` as a story follows.
fn gist(path: &Path, mut value: Value) -> Value {
    if let [collection, _] = path.parts()
        && let Some((_, keys)) = GISTS.iter().find(|(of, _)| Name::same(of, collection))
    {
        let part = |key: &&str| Some((key.to_string(), value.pointer(&format!("/{key}"))?.clone()));
        return keys.iter().filter_map(part).collect();
    }
    BATTLE_NUMBERS.iter().for_each(|key| drop(text::take(&mut value, key)));
    value
}
