//! What is seen of a province.

use crate::map::Link;
use crate::prelude::*;
use crate::view::View;
use crate::view::seen::Seen;

pub(crate) fn describe(view: &View, id: ProvinceId, seen: &mut Seen) {
    let world = view.world;
    let (land, province) = (|| world.map.land(id), || &world.provinces[id]);
    let linked = |wanted: fn(&&Link) -> bool| {
        view.names(land().links.iter().filter(wanted).map(|link| link.to))
    };
    seen.put("terrain", || land().terrain);
    seen.put("owner", || view.name_or_null(province().owner));
    seen.put("conquered_until", || {
        world.is_newly_conquered(id, view.now).then_some(province().conquered_until)
    });
    seen.put("x", || land().x);
    seen.put("y", || land().y);
    seen.put("links", || linked(|_| true));
    seen.put("roads", || linked(|link| link.road));
    seen.put("rivers", || linked(|link| link.river));
    seen.together(&["weather", "snow"], |seen| {
        view.turns_with_the_sky();
        seen.put("weather", || world.weather(id, view.now));
        seen.put("snow", || world.has_snow(id, view.now));
    });
    seen.put("supply", || world.rules.supply.baseline[land().terrain]);
    seen.put("fort", || view.name_or_null(province().fort));
    seen.put("villages", || view.names(&province().villages));
    seen.put("sites", || view.names(&province().sites));
    seen.put("armies", || {
        view.names(province().armies.iter().filter(|army| view.sees_army(**army)))
    });
}
