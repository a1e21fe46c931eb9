//! What is seen of a village.

use super::{castles, economy, forts, scouting, troops};
use crate::model::forts::Stronghold;
use crate::model::march::Target;
use crate::model::{Post, Purse};
use crate::prelude::*;
use crate::view::View;

pub(crate) fn view(view: &View, id: VillageId) -> Value {
    let world = view.world;
    let village = &world.villages[id];
    let mut seen = json!({
        "lord": view.name(village.lord),
        "province": view.name(village.province),
        "besieged": world.besiegers(id).next().is_some(),
    });
    if view.is_own(village.lord) {
        seen["troops"] = json!(world.garrison(id, view.now).counts());
        seen["stores"] = json!(world.contents(Purse::Village(id), view.now));
        seen["threats"] = view.names(village.threats.iter().filter(|army| view.sees_army(**army)));
        troops::describe(view, Post::Village(id), &mut seen);
        forts::describe_hunger(view, Stronghold::Village(id), &mut seen);
        castles::describe(view, id, &mut seen);
        economy::describe_village(view, id, &mut seen);
    } else {
        seen["scouted"] = scouting::describe(view, Target::Village(id));
    }
    seen
}
