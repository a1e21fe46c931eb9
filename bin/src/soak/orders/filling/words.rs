//! The names, words and amounts that a field of an order is likely to want.

use holdfast_world::{Path, Subject};
use serde_json::{Value, json};

use super::Filling;

impl Filling<'_> {
    /// What a field wants that its schema cannot tell.
    pub(super) fn special(&mut self, field: &str) -> Option<Value> {
        let picked = match field {
            "match" => self.one_of(&Path::from_iter(["matches"])),
            "move" => self.one_of(&self.source.as_ref()?.join("legal_moves")),
            "leader" | "commander" => {
                self.one_of(&self.source.as_ref()?.join("leaders"))?.get("name").cloned()
            }
            "unit" => self.one_of(&self.source.as_ref()?.join("troops")),
            "rules" => Some(json!({ "time": { "turn": self.dice.between(60_000, 7_200_000) } })),
            _ => None,
        }?;
        if field == "match" {
            self.source = Some(Path::from_iter(["matches", picked.as_str()?]));
        }
        Some(picked)
    }

    /// Half are on an edge of a castle's grid, where attackers are drawn up.
    pub(super) fn tile(&mut self) -> Value {
        let across = if self.dice.below(2) == 0 { 0 } else { self.dice.below(32) };
        json!([across, self.dice.below(32)])
    }

    /// An item of the list at `path`, or a key of the table there.
    fn one_of(&mut self, path: &Path) -> Option<Value> {
        match self.look(path)? {
            Value::Array(items) => self.dice.pick(&items).cloned(),
            Value::Object(table) => json!(self.dice.pick(&Vec::from_iter(table.keys()))?).into(),
            _ => None,
        }
    }

    /// The value at `path`. Each subject is worked out once.
    fn look(&mut self, path: &Path) -> Option<Value> {
        let (subject, rest) = path.parts().split_at(path.parts().len().min(2));
        let view = self.view;
        let seen = self.seen.entry(subject.iter().collect());
        let seen = seen.or_insert_with_key(|path| view.get(path).unwrap_or_default());
        rest.iter().try_fold(&*seen, |value, key| value.get(key)).cloned()
    }

    /// Part of what the order's source has of troops or goods, or else a little of something.
    pub(super) fn counts(&mut self, field: &str) -> Value {
        let is_troops = !matches!(field, "goods" | "sell" | "buy" | "supplies");
        let source = self.source.clone().filter(|_| self.dice.below(4) > 0);
        let held = source.and_then(|source| {
            self.look(&source.join(if is_troops { "troops" } else { "stores" }))
        });
        let Some(Value::Object(held)) = held else {
            let key = self.dice.pick(self.lore.keys(if is_troops { "units" } else { "goods" }));
            return key.map(|key| (key.clone(), self.dice.between(1, 20))).into_iter().collect();
        };
        let share = |(key, amount): (String, Value)| {
            let part = self.dice.between(1, amount.as_u64()?);
            (self.dice.below(4) > 0).then_some((key, part))
        };
        held.into_iter().filter_map(share).collect()
    }

    /// A name from the world or a word from the rules, as the name of the `field` suggests.
    pub(super) fn word(&mut self, field: &str) -> Value {
        let is_between_lords =
            self.command.ends_with("ransom") || self.command.ends_with("prisoners");
        let (collections, is_own): (&[&str], bool) = match field {
            "from" | "to" if is_between_lords => (&["lords"], false),
            "lord" if self.command != "join" => (&["lords"], false),
            "from" | "village" => (&["villages"], true),
            "army" | "into" => (&["armies"], true),
            "fort" => (&["forts"], !matches!(self.command, "storm" | "starve")),
            "against" => (&["armies"], false),
            "target" => (&["villages", "sites", "forts"], false),
            "to" => (&["provinces", "villages", "forts"], false),
            "province" | "route" => (&["provinces"], false),
            "mine" => (&["sites"], false),
            _ => (&[], false),
        };
        if let Some(subject) = self.any_of(collections, is_own) {
            let name = self.world.name_of(subject).map_or("", |name| name);
            let path = || Path::from_iter([subject.collection(), name]);
            self.source = self.source.take().or_else(|| is_own.then(path));
            return name.into();
        }
        let table = match field {
            "kind" if self.command.contains("fort") => "kinds",
            "kind" => "pieces",
            "topic" => "research",
            "name" | "house" | "lord" | "reason" => "",
            named => named,
        };
        let word = self.dice.pick(self.lore.keys_for(table)).cloned();
        let choices = if field == "house" { 2 } else { 8 };
        word.unwrap_or_else(|| format!("{field}{}", self.dice.below(choices))).into()
    }

    pub(super) fn any_of(&mut self, collections: &[&str], is_own: bool) -> Option<Subject> {
        let is_fit = |subject: &&Subject| {
            collections.contains(&subject.collection())
                && (!is_own || self.world.needs(**subject).first() == self.lord.as_ref())
        };
        let fit = Vec::from_iter(self.subjects.iter().filter(is_fit));
        self.dice.pick(&fit).map(|subject| **subject)
    }
}
