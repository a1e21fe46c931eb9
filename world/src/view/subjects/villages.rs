//! What is seen of a village.

use super::{castles, economy, forts, scouting, troops};
use crate::model::forts::Stronghold;
use crate::model::march::Target;
use crate::model::{Post, Purse};
use crate::prelude::*;
use crate::view::View;
use crate::view::seen::Seen;

pub(crate) fn describe(view: &View, id: VillageId, seen: &mut Seen) {
    let world = view.world;
    let village = || &world.villages[id];
    seen.put("lord", || view.name(village().lord));
    seen.put("province", || view.name(village().province));
    seen.put("besieged", || world.besiegers(id).next().is_some());
    if view.owns(id) {
        seen.put("troops", || world.garrison(id, view.now).counts());
        seen.put("stores", || world.contents(Purse::Village(id), view.now));
        seen.put("threats", || {
            view.names(village().threats.iter().filter(|army| view.sees_army(**army)))
        });
        troops::describe(view, Post::Village(id), seen);
        forts::describe_hunger(view, Stronghold::Village(id), seen);
        castles::describe(view, id, seen);
        economy::describe_village(view, id, seen);
    } else {
        seen.put("scouted", || scouting::describe(view, Target::Village(id)));
    }
}
