//! Laying a designer's changes over rules: `remove`, `replace`, `like`, and the keys themselves.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::prelude::*;
use crate::text::{self, Cut};

/// The most keys that one overlay may remove or replace, and the most entries that it may derive.
const MOST_CUTS: usize = 10_000;
const MOST_DERIVED: usize = 1000;

/// The tables in which an entry may be `like` another.
pub(super) const WITH_MODELS: &[&[&str]] = &[
    &["units"],
    &["buildings"],
    &["research"],
    &["cards"],
    &["sites"],
    &["pieces"],
    &["layouts"],
    &["skirmish", "units"],
];

/// An entry that starts as a copy of another.
struct Derived {
    table: &'static [&'static str],
    name: String,
    model: String,
    own: Value,
}

impl Derived {
    fn key(&self) -> String {
        format!("{}.{}", self.table.join("."), self.name)
    }

    /// Takes out of `overlay` each entry that has a `like`.
    fn take_all(overlay: &mut Value) -> Result<Vec<Derived>, Invalid> {
        let mut derived = Vec::new();
        for &table in WITH_MODELS {
            let entries = table.iter().try_fold(&mut *overlay, |at, key| text::get_mut(at, key));
            for (name, entry) in entries.and_then(Value::as_object_mut).into_iter().flatten() {
                let Some(model) = text::take(entry, "like") else { continue };
                let place = format!("{}.{name}.like", table.join("."));
                let model = text::read(&model).map_err(|fault| fault.under(place))?;
                derived.push(Derived { table, name: name.clone(), model, own: entry.take() });
            }
        }
        Ok(derived)
    }

    fn entries<'a>(&self, rules: &'a Value) -> &'a Value {
        self.table.iter().try_fold(rules, |at, key| text::get(at, key)).unwrap_or(&Value::Null)
    }

    /// A table of rules with nothing but `entry` in this one's place.
    fn placed(&self, entry: Value) -> Value {
        let entries = json!({ self.name.as_str(): entry });
        self.table.iter().rev().fold(entries, |inner, key| json!({ *key: inner }))
    }
}

/// Makes the changes of `overlay` in `rules`, and returns its cuts. What is in `defaults` may be
/// removed though it is gone already, so that a file can be laid over rules that have had it.
pub(super) fn lay(
    rules: &mut Value,
    overlay: &Value,
    defaults: &Value,
) -> Result<Vec<Cut>, Invalid> {
    let mut own = overlay.clone();
    let mut cuts = Cut::take_all(&mut own)?;
    within("(keys removed or replaced)", cuts.len(), 0..=MOST_CUTS)?;
    // From the inside out, so that each finds what it names.
    cuts.sort_by_key(|cut| Reverse(cut.target.len()));
    cuts.iter().try_for_each(|cut| check_agrees(cut, &own))?;
    let mut derived = Derived::take_all(&mut own)?;
    within("(entries like another)", derived.len(), 0..=MOST_DERIVED)?;
    let before = if derived.is_empty() { Value::Null } else { rules.clone() };
    let make = |cut: &Cut, rules: &mut Value| {
        if cut.make(rules) || cut.replaces || text::find(defaults, &cut.target).is_some() {
            return Ok(());
        }
        Err(Invalid::new(&cut.written_at, text::astray(rules, &cut.target)))
    };

    let is_of = |cut: &Cut, entry: &Derived| text::is_within(&cut.target, &entry.key());
    for cut in cuts.iter().filter(|cut| !derived.iter().any(|entry| is_of(cut, entry))) {
        make(cut, rules)?;
    }
    text::merge(rules, own);

    while let Some(first) = derived.first() {
        let unmade: BTreeSet<_> =
            derived.iter().map(|it| (it.table, Name::fold(&it.name))).collect();
        let is_ready = |it: &Derived| !unmade.contains(&(it.table, Name::fold(&it.model)));
        let Some(ready) = derived.iter().position(is_ready) else {
            let message = "this leads round in a circle: begin with one that is like no other";
            return Err(Invalid::new(format!("{}.like", first.key()), message));
        };
        let entry = derived.remove(ready);
        // A model that these very changes take away is copied as it was.
        let model = [&*rules, &before, defaults].map(|rules| entry.entries(rules));
        let Some(model) = model.iter().find_map(|all| text::get(all, &entry.model)).cloned() else {
            let known = model[0].as_object().into_iter().flat_map(|all| all.keys());
            let what = format!("entry of {}", entry.table.join("."));
            return Err(Invalid::unknown(
                format!("{}.like", entry.key()),
                &what,
                &entry.model,
                known,
            ));
        };
        let mut copy = entry.placed(model);
        for cut in cuts.iter().filter(|cut| is_of(cut, &entry)) {
            if Name::same(&cut.target, &entry.key()) {
                return Err(Invalid::new(
                    &cut.written_at,
                    "`like` replaces it already: leave this out",
                ));
            }
            make(cut, &mut copy)?;
        }
        text::merge(&mut copy, entry.placed(entry.own.clone()));
        Cut { replaces: true, target: entry.key(), written_at: String::new() }.make(rules);
        text::merge(rules, copy);
    }
    Ok(cuts)
}

/// What is replaced must be given, and what is removed must not.
fn check_agrees(cut: &Cut, given: &Value) -> Result<(), Invalid> {
    let target = &cut.target;
    let message = match (cut.replaces, text::find(given, target)) {
        (true, None) => format!("give {target} here too, to stand in its place; {{}} is empty"),
        (false, Some(_)) => {
            format!("{target} is given here too: to replace it whole, use `replace`")
        }
        (false, None) if Name::same(target, "edition") => "all rules have an edition".to_owned(),
        _ => return Ok(()),
    };
    Err(Invalid::new(&cut.written_at, message))
}

/// The least that must be laid over `base` to give `rules`.
pub(super) fn between(base: &Value, rules: &Value) -> Value {
    removing(text::missing(base, rules), text::changes(base, rules))
}

/// `table` with a `remove` list at its head, unless there is nothing to remove.
pub(super) fn removing(keys: Vec<String>, table: Value) -> Value {
    if keys.is_empty() {
        return table;
    }
    let mut whole = json!({ "remove": keys });
    text::merge(&mut whole, table);
    whole
}

/// Lays what [`between`] or [`removing`] gave over any rules. What they lack needs no removing.
pub(super) fn lay_settled(rules: &mut Value, mut changes: Value) -> Result<(), Invalid> {
    Cut::take_all(&mut changes)?.iter().for_each(|cut| _ = cut.make(rules));
    text::merge(rules, changes);
    Ok(())
}
