//! What is seen of a house.

use crate::prelude::*;
use crate::view::View;

pub(crate) fn view(view: &View, id: HouseId) -> Value {
    let house = &view.world.houses[id];
    let renown = house.members.iter().map(|lord| view.world.lords[*lord].renown).sum::<u64>();
    let mut seen = json!({
        "head": view.name_or_null(house.members.first()),
        "members": view.names(&house.members),
        "renown": renown,
    });
    if house.members.iter().any(|member| view.is_own(*member)) {
        seen["invited"] = view.names(&house.invited);
    }
    seen
}
