//! A game in memory that is played and read in JSON, and is cheap to copy.

use holdfast_world::{Game, Order, Path, Record, Span, Subject, View, WorldTime, text};
use serde_json::{Value, json};

pub(super) struct Table {
    pub game: Game,
    /// Those made since it was copied, or since they were last taken.
    pub records: Vec<Record>,
}

impl Table {
    pub fn fork(&self) -> Table {
        Table { game: self.game.clone(), records: Vec::new() }
    }

    pub fn wait_until(&mut self, time: WorldTime) {
        self.game.advance(time, &mut self.records);
    }

    /// Gives an order, and returns its reply.
    pub fn send(&mut self, order: &Value) -> Value {
        let order = Order::from_json(order.clone());
        json!(order.map_or_else(Into::into, |order| self.game.send(&order, &mut self.records)))
    }

    pub fn preview(&self, order: &Value) -> Value {
        let (world, now) = (self.game.world(), self.game.now());
        let order = Order::from_json(order.clone());
        json!(order.map_or_else(Into::into, |order| world.preview(now, &order)))
    }

    /// The operator's view.
    pub fn view(&self) -> View<'_> {
        self.game.world().view(self.game.now())
    }

    /// What the operator sees at `path`, or null.
    pub fn get(&self, path: &[&str]) -> Value {
        self.view().get(&Path::from_iter(path.iter().copied())).unwrap_or_default()
    }

    /// A length of time in the rules.
    pub fn rule(&self, path: &str) -> Span {
        let written = self.get(&Vec::from_iter(["rules"].into_iter().chain(path.split('/'))));
        text::read(&written).expect("the rules were checked")
    }

    /// The names in `collections` that are of or in `owner`, a lord or a province, or else all.
    pub fn names(&self, collections: &[&str], owner: Option<(&str, &str)>) -> Vec<String> {
        let world = self.game.world();
        let owner = owner.map(|(collection, name)| world.subject(collection, name));
        let is_owned = |subject: Subject| {
            owner.is_none_or(|owner| world.needs(subject).iter().take(2).any(|s| Some(*s) == owner))
        };
        let subjects = world.subjects().filter(|s| collections.contains(&s.collection()));
        subjects
            .filter(|s| is_owned(*s))
            .filter_map(|s| Some(world.name_of(s)?.to_string()))
            .collect()
    }

    pub fn has_fought(&self) -> bool {
        self.records.iter().any(|record| record.battles().next().is_some())
    }
}

/// The first place at which two values differ, with what each has there.
pub(super) fn difference(a: &Value, b: &Value) -> Option<String> {
    match (a, b) {
        _ if a == b => None,
        (Value::Object(one), Value::Object(other)) => {
            let mut keys = one.keys().chain(other.keys());
            keys.find_map(|key| Some(format!("/{key}{}", difference(&a[key], &b[key])?)))
        }
        _ => Some(format!(" is {a} in one and {b} in the other")),
    }
}

/// The text in `value`, or none at all.
pub(super) fn word(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
