//! The one place that knows the forms in which events have been stored.
//!
//! An event is converted as it is read, so applying, telling and deciding meet only its present
//! form. It keeps its old form beside that, to be written as the very bytes that it came from.
//!
//! To grow a type that an event stores, copy into a file here the `Event` that holds it, with each
//! type on the way down to the one that grows, and convert that with `Into<AnyEvent>`. In the list
//! below, put the copy in the place of the live type, marked `old`, and add the live one at the end.

use serde::{Deserializer, Serializer};

use crate::model::economy::{buildings, cards, carts, research, training, upkeep, works};
use crate::model::{self, AnyEvent};
use crate::prelude::*;

macro_rules! forms {
    ($($tag:ident($form:ty) $($mark:ident)?,)*) => {
        /// An event as it is read.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        enum Form { $($tag($form),)* }

        /// An event as it is written, with the same tags.
        #[derive(Serialize)]
        #[serde(rename_all = "snake_case")]
        pub(super) enum Tagged<'a> { $($tag(&'a $form),)* }

        $(impl<'a> From<&'a $form> for Tagged<'a> {
            fn from(form: &'a $form) -> Tagged<'a> { Tagged::$tag(form) }
        })*

        impl From<Form> for StoredEvent {
            fn from(form: Form) -> StoredEvent {
                let is_old = match form { $(Form::$tag(_) => stringify!($($mark)?) == "old",)* };
                let old = is_old.then(|| Box::new(form.clone()));
                StoredEvent { present: match form { $(Form::$tag(form) => form.into(),)* }, old }
            }
        }
    };
}

// A line's place is its stored tag, so add new ones at the end only.
forms! {
    Timers(model::timers::Event),
    Founding(model::founding::Event),
    Operator(model::operator::Event),
    Goods(model::goods::Event),
    Troops(model::troops::Event),
    Lords(model::lords::Event),
    Provinces(model::provinces::Event),
    Villages(model::villages::Event),
    Castles(model::castles::Event),
    Works(works::Event),
    Training(training::Event),
    Buildings(buildings::Event),
    Upkeep(upkeep::Event),
    Carts(carts::Event),
    Research(research::Event),
    Cards(cards::Event),
    Sites(model::sites::Event),
    Battles(model::battles::Event),
    March(model::march::Event),
    Siege(model::siege::Event),
    War(model::war::Event),
    Revocation(model::revocation::Event),
    Rules(model::rule_change::Event),
    Houses(model::houses::Event),
    Scouting(model::scouting::Event),
    Matches(model::matches::Event),
    Realm(model::realm::Event),
    Supply(model::supply::Event),
    Forts(model::forts::Event),
    Waits(model::waits::Event),
    Season(model::season::Event),
    Leave(model::leave::Event),
    Names(model::renaming::Event),
}

/// An event in a record. It reads as its present form, and compares by that.
#[derive(Clone, Debug)]
pub(crate) struct StoredEvent {
    present: AnyEvent,
    old: Option<Box<Form>>,
}

impl From<AnyEvent> for StoredEvent {
    fn from(present: AnyEvent) -> StoredEvent {
        StoredEvent { present, old: None }
    }
}

impl std::ops::Deref for StoredEvent {
    type Target = AnyEvent;

    fn deref(&self) -> &AnyEvent {
        &self.present
    }
}

impl PartialEq for StoredEvent {
    fn eq(&self, other: &StoredEvent) -> bool {
        self.present == other.present
    }
}

impl Serialize for StoredEvent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.old {
            Some(form) => form.serialize(serializer),
            None => self.present.tagged().serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for StoredEvent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<StoredEvent, D::Error> {
        Form::deserialize(deserializer).map(StoredEvent::from)
    }
}
