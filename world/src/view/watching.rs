//! Reading one value again and again, as a search through history does.

use std::sync::LazyLock;

use serde_json::Map;

use super::seen::Seen;
use super::subjects::{armies, forts, houses, lords, matches, provinces, sites, villages};
use super::{Path, View};
use crate::base::trace::{self, Access, Row, Trace};
use crate::model::World;
use crate::model::log::dispatch::AnyEvent;
use crate::model::log::record::Record;
use crate::prelude::*;

static ZERO: LazyLock<Value> = LazyLock::new(|| 0.into());

/// The one part of the state that a view shows, a record changes, and no table holds.
pub(super) fn tournament_row() -> [Row; 1] {
    [Row::at("tournament")]
}

impl World {
    /// Folds in the next record, and makes `written` the trace of what it wrote. A record that
    /// [sets the rules](Record::sets_rules) may change any value besides.
    #[doc(hidden)]
    pub fn apply_traced(&mut self, record: &Record, written: &mut Trace) {
        written.of(Access::Write, || {
            self.apply(record);
            if record.events.iter().any(|logged| matches!(*logged.event, AnyEvent::Realm(_))) {
                trace::note(Access::Write, tournament_row);
            }
        });
    }

    /// The operator's view at `then`, which may be before the last record. It is right for any
    /// value whose rows have not been written since.
    #[doc(hidden)]
    pub fn view_back(&self, then: WorldTime) -> View<'_> {
        View { now: then, ..self.view(then) }
    }

    /// The lord whose affairs a subject is part of.
    #[doc(hidden)]
    pub fn lord_of(&self, subject: Subject) -> Option<LordId> {
        if let Subject::Lord(lord) = subject { Some(lord) } else { self.owner_of(subject) }
    }

    /// The keys that the operator sees of the subjects in `collection`, grouped as they are worked
    /// out.
    #[doc(hidden)]
    pub fn keys_of(collection: &str) -> &'static [Vec<&'static str>] {
        type Listed = (&'static str, Vec<Vec<&'static str>>);
        static KEYS: LazyLock<Vec<Listed>> = LazyLock::new(|| {
            let (world, none) = (World::default(), 0);
            let kinds: [Subject; 8] = [
                LordId(none).into(),
                ProvinceId(none).into(),
                VillageId(none).into(),
                SiteId(none).into(),
                ArmyId(none).into(),
                FortId(none).into(),
                HouseId(none).into(),
                MatchId(none).into(),
            ];
            let list = |subject: Subject| {
                let mut keys = Vec::new();
                world.view(WorldTime::ZERO).describe(subject, &mut Seen::Keys(&mut keys));
                (subject.collection(), keys)
            };
            kinds.map(list).into()
        });
        let found = KEYS.iter().find(|(known, _)| known.eq_ignore_ascii_case(collection));
        found.map_or(&[], |(_, keys)| keys)
    }
}

impl View<'_> {
    /// The value at `path`, if there is one. It spends nothing on saying why there is not.
    #[doc(hidden)]
    pub fn peek(&self, path: &Path) -> Option<Value> {
        self.has_joined().then_some(())?;
        let parts = path.parts();
        let (value, depth) = match parts {
            [top, name] if Subject::is_collection(top) => (self.subject(self.find(top, name)?), 2),
            [top, name, key, ..] if Subject::is_collection(top) => {
                (self.key(self.find(top, name)?, key), 3)
            }
            _ => return self.get(path).ok(),
        };
        let value = value?;
        if depth == parts.len() { Some(value) } else { self.under(&value, parts, depth).cloned() }
    }

    /// The subject of that name, if there is one that the viewer may know of.
    #[doc(hidden)]
    pub fn find(&self, collection: &str, name: &str) -> Option<Subject> {
        self.has_joined().then_some(())?;
        self.labelled(collection, name).filter(|subject| self.sees(*subject))
    }

    /// What the viewer calls `subject`, if it exists and they may know of it.
    #[doc(hidden)]
    pub fn known_as(&self, subject: Subject) -> Option<String> {
        self.has_joined().then_some(())?;
        self.world.name_of(subject).filter(|_| self.sees(subject))?;
        self.label(subject).map(String::from)
    }

    /// What stands at `parts`, given the `value` at the first `depth` of them.
    #[doc(hidden)]
    pub fn under<'v>(&self, value: &'v Value, parts: &[String], depth: usize) -> Option<&'v Value> {
        (depth..parts.len()).try_fold(value, |value, depth| match value {
            Value::Object(table) => {
                let is_meant = |key: &str| Name::same(key, &parts[depth]);
                let listed = table.iter().find(|(key, _)| is_meant(key)).map(|(_, value)| value);
                let is_counted = || self.counted_in(&parts[..=depth]).any(|key| is_meant(key));
                listed.or_else(|| is_counted().then_some(&*ZERO))
            }
            Value::Array(items) => items.get(parts[depth].parse::<usize>().ok()?),
            _ => None,
        })
    }

    /// Makes `text` a JSON table of the keys of `subject` that are worked out along with `first`.
    #[doc(hidden)]
    pub fn write_keys(&self, subject: Subject, first: &str, text: &mut Vec<u8>) {
        text.clear();
        text.push(b'{');
        self.describe(subject, &mut Seen::Text { first: Some(first), text });
        text.pop_if(|last| *last == b',');
        text.push(b'}');
    }

    /// One key of a subject that the viewer sees.
    pub(super) fn key(&self, subject: Subject, key: &str) -> Option<Value> {
        let mut table = Map::new();
        self.describe(subject, &mut Seen::Table { only: Some(key), table: &mut table });
        table.into_iter().next().map(|(_, value)| value)
    }

    pub(super) fn describe(&self, subject: Subject, seen: &mut Seen) {
        match subject {
            Subject::Lord(id) => lords::describe(self, id, seen),
            Subject::Province(id) => provinces::describe(self, id, seen),
            Subject::Village(id) => villages::describe(self, id, seen),
            Subject::Site(id) => sites::describe(self, id, seen),
            Subject::Army(id) => armies::describe(self, id, seen),
            Subject::House(id) => houses::describe(self, id, seen),
            Subject::Match(id) => matches::describe(self, id, seen),
            Subject::Fort(id) => forts::describe(self, id, seen),
        }
        let can_be_renamed =
            matches!(subject, Subject::Lord(_) | Subject::Village(_) | Subject::House(_));
        if can_be_renamed && self.viewer.is_none() {
            seen.put("formerly", || self.world.formerly(subject));
        }
    }

    /// A lord sees nothing before they have joined.
    fn has_joined(&self) -> bool {
        self.viewer.is_none_or(|lord| self.world.name_of(lord).is_some())
    }

    /// Whether the viewer may see the private affairs of a village, an army or a fort.
    pub(super) fn owns(&self, subject: impl Into<Subject>) -> bool {
        self.viewer.is_none() || self.world.owner_of(subject.into()) == self.viewer
    }

    /// Notes that what is being read depends on the weather or the season.
    pub(super) fn turns_with_the_sky(&self) {
        if let Some(sky) = self.world.sky() {
            trace::turns_at(sky.next_change(self.now));
        }
    }
}
