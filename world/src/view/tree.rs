//! What stands at the top of the world, and the way down from there.

use holdfast_battle::nearest;

use super::seen::Seen;
use super::subjects::{lords, realm, season};
use super::{Path, PathError, View};
use crate::model::names::Space;
use crate::prelude::*;
use crate::text::{self, quoted};

/// Tables under these keys count units, or goods: a known one that is absent reads 0.
const UNIT_COUNTS: &[&str] = &["troops", "training", "lost_by_unit", "release", "receive"];

const GOOD_COUNTS: &[&str] = &[
    "stores",
    "production",
    "upkeep",
    "rates",
    "cost",
    "paid",
    "refund",
    "goods",
    "loot",
    "hoard",
];

pub(super) enum Branch {
    /// The subjects that are seen, by name. Only the one that a path names is worked out.
    Subjects(fn(&View) -> Vec<Subject>),
    Value(fn(&View) -> Value),
    /// A value that is left out of the whole world, for its size or because it repeats the rest.
    Aside(fn(&View) -> Value),
    Battles,
}

impl Branch {
    pub fn is_in_the_whole(&self) -> bool {
        !matches!(self, Branch::Aside(_) | Branch::Battles)
    }
}

fn all(ids: impl IntoIterator<Item: Into<Subject>>) -> Vec<Subject> {
    ids.into_iter().map(Into::into).collect()
}

pub(super) const BRANCHES: &[(&str, Branch)] = &[
    ("time", Branch::Value(|view| json!(view.now))),
    ("time_of_year", Branch::Value(realm::time_of_year)),
    ("lords", Branch::Subjects(|view| all(view.world.lords.keys()))),
    ("villages", Branch::Subjects(|view| all(view.world.villages.keys()))),
    ("armies", Branch::Subjects(|view| all(view.armies_seen()))),
    ("forts", Branch::Subjects(|view| all(view.world.forts.keys()))),
    ("sites", Branch::Subjects(|view| all(view.world.sites.keys()))),
    ("provinces", Branch::Subjects(|view| all(view.world.provinces.keys()))),
    ("houses", Branch::Subjects(|view| all(view.world.houses.keys()))),
    ("matches", Branch::Subjects(|view| all(view.matches_seen()))),
    ("tournament", Branch::Value(realm::tournament)),
    // It is made from the subjects, so of two worlds they are found to differ first.
    ("season", Branch::Value(season::describe)),
    ("standings", Branch::Aside(lords::standings)),
    ("battles", Branch::Battles),
    ("rules", Branch::Aside(|view| view.world.rules.to_json())),
];

impl View<'_> {
    /// The value at `path`. Letter case makes no difference.
    pub fn get(&self, path: &Path) -> Result<Value, PathError> {
        let parts = path.parts();
        let Some(top) = parts.first() else { return Ok(self.whole()) };
        let (value, depth) = match (branch(top)?, parts.get(1)) {
            (Branch::Subjects(_), Some(name)) => {
                match parts.get(2).and_then(|key| self.key(self.find(top, name)?, key)) {
                    Some(value) => (value, 3),
                    None => (self.subject_named(top, name)?, 2),
                }
            }
            (Branch::Battles, Some(number)) => (self.battle(number)?, 2),
            (branch, next) => {
                let place =
                    next.filter(|_| Name::same(top, "standings")).and_then(|it| it.parse().ok());
                match place.and_then(|place| self.standing_at(place)) {
                    Some(standing) => (json!(standing), 2),
                    None => (self.all_of(branch), 1),
                }
            }
        };
        (depth..parts.len()).try_fold(value, |value, depth| self.step(value, &parts[..=depth]))
    }

    /// The keys of the table or list at `path`: what a `*` there stands for.
    pub fn keys(&self, path: &Path) -> Result<Vec<String>, PathError> {
        if let [top] = path.parts()
            && let Branch::Subjects(list) = branch(top)?
        {
            return Ok(list(self)
                .into_iter()
                .filter_map(|s| Some(self.label(s)?.into_owned()))
                .collect());
        }
        if path.parts().is_empty() {
            return Ok(BRANCHES.iter().map(|(key, _)| key.to_string()).collect());
        }
        Ok(match self.get(path)? {
            Value::Object(table) => table.into_iter().map(|(key, _)| key).collect(),
            Value::Array(items) => (0..items.len()).map(|place| place.to_string()).collect(),
            _ => Vec::new(),
        })
    }

    /// Whether `path` names a key that its table lacks, and that is close to one which it has.
    #[doc(hidden)]
    pub fn is_misspelt(&self, path: &Path) -> bool {
        let parts = path.parts();
        let reach = |depth| Some((depth, self.get(&parts.iter().take(depth).collect()).ok()?));
        match (1..=parts.len()).rev().find_map(reach) {
            Some((depth, Value::Object(table))) if depth < parts.len() => {
                let counted = self.counted_in(&parts[..=depth]).map(Key::as_str);
                nearest(&parts[depth], table.keys().map(String::as_str).chain(counted)).is_some()
            }
            _ => false,
        }
    }

    /// What is seen of one subject, if it exists and the viewer may see it.
    #[doc(hidden)]
    pub fn subject(&self, subject: Subject) -> Option<Value> {
        self.world.name_of(subject).filter(|_| self.sees(subject))?;
        let mut table = serde_json::Map::new();
        self.describe(subject, &mut Seen::Table { only: None, table: &mut table });
        Some(table.into())
    }

    fn whole(&self) -> Value {
        let held = BRANCHES.iter().filter(|(_, b)| b.is_in_the_whole());
        held.map(|(key, branch)| (*key, self.all_of(branch))).collect()
    }

    pub(super) fn all_of(&self, branch: &Branch) -> Value {
        match branch {
            Branch::Value(value) | Branch::Aside(value) => value(self),
            Branch::Subjects(list) => {
                let entry = |s| self.subject(s).and_then(|seen| Some((self.label(s)?, seen)));
                list(self).into_iter().filter_map(entry).collect()
            }
            Branch::Battles => {
                let numbers = (1..=self.world.battle_count()).map(|number| number.to_string());
                let entry = |number: String| self.battle(&number).ok().map(|it| (number, it));
                numbers.filter_map(entry).collect()
            }
        }
    }

    fn subject_named(&self, collection: &str, name: &str) -> Result<Value, PathError> {
        let found = self.labelled(collection, name).and_then(|subject| self.subject(subject));
        found.ok_or_else(|| {
            let near =
                Space::ALL.into_iter().flat_map(|space| self.world.names.around(space, name));
            let near =
                near.filter(|s| s.collection().eq_ignore_ascii_case(collection) && self.sees(*s));
            let hint = hint(name, near.filter_map(|subject| self.label(subject)));
            PathError::Absent(format!("{collection} has no {}{hint}", quoted(name)))
        })
    }

    fn battle(&self, number: &str) -> Result<Value, PathError> {
        let Ok(number) = number.parse::<u64>() else {
            let message = format!("{} is no battle: they are numbered from 1", quoted(number));
            return Err(PathError::Mistyped(message));
        };
        let fought = (1..=self.world.battle_count()).contains(&number);
        let battle = fought.then(|| (self.battles)(number)).flatten();
        let seen = battle.filter(|it| self.viewer.is_none_or(|lord| it.battle.involves(lord)));
        seen.map(|it| json!(it.report(self.viewer))).ok_or_else(|| {
            PathError::Absent(match self.viewer {
                None => {
                    format!("there is no battle {number}: {} so far", self.world.battle_count())
                }
                Some(_) => format!("you have fought no battle {number}"),
            })
        })
    }

    /// Whether a table under `key` reads 0 for a unit, a good or a building that it leaves out.
    #[doc(hidden)]
    pub fn is_of_counts(key: &str) -> bool {
        let mut tables = UNIT_COUNTS.iter().chain(GOOD_COUNTS).chain(&["buildings"]);
        tables.any(|counts| counts.eq_ignore_ascii_case(key))
    }

    /// The names that read 0 when the table above the last of `parts` lacks them.
    pub(super) fn counted_in(&self, parts: &[String]) -> impl Iterator<Item = &Key> + Clone {
        let (rules, table) = (&self.world.rules, &parts[parts.len() - 2]);
        let is_under = |tables: &[&str]| {
            parts[0] != "rules" && tables.iter().any(|counts| counts.eq_ignore_ascii_case(table))
        };
        let [units, goods, buildings] = [UNIT_COUNTS, GOOD_COUNTS, &["buildings"]].map(is_under);
        let units = rules.units.keys().filter(move |_| units);
        let goods = rules.goods.keys().filter(move |_| goods);
        units.chain(goods).chain(rules.buildings.keys().filter(move |_| buildings))
    }

    /// The value under the last of `parts`, in `parent`, which is at the rest of them.
    pub(super) fn step(&self, mut parent: Value, parts: &[String]) -> Result<Value, PathError> {
        let [_, .., key] = parts else { unreachable!("a step is below the top") };
        let above = || parts[..parts.len() - 1].join("/");
        if let Some(spelling) =
            parent.as_object().and_then(|t| t.keys().find(|k| Name::same(k, key)))
        {
            let spelling = spelling.clone();
            return Ok(parent[&spelling].take());
        }
        let known = self.counted_in(parts);
        let has_no = |hint: String| format!("{} has no {}{hint}", above(), quoted(key));
        match (parent, key.parse::<usize>()) {
            (Value::Object(_), _) if known.clone().any(|known| Name::same(known, key)) => {
                Ok(0.into())
            }
            (Value::Object(table), _) => {
                let keys = table.keys().map(String::as_str).chain(known.map(|key| key.as_str()));
                Err(PathError::Mistyped(has_no(hint(key, keys))))
            }
            (Value::Array(mut items), Ok(place)) if place < items.len() => {
                Ok(items.swap_remove(place))
            }
            (Value::Array(items), Ok(_)) => {
                Err(PathError::Absent(has_no(format!(": it holds {}, from 0", items.len()))))
            }
            (Value::Array(_), Err(_)) => {
                Err(PathError::Mistyped(has_no(": it is a list, numbered from 0".into())))
            }
            (Value::Null, _) => Err(PathError::Absent(format!("there is no {} now", above()))),
            _ => Err(PathError::Mistyped(has_no(": it is a single value".into()))),
        }
    }
}

pub(super) fn branch(top: &str) -> Result<&'static Branch, PathError> {
    let found = BRANCHES.iter().find(|(key, _)| key.eq_ignore_ascii_case(top));
    found.map(|(_, branch)| branch).ok_or_else(|| {
        let hint = hint(top, BRANCHES.iter().map(|(key, _)| key));
        PathError::Mistyped(format!("the world has no {}{hint}", text::quoted(top)))
    })
}

fn hint<N: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = N>) -> String {
    nearest(typed, known)
        .map_or(String::new(), |near| format!("; did you mean {:?}?", near.as_ref()))
}
