//! What is seen of a fort.

use crate::model::Post;
use crate::model::forts::{self, Stronghold, Work, besieger, morale};
use crate::prelude::*;
use crate::view::View;
use crate::view::seen::Seen;

/// Adds its garrison's Morale and hunger to its own lord's view of a place.
pub(super) fn describe_hunger(view: &View, place: Stronghold, seen: &mut Seen) {
    seen.put("morale", || morale(view.world, place));
    seen.put("months_starved", || view.world.months_starved(place));
}

pub(crate) fn describe(view: &View, id: FortId, seen: &mut Seen) {
    let world = view.world;
    let fort = || &world.forts[id];
    seen.put("lord", || view.name(fort().lord));
    seen.put("province", || view.name(fort().province));
    seen.put("kind", || &fort().kind);
    seen.put("garrisoned", || world.troops.contains(Post::Fort(id)));
    seen.put("besieged", || besieger(world, Stronghold::Fort(id)).is_some());
    if view.owns(id) {
        seen.put("toughness", || fort().toughness(&world.rules));
        seen.put("artillery", || &fort().artillery);
        seen.put("troops", || world.troops_at(Post::Fort(id)).counts());
        seen.put("upgrades", || &fort().upgrades);
        seen.put("work", || {
            let done = world.timers.due(forts::Timer::WorkDone(id));
            let on = |work: &Work| match work {
                Work::Build(key) | Work::Arm(key) => key.to_string(),
                _ => work.to_string(),
            };
            fort().work.as_ref().map(|work| json!({ "on": on(work), "done": done }))
        });
        describe_hunger(view, Stronghold::Fort(id), seen);
    }
}
