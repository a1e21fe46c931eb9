//! The world as JSON, by path, as the operator or one lord may see it. Reading changes nothing.

mod atlas;
mod battle_report;
pub mod books;
mod guide;
mod hearing;
mod labels;
mod makeup;
mod matchups;
mod path;
mod positions;
mod realm;
mod redaction;
mod report;
mod seen;
mod sentences;
mod sight;
mod subjects;
mod summary;
mod telling;
mod told;
mod totals;
mod tree;
mod vocabulary;
mod watching;
mod weight;
mod what_if;
mod wide;

pub use self::atlas::{Atlas, Realm, Standing};
pub use self::battle_report::BattleReport;
pub(crate) use self::guide::wording;
pub use self::guide::{Counsel, Rulebook};
pub use self::hearing::{Hearers, Tidings};
pub use self::makeup::{Makeup, Term};
pub use self::matchups::{Bout, Contender};
pub use self::path::{Path, PathError};
pub use self::positions::Positions;
pub use self::realm::{Area, RealmIndex, RealmList, RealmPart};
pub use self::report::Reported;
pub use self::summary::{Muster, OCCASIONS, Summary};
pub use self::told::{Bulletin, News, ToldRecord};
pub use self::vocabulary::Vocabulary;
pub use self::what_if::WhatIf;
use crate::model::World;
use crate::prelude::*;

/// A world at one instant, seen by the operator or by one lord.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(crate) world: &'a World,
    pub(crate) now: WorldTime,
    /// With none, the operator, who sees everything.
    pub(crate) viewer: Option<LordId>,
    battles: &'a dyn Fn(u64) -> Option<Reported>,
}

impl World {
    /// The operator's view at `now`, which is no earlier than the last record and before the next.
    pub fn view(&self, now: WorldTime) -> View<'_> {
        View { world: self, now: now.max(self.time), viewer: None, battles: &|_| None }
    }
}

impl<'a> View<'a> {
    /// The same view as `lord` has it; with none, as the operator does.
    #[must_use]
    pub fn seen_by(self, lord: Option<LordId>) -> View<'a> {
        View { viewer: lord, ..self }
    }

    /// The same view, with a way to fetch a battle by its number. The state holds none, so without
    /// this there is nothing under `battles`.
    #[must_use]
    #[doc(hidden)]
    pub fn with_battles(self, battles: &'a dyn Fn(u64) -> Option<Reported>) -> View<'a> {
        View { battles, ..self }
    }

    /// Whether the viewer may see the private affairs of `lord`.
    pub(crate) fn is_own(&self, lord: LordId) -> bool {
        self.viewer.is_none_or(|viewer| viewer == lord)
    }

    /// The name of a subject, or null if it is gone.
    pub(crate) fn name(&self, subject: impl Into<Subject>) -> Value {
        json!(self.label(subject.into()))
    }

    pub(crate) fn name_or_null(&self, subject: Option<impl Into<Subject>>) -> Value {
        subject.map_or(Value::Null, |subject| self.name(subject))
    }

    pub(crate) fn names(&self, subjects: impl IntoIterator<Item: Into<Subject>>) -> Value {
        subjects.into_iter().map(|subject| self.name(subject)).collect()
    }
}
