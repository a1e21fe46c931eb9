//! What is seen of a province.

use crate::map::Link;
use crate::prelude::*;
use crate::view::View;

pub(crate) fn view(view: &View, id: ProvinceId) -> Value {
    let (land, province) = (view.world.map.land(id), &view.world.provinces[id]);
    let linked = |wanted: fn(&&Link) -> bool| {
        view.names(land.links.iter().filter(wanted).map(|link| link.to))
    };
    json!({
        "terrain": land.terrain,
        "owner": view.name_or_null(province.owner),
        "conquered_until": view.world.is_newly_conquered(id, view.now).then_some(province.conquered_until),
        "x": land.x,
        "y": land.y,
        "links": linked(|_| true),
        "roads": linked(|link| link.road),
        "rivers": linked(|link| link.river),
        "weather": view.world.weather(id, view.now),
        "snow": view.world.has_snow(id, view.now),
        "supply": view.world.rules.supply.baseline[land.terrain],
        "fort": view.name_or_null(province.fort),
        "villages": view.names(&province.villages),
        "sites": view.names(&province.sites),
        "armies": view.names(province.armies.iter().filter(|army| view.sees_army(**army))),
    })
}
