//! The fields that an accepted order adds to its reply. An order names them in its type, as in
//! `LordOrder<(Cost, Done)>`, which gives both the reply and its schema.
//!
//! A reply is stored with its fields in that order, and `verify` compares it.

use std::fmt::Debug;

use utoipa::PartialSchema;
use utoipa::openapi::{Object, RefOr, Schema};

use crate::model::log::reply::Detail;
use crate::prelude::*;

/// Schemas by name, as OpenAPI lists its components.
pub(crate) type Components = Vec<(String, RefOr<Schema>)>;

/// Fields as a record stores them.
pub(crate) type Written = Vec<(Key, Detail)>;

/// Some fields of a reply: none, one, a tuple of them, or an `Option` of any of those.
pub(crate) trait Details: Debug + Sized + 'static {
    fn write(self, reply: &mut Written);

    /// Adds them to `schema`, and what they refer to to `components`.
    fn describe(schema: &mut Object, components: &mut Components, are_required: bool);

    fn written(self) -> Written {
        let mut reply = Vec::new();
        self.write(&mut reply);
        reply
    }
}

macro_rules! fields {
    ($($(#[$doc:meta])* $key:literal: $field:ident($value:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Debug, ToSchema)]
        #[must_use = "the order's reply gives this"]
        pub(crate) struct $field(pub $value);

        impl Details for $field {
            fn write(self, reply: &mut Written) {
                reply.push((const { Key::known($key) }, self.0.into()));
            }

            fn describe(schema: &mut Object, components: &mut Components, is_required: bool) {
                <Self as ToSchema>::schemas(components);
                schema.properties.insert($key.into(), <Self as PartialSchema>::schema());
                schema.required.extend(is_required.then(|| $key.to_owned()));
            }
        }
    )*};
}

// An order that costs something gives `cost`, and one that takes time gives `arrives` or `done`, so
// that a preview can show them.
fields! {
    /// What was paid.
    "cost": Cost(Counts);
    /// The gold that the sale fetched.
    "takings": Takings(Counts);
    /// What came back, and found room.
    "refund": Refund(Counts);
    /// The number of the job, or of the first of several.
    "job": Job(u64);
    /// When the work is done, or when the assault or the tournament takes place.
    "done": Done(WorldTime);
    /// The army's name.
    "army": Army(String);
    /// Each province that the army has yet to enter, in order.
    "route": Route(Vec<Name>);
    /// When the army or the cart gets there, if nothing hinders it.
    "arrives": Arrives(WorldTime);
    /// The level to which the army is now dug in.
    "fortification": Fortification(u64);
    /// The leader who refused the order. Nothing else came of it.
    "disobeyed": Disobeyed(Name);
    /// When the leave begins.
    "begins": Begins(WorldTime);
    /// When the card, the leave or the leader's defiance ends.
    "until": Until(WorldTime);
    /// The fort's name.
    "fort": Fort(Name);
    /// The match's name.
    "match": Match(String);
    /// The offer's number.
    "offer": Offer(u64);
    /// The new lord's name.
    "lord": Lord(Name);
    /// The new village's name.
    "village": Village(Name);
    /// The name that it now has.
    "name": NewName(Name);
    /// When the season ends, now that the order has moved that.
    "ends": Ends(WorldTime);
    /// What becomes of the work under way, as a sentence.
    "under_way": UnderWay(String);
}

/// Of an order that puts work in a village's queue.
pub(crate) type Queued = (Cost, Job, Done);

/// Of an order that sends an army somewhere.
pub(crate) type Sent = Demanding<(Army, Route, Arrives)>;

/// Of an order that a leader may disobey. If he does, the reply is [`Disobedience`] instead.
#[derive(Debug)]
#[must_use = "the order's reply gives this"]
pub(crate) struct Demanding<R>(pub R);

pub(crate) type Disobedience = (Disobeyed, Until);

impl<R: Details> Details for Demanding<R> {
    fn write(self, reply: &mut Written) {
        self.0.write(reply);
    }

    fn describe(schema: &mut Object, components: &mut Components, _: bool) {
        <(R, Disobedience)>::describe(schema, components, false);
    }
}

impl<R: Details> Details for Option<R> {
    fn write(self, reply: &mut Written) {
        if let Some(details) = self {
            details.write(reply);
        }
    }

    fn describe(schema: &mut Object, components: &mut Components, _: bool) {
        R::describe(schema, components, false);
    }
}

impl Details for () {
    fn write(self, _: &mut Written) {}

    fn describe(_: &mut Object, _: &mut Components, _: bool) {}
}

macro_rules! tuple {
    ($($part:ident $place:tt),*) => {
        impl<$($part: Details),*> Details for ($($part,)*) {
            fn write(self, reply: &mut Written) {
                $(self.$place.write(reply);)*
            }

            fn describe(schema: &mut Object, components: &mut Components, are_required: bool) {
                $($part::describe(schema, components, are_required);)*
            }
        }
    };
}

tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
