//! A scenario's `[state]` table, which can state anything that a world holds.
//!
//! The state is written out field by field as it is stored, so a new part of it can be stated
//! without a line here. The table holds only the differences from the world that the rest of the
//! scenario lists.
//!
//! Scenarios and founding records outlive releases, so every table that was once accepted must
//! keep its meaning. `docs/format.md` says how the state may change within that promise, and
//! `tests/golden/state.txt` lists the names that it covers.

mod reader;
mod writer;

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde_json::Map;

pub(crate) use self::writer::{Labels, write};
use crate::model::names::Space;
use crate::model::{AnyTimer, World, timers};
use crate::prelude::*;
use crate::text;

/// Stands for none, and takes away the key that it is given to. No name can be this.
pub(crate) const NOTHING: &str = "*";

/// The fields of [`World`] that other keys of a scenario give, or that follow from the rest.
pub(crate) const NOT_STATED: &[&str] = &[
    "seq",
    "time",
    "event_count",
    "last_id",
    "revision",
    "seed",
    "sky_seed",
    "rules",
    "forces",
    "map",
    "names",
    "census",
    "ledger",
    "last_orders",
];

/// Makes changes that were found sound when they were logged. If they no longer are, every later
/// record would be folded into the wrong world, so this stops instead.
pub(super) fn apply(world: &mut World, changes: &str) {
    *world = changed(world, changes).unwrap_or_else(|fault| {
        let fault = fault.under("state");
        panic!("this build cannot apply the founding's {fault}; open the world with the release that made it")
    });
}

/// A subject's name, or `#` and a number if it is gone.
pub(crate) fn label(world: &World, subject: Subject) -> Value {
    match world.name_of(subject) {
        Some(name) => json!(name),
        None => format!("#{}", subject.number().min(u32::MAX - subject.number())).into(),
    }
}

/// `world` without the large parts that are not stated field by field.
pub(crate) fn bare(world: &World) -> World {
    let World { map, names, timers, ledger, last_orders, .. } = World::default();
    World { map, names, timers, ledger, last_orders, ..world.clone() }
}

fn lay_over(base: &mut Value, changes: Value) {
    let (Value::Object(table), Value::Object(changes)) = (&mut *base, &changes) else {
        return *base = changes;
    };
    for (key, change) in changes {
        let key = table.keys().find(|spelling| Name::same(spelling, key)).unwrap_or(key).clone();
        if change == NOTHING {
            table.shift_remove(&key);
        } else {
            lay_over(table.entry(key).or_insert(Value::Null), change.clone());
        }
    }
}

/// `world` with the table `changes`, which is JSON text, laid over it. Deciding and applying both
/// come through here, so a build that reshapes a field translates its old key here, once.
pub(crate) fn changed(world: &World, changes: &str) -> Result<World, Invalid> {
    let mut changes: Value =
        serde_json::from_str(changes).map_err(|error| Invalid::new("", error.to_string()))?;
    text::read::<Map<String, Value>>(&changes)?;
    if let Some(field) = NOT_STATED.iter().find(|field| text::get(&changes, field).is_some()) {
        return Err(Invalid::new(*field, "this follows from the rest of the scenario"));
    }
    let timers = text::take(&mut changes, "timers");
    let mut state = write(&bare(world), &|subject| Some(label(world, subject)));
    lay_over(&mut state, changes);

    let ids =
        Ids { listed: world, state: &state, last: world.last_id.into(), new: RefCell::default() };
    let ids_of = |id_type: &str, word: &str| ids.resolve(id_type, word);
    let (map, names) = (world.map.clone(), world.names.clone());
    let mut restated = World { map, names, ..reader::read(&state, &ids_of)? };
    match timers {
        None => restated.timers = world.timers.clone(),
        Some(timers) => {
            set_timers(&mut restated, &timers, &ids_of).map_err(|i| i.under("timers"))?
        }
    }
    restated.last_id = ids.last.get();
    for (subject, name) in ids.new.take() {
        restated.enter_name(subject, &name)?;
    }
    for (subject, names) in restated.former_names.clone().iter() {
        for name in names {
            restated.take_name(subject, name).map_err(|fault| fault.under("former_names"))?;
        }
    }
    if let Some(lost) = world.subjects().find(|&s| restated.name_of(s) != world.name_of(s)) {
        return Err(Invalid::new(
            lost.collection(),
            "what is listed cannot be renamed or taken away",
        ));
    }
    restated.recount_troops();
    restated.recount_goods();
    Ok(restated)
}

fn set_timers(world: &mut World, timers: &Value, ids: reader::Ids) -> Result<(), Invalid> {
    for (timer, due) in text::read::<Map<String, Value>>(timers)? {
        let one: BTreeMap<AnyTimer, WorldTime> = reader::read(&json!({ timer: due }), ids)?;
        one.into_iter().for_each(|(timer, due)| timers::Event::Set { timer, due }.apply(world));
    }
    Ok(())
}

/// Finds the id behind each name.
pub(crate) struct Ids<'a> {
    listed: &'a World,
    state: &'a Value,
    last: std::cell::Cell<u32>,
    /// The subjects that only `[state]` has.
    new: RefCell<BTreeMap<Subject, String>>,
}

impl Ids<'_> {
    /// No id may be so high that later ones run out.
    pub const HIGHEST: u32 = u32::MAX / 4;

    fn resolve(&self, id_type: &str, word: &str) -> Result<u32, Invalid> {
        let number = |digits: &str| digits.parse().ok().filter(|number| *number <= Ids::HIGHEST);
        let Some(subject_of) = Subject::maker(id_type) else {
            let id = number(word).ok_or_else(|| Invalid::new("", "give a leader's number"))?;
            return Ok(self.used(id));
        };
        let collection = subject_of(0).collection();
        if let Some(listed) = self.listed.subject(collection, word) {
            return Ok(listed.number());
        }
        let rows = || self.state[collection].as_object().into_iter().flat_map(Map::keys);
        if let Some(place) =
            rows().position(|row| Name::same(row, word)).filter(|_| collection != "provinces")
        {
            let id = self.used(self.listed.last_id + 1 + place as u32);
            self.new.borrow_mut().insert(subject_of(id), word.to_owned());
            return Ok(id);
        }
        let can_be_gone = !matches!(collection, "provinces" | "lords" | "villages");
        match word.strip_prefix('#').and_then(number).filter(|_| can_be_gone) {
            Some(gone) => Ok(u32::MAX - gone),
            None => Err(Invalid::unknown(
                "",
                &format!("name among the {collection} like"),
                word,
                rows(),
            )),
        }
    }

    fn used(&self, id: u32) -> u32 {
        self.last.set(self.last.get().max(id));
        id
    }
}

impl World {
    fn enter_name(&mut self, subject: Subject, key: &str) -> Result<(), Invalid> {
        let place = format!("{}.{key}", subject.collection());
        let name = Name::new(key).map_err(|invalid| invalid.under(&place))?;
        if !self.name_of(subject).is_some_and(|own| Name::same(own, key)) {
            return Err(Invalid::new(place, format!("this needs name = {name:?}")));
        }
        self.take_name(subject, &name).map_err(|invalid| invalid.under(&place))
    }

    fn take_name(&mut self, subject: Subject, name: &Name) -> Result<(), Invalid> {
        if self.names.find(Space::of(subject), name).is_some() {
            return Err(Invalid::new("", format!("the name {name:?} is in use")));
        }
        self.names.insert(name, subject);
        Ok(())
    }
}
