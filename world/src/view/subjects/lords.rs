//! What is seen of a lord.

use super::{economy, scouting};
use crate::model::{Post, Purse, leave, war};
use crate::prelude::*;
use crate::ruleset::GOLD;
use crate::view::View;
use crate::view::seen::Seen;

/// Every lord, most Renown first; of equals, the one who joined first.
pub(crate) fn standings(view: &View) -> Value {
    json!(view.standings())
}

pub(crate) fn describe(view: &View, id: LordId, seen: &mut Seen) {
    let world = view.world;
    let lord = || &world.lords[id];
    seen.put("renown", || lord().renown);
    seen.put("rank", || world.rules.lords.rank(lord().renown));
    seen.put("house", || view.name_or_null(lord().house));
    seen.put("protected_until", || Some(lord().protected_until).filter(|until| *until > view.now));
    seen.put("leave", || describe_leave(view, id));
    seen.put("bot", || lord().bot);
    seen.put_if_any("style", || {
        let is_shown = view.viewer.is_none() && lord().bot;
        world.style_of(id).filter(|_| is_shown).map(|(name, _)| name)
    });
    seen.put("joined", || lord().joined);
    seen.put("villages", || view.names(&lord().villages));
    seen.put("forts", || view.names(&lord().forts));
    seen.put("provinces", || view.names(&lord().provinces));
    if view.is_own(id) {
        describe_dealings(view, id, seen);
        seen.put("gold", || world.held(Purse::Treasury(id), &GOLD, view.now));
        economy::describe_lord(view, id, seen);
        seen.put("armies", || view.names(&lord().armies));
        seen.put("reports", || &lord().reports);
        seen.put("banned", || lord().ban.is_some());
        seen.put("last_order", || world.last_orders.get(id));
        seen.put("invitations", || view.names(&lord().invitations));
        seen.put("matches", || view.names(&lord().matches));
        seen.put("scouted", || scouting::describe_all(view, id));
    }
}

/// A leave that has been put off is shown from when it will next be tried.
fn describe_leave(view: &View, id: LordId) -> Option<Value> {
    let (world, leave) = (view.world, view.world.leaves.get(id)?);
    let begins = world.timers.due(leave::Timer::Begins(id)).unwrap_or(leave.begins);
    let until = begins + leave.length();
    let may_return = world.earliest_return(begins).min(until);
    Some(json!({ "away": leave.away, "begins": begins, "until": until, "may_return": may_return }))
}

/// Adds prisoners and offers to a lord's own view, each by the other lord's name.
fn describe_dealings(view: &View, id: LordId, seen: &mut Seen) {
    let world = view.world;
    let name = |other: LordId| world.name_of(other).map_or("", Name::as_str);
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
    let dealings = || &world.lords[id].captivity;
    seen.put("prisoners", || {
        Value::from_iter(world.prisoners(id).map(|(of, _)| (name(of), prison(id, of))))
    });
    seen.put("in_captivity", || {
        Value::from_iter(world.captors(id).map(|by| (name(by), prison(by, id))))
    });
    seen.put("offers_made", || {
        Value::from_iter(dealings().offers.keys().map(|to| (name(*to), offer(id, *to))))
    });
    seen.put("offers", || {
        Value::from_iter(dealings().offered_by.iter().map(|by| (name(*by), offer(*by, id))))
    });
}
