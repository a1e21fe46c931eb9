//! What is seen of a house.

use crate::prelude::*;
use crate::view::View;
use crate::view::seen::Seen;

pub(crate) fn describe(view: &View, id: HouseId, seen: &mut Seen) {
    let world = view.world;
    let members = || &world.houses[id].members;
    seen.put("head", || view.name_or_null(members().first()));
    seen.put("members", || view.names(members()));
    seen.put("renown", || members().iter().map(|lord| world.lords[*lord].renown).sum::<u64>());
    seen.put_if_any("invited", || {
        let is_own = members().iter().any(|member| view.is_own(*member));
        is_own.then(|| view.names(&world.houses[id].invited))
    });
}
