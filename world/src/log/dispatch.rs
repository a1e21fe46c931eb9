//! Every subject's events and timers, gathered into one type each.
//!
//! A subject's `Event` has `apply` and `tell`; its `Timer` has `fire` and `tell`. A variant's
//! place is its stored tag, so add new lines at the end only.

use crate::prelude::*;

macro_rules! events {
    ($($variant:ident($event:ty),)*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum AnyEvent { $($variant($event),)* }

        impl AnyEvent {
            /// Bookkeeping only: no dice, no formula, no refusal.
            pub fn apply(&self, world: &mut World) {
                match self { $(AnyEvent::$variant(event) => event.apply(world),)* }
            }

            /// The event as a sentence that all of its audience may read, if it is worth one.
            pub fn tell(&self, cast: &Cast) -> Option<String> {
                match self { $(AnyEvent::$variant(event) => event.tell(cast),)* }
            }
        }

        $(impl From<$event> for AnyEvent {
            fn from(event: $event) -> AnyEvent { AnyEvent::$variant(event) }
        })*
    };
}

macro_rules! timers {
    ($($variant:ident($timer:ty),)*) => {
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum AnyTimer { $($variant($timer),)* }

        impl AnyTimer {
            /// Decides what comes of the timer. What it was set for may be gone by now.
            pub fn fire(&self, d: &mut Decision) {
                match self { $(AnyTimer::$variant(timer) => timer.fire(d),)* }
            }

            /// What fell due, as a sentence.
            pub fn tell(&self, cast: &Cast) -> String {
                match self { $(AnyTimer::$variant(timer) => timer.tell(cast),)* }
            }
        }

        $(impl From<$timer> for AnyTimer {
            fn from(timer: $timer) -> AnyTimer { AnyTimer::$variant(timer) }
        })*
    };
}

events! {
    Timers(crate::timers::Event),
    Founding(crate::founding::Event),
    Operator(crate::operator::Event),
    Goods(crate::goods::Event),
    Troops(crate::troops::Event),
    Lords(crate::lords::Event),
    Provinces(crate::provinces::Event),
    Villages(crate::villages::Event),
    Castles(crate::castles::Event),
    Works(crate::economy::works::Event),
    Training(crate::economy::training::Event),
    Buildings(crate::economy::buildings::Event),
    Upkeep(crate::economy::desertion::Event),
    Carts(crate::economy::carts::Event),
    Research(crate::economy::research::Event),
    Cards(crate::economy::cards::Event),
    Sites(crate::sites::Event),
    Battles(crate::battles::Event),
    March(crate::march::Event),
    Siege(crate::siege::Event),
    War(crate::war::Event),
    Revocation(crate::revocation::Event),
    Rules(crate::ruleset::Event),
    Houses(crate::houses::Event),
    Scouting(crate::scouting::Event),
    Matches(crate::matches::Event),
    Realm(crate::realm::Event),
    Supply(crate::supply::Event),
    Forts(crate::forts::Event),
}

timers! {
    Founding(crate::founding::Timer),
    Works(crate::economy::works::Timer),
    Buildings(crate::economy::buildings::Timer),
    Accounts(crate::economy::accounts::Timer),
    Upkeep(crate::economy::desertion::Timer),
    Carts(crate::economy::carts::Timer),
    Sites(crate::sites::Timer),
    March(crate::march::Timer),
    Raid(crate::raid::Timer),
    Siege(crate::siege::Timer),
    Matches(crate::matches::Timer),
    Realm(crate::realm::Timer),
    Supply(crate::supply::Timer),
    Forts(crate::forts::Timer),
    War(crate::war::Timer),
}
