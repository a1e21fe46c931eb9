//! New names for lords, villages and houses.
//!
//! A former name stays with its holder, and still finds them. So no token, order under way or link
//! goes astray, and nobody can pose as whoever had it.

use std::collections::BTreeMap;
use std::sync::Arc;

use smol_str::SmolStr;

use crate::model::march::Target;
use crate::model::names::Space;
use crate::model::{AnyEvent, Record, World};
use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Renamed { subject: Subject, from: Name, to: Name },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        let Event::Renamed { subject, from, to } = self;
        world.names.insert(to, *subject);
        let former = world.former_names.or_default(*subject);
        former.push(from.clone());
        former.retain(|name| !Name::same(name, to));
        match *subject {
            Subject::Lord(id) => world.lords.update(id, |lord| lord.name = to.clone()),
            Subject::House(id) => world.houses.update(id, |house| house.name = to.clone()),
            Subject::Village(id) => {
                world.villages.update(id, |village| village.name = to.clone());
                rename_reports(world, Target::Village(id), to);
            }
            _ => {}
        }
    }
}

fn rename_reports(world: &mut World, target: Target, name: &Name) {
    let spies = world.scouted.keys().filter(|lord| world.scout_report(*lord, target).is_some());
    for lord in Vec::from_iter(spies) {
        let reports = world.scouted.or_default(lord).iter_mut();
        reports.filter(|it| it.target == target).for_each(|report| report.name = name.clone());
    }
}

/// Every name that each renamed subject has had in some log.
#[derive(Clone, Debug, Default)]
pub struct Renamings {
    /// In the order they were given.
    names: BTreeMap<Subject, Vec<Name>>,
    holders: BTreeMap<(Space, SmolStr), Subject>,
}

impl Renamings {
    /// Takes in the log's next renaming, if `record` is one.
    pub fn add(&mut self, record: &Record) {
        for logged in &record.events {
            if let AnyEvent::Names(Event::Renamed { subject, from, to }) = &*logged.event {
                self.names.entry(*subject).or_insert_with(|| vec![from.clone()]).push(to.clone());
                let key = |name: &Name| (Space::of(*subject), name.folded());
                self.holders.extend([from, to].map(|name| (key(name), *subject)));
            }
        }
    }

    /// Whether nothing has been renamed.
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// The renamed subject of `collection` that has had `name`.
    pub fn find(&self, collection: &str, name: &str) -> Option<Subject> {
        self.holders_of(name).find(|subject| subject.collection().eq_ignore_ascii_case(collection))
    }

    /// The renamed subjects that have had `name`.
    pub fn holders_of(&self, name: &str) -> impl Iterator<Item = Subject> + use<'_> {
        let name = if self.is_empty() { SmolStr::default() } else { Name::fold(name) };
        let spaces = [Space::Lords, Space::Places, Space::Houses].into_iter();
        spaces.filter_map(move |space| self.holders.get(&(space, name.clone())).copied())
    }

    /// All the names of `subject`, if it has been renamed.
    pub fn names_of(&self, subject: Subject) -> &[Name] {
        self.names.get(&subject).map_or(&[], Vec::as_slice)
    }

    /// The latest name of the renamed subject of `collection` that has had `name`.
    pub fn latest(&self, collection: &str, name: &str) -> Option<&Name> {
        self.names_of(self.find(collection, name)?).last()
    }

    /// Makes `name`, which is of a subject of `collection`, that subject's latest.
    pub fn update(&self, collection: &str, name: &mut Name) {
        if let Some(latest) = self.latest(collection, name) {
            name.clone_from(latest);
        }
    }

    /// Whether any subject of `collection` has been renamed.
    pub fn has_any(&self, collection: &str) -> bool {
        self.names.keys().any(|subject| subject.collection() == collection)
    }
}

impl Record {
    /// Whether it gives something a new name.
    #[doc(hidden)]
    pub fn renames(&self) -> bool {
        self.events.iter().any(|logged| matches!(*logged.event, AnyEvent::Names(_)))
    }
}

impl World {
    /// The same world, and all that follow from it, read with hindsight: what is renamed in
    /// `renamings` goes by its latest name, and is found by any.
    #[doc(hidden)]
    #[must_use]
    pub fn with_hindsight(self, renamings: Arc<Renamings>) -> World {
        World { hindsight: Some(renamings).filter(|it| !it.is_empty()), ..self }
    }

    /// The names that `subject` has had before its present one, oldest first.
    pub(crate) fn formerly(&self, subject: impl Into<Subject>) -> &[Name] {
        self.former_names.get(subject.into()).map_or(&[], Vec::as_slice)
    }

    /// Frees the former names of a subject that has ceased to be.
    pub(super) fn forget_former_names(&mut self, subject: Subject) {
        for name in self.former_names.remove(subject).unwrap_or_default() {
            self.names.remove(Space::of(subject), &name);
        }
    }
}
