//! Events and timers as sentences.

mod economy;
mod forts;
mod goods;
mod march;
mod matches;
mod operator;
mod realm;
mod season;
mod villages;
mod war;

use crate::model::{AnyEvent, AnyTimer, Cast};

impl AnyEvent {
    /// The event as a sentence that all of its audience may read, if it is worth one.
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        match self {
            Self::Timers(_) | Self::Waits(_) => None,
            Self::Founding(event) => event.tell(cast),
            Self::Operator(event) => event.tell(cast),
            Self::Goods(event) => event.tell(cast),
            Self::Troops(event) => event.tell(cast),
            Self::Lords(event) => event.tell(cast),
            Self::Provinces(event) => event.tell(cast),
            Self::Villages(event) => event.tell(cast),
            Self::Castles(event) => event.tell(cast),
            Self::Works(event) => event.tell(cast),
            Self::Training(event) => event.tell(cast),
            Self::Buildings(event) => event.tell(cast),
            Self::Upkeep(event) => event.tell(cast),
            Self::Carts(event) => event.tell(cast),
            Self::Research(event) => event.tell(cast),
            Self::Cards(event) => event.tell(cast),
            Self::Sites(event) => event.tell(cast),
            Self::Battles(event) => event.tell(cast),
            Self::March(event) => event.tell(cast),
            Self::Siege(event) => event.tell(cast),
            Self::War(event) => event.tell(cast),
            Self::Revocation(event) => event.tell(cast),
            Self::Rules(event) => event.tell(cast),
            Self::Houses(event) => event.tell(cast),
            Self::Scouting(event) => event.tell(cast),
            Self::Matches(event) => event.tell(cast),
            Self::Realm(event) => event.tell(cast),
            Self::Supply(event) => event.tell(cast),
            Self::Forts(event) => event.tell(cast),
            Self::Season(event) => event.tell(cast),
            Self::Leave(event) => event.tell(cast),
            Self::Names(event) => event.tell(cast),
        }
    }
}

impl AnyTimer {
    /// What fell due, as a sentence.
    pub fn tell(&self, cast: &Cast) -> String {
        match self {
            Self::Founding(timer) => timer.tell(cast),
            Self::Works(timer) => timer.tell(cast),
            Self::Buildings(timer) => timer.tell(cast),
            Self::Accounts(timer) => timer.tell(cast),
            Self::Upkeep(timer) => timer.tell(cast),
            Self::Carts(timer) => timer.tell(cast),
            Self::Sites(timer) => timer.tell(cast),
            Self::March(timer) => timer.tell(cast),
            Self::Raid(timer) => timer.tell(cast),
            Self::Siege(timer) => timer.tell(cast),
            Self::Matches(timer) => timer.tell(cast),
            Self::Realm(timer) => timer.tell(cast),
            Self::Supply(timer) => timer.tell(cast),
            Self::Forts(timer) => timer.tell(cast),
            Self::War(timer) => timer.tell(cast),
            Self::Lords(timer) => timer.tell(cast),
            Self::Season(timer) => timer.tell(cast),
            Self::Leave(timer) => timer.tell(cast),
        }
    }
}
