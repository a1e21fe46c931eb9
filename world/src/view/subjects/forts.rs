//! What is seen of a fort.

use crate::model::Post;
use crate::model::forts::{self, Stronghold, besieger, morale};
use crate::prelude::*;
use crate::view::View;

/// Adds its garrison's Morale and hunger to its own lord's view of a place.
pub(super) fn describe_hunger(view: &View, place: Stronghold, seen: &mut Value) {
    seen["morale"] = morale(view.world, place).into();
    seen["months_starved"] = view.world.months_starved(place).into();
}

pub(crate) fn view(view: &View, id: FortId) -> Value {
    let (world, fort) = (view.world, &view.world.forts[id]);
    let mut seen = json!({
        "lord": view.name(fort.lord),
        "province": view.name(fort.province),
        "kind": fort.kind,
        "garrisoned": world.troops.contains(Post::Fort(id)),
        "besieged": besieger(world, Stronghold::Fort(id)).is_some(),
    });
    if view.is_own(fort.lord) {
        seen["toughness"] = json!(fort.toughness(&world.rules));
        seen["artillery"] = json!(fort.artillery);
        seen["troops"] = json!(world.troops_at(Post::Fort(id)).counts());
        seen["upgrades"] = json!(fort.upgrades);
        let done = world.timers.due(forts::Timer::WorkDone(id));
        seen["work"] =
            json!(fort.work.as_ref().map(|work| json!({ "on": work.to_string(), "done": done })));
        describe_hunger(view, Stronghold::Fort(id), &mut seen);
    }
    seen
}
