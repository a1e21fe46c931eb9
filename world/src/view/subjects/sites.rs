//! What is seen of a site.

use super::scouting;
use crate::model::Post;
use crate::model::march::Target;
use crate::prelude::*;
use crate::view::View;

/// Adds who holds it to the view of a site, if it is a mine.
fn describe_mine(view: &View, site: SiteId, seen: &mut Value) {
    if let Some(gold) = view.world.mine_pay(site) {
        let holding = view.world.holding(site);
        seen["holder"] = view.name_or_null(holding.holder);
        seen["gold_a_day"] = gold.into();
        seen["truce_until"] =
            json!(Some(view.world.truce(site, view.viewer)).filter(|until| *until > view.now));
        seen["contested"] = view.world.is_played_for(site).into();
    }
}

pub(crate) fn view(view: &View, id: SiteId) -> Value {
    let site = &view.world.sites[id];
    let mut seen = json!({ "kind": site.kind, "province": view.name(site.province) });
    describe_mine(view, id, &mut seen);
    if view.viewer.is_none() {
        seen["troops"] = json!(view.world.troops_at(Post::Site(id)).counts());
        seen["hoard"] = json!(site.hoard);
    } else {
        seen["scouted"] = scouting::describe(view, Target::Site(id));
    }
    seen
}
