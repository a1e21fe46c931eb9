//! Every module's events and timers, gathered into one type each.

use crate::model::economy::{accounts, buildings, cards, carts, research, training, upkeep, works};
use crate::model::old::Tagged;
use crate::model::sites::{self, RaidTimer};
use crate::model::{
    self, World, battles, castles, forts, founding, goods, houses, lords, march, matches, operator,
    provinces, realm, revocation, rule_change, scouting, siege, supply, troops, villages, war,
};
use crate::prelude::*;

macro_rules! events {
    ($($variant:ident($event:ty),)*) => {
        /// An event in its present form. [`old`](crate::model::old) has the forms that are stored.
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum AnyEvent { $($variant($event),)* }

        impl AnyEvent {
            /// Every kind of event, such as `march.set_out`.
            pub fn kinds() -> Vec<String> {
                let listed = [$((stringify!($variant), crate::base::variants::<$event>()),)*];
                let kinds = |(module, kinds): (&'static str, &'static [&str])| {
                    kinds.iter().map(move |kind| format!("{}.{kind}", module.to_lowercase()))
                };
                listed.into_iter().flat_map(kinds).collect()
            }

            /// Bookkeeping only: no dice, no formula, no refusal.
            pub fn apply(&self, world: &mut World) {
                match self { $(AnyEvent::$variant(event) => event.apply(world),)* }
            }

            pub(in crate::model) fn tagged(&self) -> Tagged<'_> {
                match self { $(AnyEvent::$variant(event) => event.into(),)* }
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

        $(impl From<$timer> for AnyTimer {
            fn from(timer: $timer) -> AnyTimer { AnyTimer::$variant(timer) }
        })*
    };
}

events! {
    Timers(model::timers::Event),
    Founding(founding::Event),
    Operator(operator::Event),
    Goods(goods::Event),
    Troops(troops::Event),
    Lords(lords::Event),
    Provinces(provinces::Event),
    Villages(villages::Event),
    Castles(castles::Event),
    Works(works::Event),
    Training(training::Event),
    Buildings(buildings::Event),
    Upkeep(upkeep::Event),
    Carts(carts::Event),
    Research(research::Event),
    Cards(cards::Event),
    Sites(sites::Event),
    Battles(battles::Event),
    March(march::Event),
    Siege(siege::Event),
    War(war::Event),
    Revocation(revocation::Event),
    Rules(rule_change::Event),
    Houses(houses::Event),
    Scouting(scouting::Event),
    Matches(matches::Event),
    Realm(realm::Event),
    Supply(supply::Event),
    Forts(forts::Event),
    Waits(model::waits::Event),
    Season(model::season::Event),
    Leave(model::leave::Event),
    Names(model::renaming::Event),
}

// A line's place is its stored tag, so add new ones at the end only.
timers! {
    Founding(founding::Timer),
    Works(works::Timer),
    Buildings(buildings::Timer),
    Accounts(accounts::Timer),
    Upkeep(upkeep::Timer),
    Carts(carts::Timer),
    Sites(sites::Timer),
    March(march::Timer),
    Raid(RaidTimer),
    Siege(siege::Timer),
    Matches(matches::Timer),
    Realm(realm::Timer),
    Supply(supply::Timer),
    Forts(forts::Timer),
    War(war::Timer),
    Lords(lords::Timer),
    Season(model::season::Timer),
    Leave(model::leave::Timer),
}
