//! What a world needs when a build with other rules takes it over.

use crate::model::founding::Event;
use crate::rules::{Decision, RULES_REVISION, derived, matches};

pub(crate) fn upgrade(d: &mut Decision) {
    d.book(Event::Revised { revision: RULES_REVISION });
    matches::call_off_outdated(d);
    derived::restore_timers(d);
    derived::watch_armies(d);
}
