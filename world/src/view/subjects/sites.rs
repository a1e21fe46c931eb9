//! What is seen of a site.

use super::scouting;
use crate::model::Post;
use crate::model::march::Target;
use crate::prelude::*;
use crate::view::View;
use crate::view::seen::Seen;

pub(crate) fn describe(view: &View, id: SiteId, seen: &mut Seen) {
    let world = view.world;
    let site = || &world.sites[id];
    seen.put("kind", || &site().kind);
    seen.put("province", || view.name(site().province));
    seen.together(&["holder", "gold_a_day", "truce_until", "contested"], |seen| {
        describe_mine(view, id, seen)
    });
    if view.viewer.is_none() {
        seen.put("troops", || world.troops_at(Post::Site(id)).counts());
        seen.put("hoard", || &site().hoard);
    } else {
        seen.put("scouted", || scouting::describe(view, Target::Site(id)));
    }
}

/// Adds who holds it to the view of a site, if it is a mine.
fn describe_mine(view: &View, site: SiteId, seen: &mut Seen) {
    if let Some(gold) = view.world.mine_pay(site) {
        let holding = view.world.holding(site);
        seen.put("holder", || view.name_or_null(holding.holder));
        seen.put("gold_a_day", || gold);
        seen.put("truce_until", || {
            Some(view.world.truce(site, view.viewer)).filter(|until| *until > view.now)
        });
        seen.put("contested", || view.world.is_played_for(site));
    }
}
