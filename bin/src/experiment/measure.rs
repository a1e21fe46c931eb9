//! What an experiment measures: one number from a world, by path.

use std::str::FromStr;

use holdfast_battle::nearest;
use holdfast_world::text::quoted;
use holdfast_world::{Name, Path, PathError, Reported, View, World, WorldTime};
use serde_json::Value;

use crate::history::brief;

const ANY: &str = "*";

/// A path, and the word that is counted there, if it ends in `=WORD`.
#[derive(Clone, Debug)]
pub(crate) struct Measure {
    /// As it was given.
    pub name: String,
    path: Path,
    word: Option<String>,
}

/// A number, or why there was nothing to add up.
pub(super) type Reading = Result<f64, PathError>;

/// A world that is being measured.
pub(super) struct Sight<'a> {
    world: &'a World,
    now: WorldTime,
    totals: Value,
}

impl<'a> Sight<'a> {
    pub fn of(world: &'a World, now: WorldTime, start: &World) -> Sight<'a> {
        Sight { world, now, totals: world.totals_since(start) }
    }
}

impl FromStr for Measure {
    type Err = PathError;

    fn from_str(text: &str) -> Result<Measure, PathError> {
        let word = text.rsplit_once('=').filter(|(_, word)| !word.contains('/'));
        let path: Path = word.map_or(text, |(path, _)| path).parse()?;
        if path.parts().first().is_none_or(|top| top == ANY) {
            return Err(PathError::Mistyped("give a path, such as lords/*/gold".into()));
        }
        Ok(Measure { name: text.to_owned(), path, word: word.map(|(_, word)| word.to_owned()) })
    }
}

impl Measure {
    /// What is reported when nothing is asked for: every total that either world has, the gold and
    /// Renown of all, and how the `outsiders` fare.
    pub(super) fn standard<'a>(
        starts: &[Sight],
        outsiders: impl Iterator<Item = &'a Name>,
    ) -> Vec<Measure> {
        let own = |lord| ["villages", "renown"].map(|key| format!("lords/{lord}/{key}"));
        let mut names: Vec<String> = outsiders.flat_map(own).collect();
        names.extend(["lords/*/gold", "lords/*/renown"].map(String::from));
        let mut totals = Value::Object(Default::default());
        starts.iter().for_each(|it| holdfast_world::text::merge(&mut totals, it.totals.clone()));
        for (key, total) in totals.as_object().into_iter().flatten() {
            match total.as_object() {
                Some(parts) => names.extend(parts.keys().map(|it| format!("totals/{key}/{it}"))),
                None => names.push(format!("totals/{key}")),
            }
        }
        let measure = |name: String| Measure { path: name.split('/').collect(), name, word: None };
        names.into_iter().map(measure).collect()
    }

    /// Whether it is added up battle by battle, since a world holds none.
    pub(super) fn is_of_battles(&self) -> bool {
        self.is_under("battles") && self.path.parts().get(1).is_none_or(|number| number == ANY)
    }

    /// Whether a world that gives this `fault` at the start would give it to the end.
    pub(super) fn is_hopeless(&self, fault: &PathError) -> bool {
        let is_of_one_lord = self.is_under("lords") && self.path.parts().len() <= 3;
        matches!(fault, PathError::Mistyped(_)) || is_of_one_lord
    }

    pub(super) fn read(&self, sight: &Sight) -> Reading {
        let (view, below) = (sight.world.view(sight.now), &self.path.parts()[1..]);
        if self.is_under("totals") {
            self.within(&sight.totals, below)
        } else if self.is_under("leader") {
            let leader = sight.world.lord_with_most_villages();
            let leader = leader.ok_or_else(|| PathError::Absent("there is no lord".into()))?;
            self.seen(view, &in_place("lords", leader, below))
        } else if self.is_under("battles") {
            Err(PathError::Mistyped("battles differ from run to run: give battles/*".into()))
        } else {
            self.seen(view, &self.path)
        }
    }

    /// What one battle of `world` adds, if it [is of battles](Measure::is_of_battles).
    pub(super) fn read_battle(&self, world: &World, reported: &Reported) -> Reading {
        let below = self.path.parts().get(2..).unwrap_or_default();
        if below.is_empty() {
            return Ok(1.0);
        }
        let battle = &reported.battle;
        let (fetch, number) = (|_| Some(reported.clone()), battle.number().to_string());
        let view = world.view(battle.time()).with_battles(&fetch);
        self.seen(view, &in_place("battles", &number, below))
    }

    fn is_under(&self, top: &str) -> bool {
        self.path.parts()[0].eq_ignore_ascii_case(top)
    }

    fn seen(&self, view: View, pattern: &Path) -> Reading {
        let is_a_listing = |parts: &[String]| view.listing(&parts.iter().collect()).is_some();
        let matches = view.matching(pattern)?.into_iter();
        sum(matches.map(|found| {
            let (path, value) = found?;
            let is_a_subject = path.parts().len() == 2 && is_a_listing(&path.parts()[..1]);
            if is_a_subject { Ok(1.0) } else { self.number_in(&value) }
        }))
    }

    fn within(&self, value: &Value, parts: &[String]) -> Reading {
        let Some((part, rest)) = parts.split_first() else { return self.number_in(value) };
        let entries = || value.as_object().into_iter().flatten();
        let mut matches =
            entries().filter(|(key, _)| part == ANY || Name::same(key, part)).peekable();
        if matches.peek().is_some() {
            return sum(matches.map(|(_, value)| self.within(value, rest)));
        }
        let near = nearest(part, entries().map(|(key, _)| key));
        let hint = near.map(|near| format!("; did you mean {near:?}?")).unwrap_or_default();
        Err(PathError::Mistyped(format!("the totals have no {}{hint}", quoted(part))))
    }

    /// A table of numbers is their sum, and any other table or list is the number of its entries.
    fn number_in(&self, value: &Value) -> Reading {
        Ok(match (value, &self.word) {
            (Value::Array(items), Some(_)) => {
                return sum(items.iter().map(|it| self.number_in(it)));
            }
            (value, Some(word)) => f64::from(Name::same(&brief(Some(value)), word)),
            (Value::Null, _) => 0.0,
            (Value::Bool(flag), _) => f64::from(*flag),
            (Value::Number(number), _) => number.as_f64().unwrap_or_default(),
            (Value::Array(items), _) => items.len() as f64,
            (Value::Object(table), _) => {
                let numbers = table.values().try_fold(0.0, |sum, it| Some(sum + it.as_f64()?));
                numbers.unwrap_or(table.len() as f64)
            }
            (Value::String(word), _) => {
                return Err(PathError::Mistyped(format!(
                    "it holds words such as {}, which do not add up; to count one, give {}={word}",
                    quoted(word),
                    self.name
                )));
            }
        })
    }
}

fn in_place(top: &str, name: &str, below: &[String]) -> Path {
    [top, name].into_iter().chain(below.iter().map(String::as_str)).collect()
}

/// The sum of those that are numbers. It is a fault only if there are faults and nothing else.
pub(super) fn sum(readings: impl IntoIterator<Item = Reading>) -> Reading {
    let add = |sum: Reading, next: Reading| match (sum, next) {
        (Ok(sum), Ok(next)) => Ok(sum + next),
        (sum, Err(_)) => sum,
        (Err(_), next) => next,
    };
    readings.into_iter().reduce(add).unwrap_or(Ok(0.0))
}
