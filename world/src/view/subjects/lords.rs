//! What is seen of a lord.

use super::{economy, scouting};
use crate::model::{Post, Purse, war};
use crate::prelude::*;
use crate::ruleset::GOLD;
use crate::view::View;

/// Every lord, most Renown first; of equals, the one who joined first.
pub(crate) fn standings(view: &View) -> Value {
    json!(view.standings())
}

pub(crate) fn view(view: &View, id: LordId) -> Value {
    let lord = &view.world.lords[id];
    let mut seen = json!({
        "renown": lord.renown,
        "rank": view.world.rules.lords.rank(lord.renown),
        "house": view.name_or_null(lord.house),
        "protected_until": Some(lord.protected_until).filter(|until| *until > view.now),
        "bot": lord.bot,
        "joined": lord.joined,
        "villages": view.names(&lord.villages),
        "forts": view.names(&lord.forts),
    });
    describe_dealings(view, id, &mut seen);
    if view.is_own(id) {
        seen["gold"] = view.world.held(Purse::Treasury(id), &GOLD, view.now).into();
        economy::describe_lord(view, id, &mut seen);
        seen["armies"] = view.names(&lord.armies);
        seen["reports"] = json!(lord.reports);
        seen["banned"] = lord.ban.is_some().into();
        seen["invitations"] = view.names(&lord.invitations);
        seen["matches"] = view.names(&lord.matches);
        seen["scouted"] = scouting::describe_all(view, id);
    }
    seen
}

/// Adds a lord's land and, in their own view, prisoners and offers, each by the other lord's name.
fn describe_dealings(view: &View, id: LordId, seen: &mut Value) {
    let (world, lord) = (view.world, &view.world.lords[id]);
    seen["provinces"] = view.names(&lord.provinces);
    if !view.is_own(id) {
        return;
    }
    let name = |other: LordId| world.lords[other].name.as_str();
    let prison = |captor, owner| {
        let troops = world.troops_at(Post::Prison { captor, owner });
        let leaders: Vec<_> = troops.leaders.iter().map(|leader| &leader.name).collect();
        json!({ "troops": troops.counts(), "leaders": leaders })
    };
    let offer = |by, to| {
        let mut terms = json!(world.offer(by, to));
        terms["lapses"] = json!(world.timers.due(war::Timer::OfferLapses { by, to }));
        terms
    };
    let dealings = &lord.captivity;
    seen["prisoners"] = world.prisoners(id).map(|(of, _)| (name(of), prison(id, of))).collect();
    seen["in_captivity"] = world.captors(id).map(|by| (name(by), prison(by, id))).collect();
    seen["offers_made"] = dealings.offers.keys().map(|to| (name(*to), offer(id, *to))).collect();
    seen["offers"] = dealings.offered_by.iter().map(|by| (name(*by), offer(*by, id))).collect();
}
