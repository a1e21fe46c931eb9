//! What is seen of an army.

use super::troops::{self, if_ahead};
use crate::model::march::{Errand, Leg};
use crate::model::supply::unfed;
use crate::model::supply::{Outlook, has_line, value};

use crate::model::{Force, Post, Purse, siege, war};
use crate::prelude::*;
use crate::view::View;
use crate::view::seen::Seen;

pub(crate) fn describe(view: &View, id: ArmyId, seen: &mut Seen) {
    let world = view.world;
    let (army, troops) = (|| &world.armies[id], || world.troops_at(Post::Army(id)));
    seen.put("lord", || view.name_or_null(army().lord));
    seen.put("province", || view.name(army().province));
    seen.put("errand", || army().errand_name());
    seen.put("target", || view.name_or_null(army().errand.target()));
    seen.put("leg", || army().leg.map(|leg| describe_leg(view, leg)));
    seen.put("arrives", || {
        view.turns_with_the_sky();
        army().is_marching().then(|| world.arrival(id, view.now))
    });
    seen.put("camped", || army().camp.is_some());
    seen.put("men", || (view.owns(id) || view.sights(id)).then(|| troops().men()));
    seen.put("retreating", || army().stance.retreating);
    if view.owns(id) {
        seen.put("fortification", || world.fortification(id, view.now));
        seen.put("forced_until", || if_ahead(view, army().stance.forced_until));
        seen.put("rests_until", || world.rests(id, view.now).iter().map(|(_, until)| *until).max());
        seen.put("takes_province", || world.timers.due(war::Timer::Occupies(id)));
        seen.put("home", || view.name_or_null(army().home));
        seen.put("route", || view.names(&army().route));
        seen.put("sneaking", || world.is_sneaking(id));
        seen.put("map_move", || world.rules.gait(troops()).map_move);
        seen.put("troops", || troops().counts());
        seen.put("loot", || world.contents(Purse::Army(id), view.now));
        seen.put("supply", || {
            view.turns_with_the_sky();
            describe_supply(view, id)
        });
        seen.put("formations", || &army().formations);
        seen.put("siege", || describe_siege(view, id));
        troops::describe(view, Post::Army(id), seen);
    }
}

fn describe_leg(view: &View, leg: Leg) -> Value {
    let Leg { towards, length, ends, turned } = leg;
    json!({ "towards": view.name(towards), "length": length, "ends": ends, "turned": turned })
}

/// An army's siege as its own lord sees it, or null.
fn describe_siege(view: &View, id: ArmyId) -> Value {
    let army = &view.world.armies[id];
    let Errand::Siege { goal, hold, .. } = army.errand else { return Value::Null };
    json!({
        "goal": goal,
        "hold": hold,
        "since": army.camp.as_ref().map(|camp| camp.since),
        "assault": view.world.timers.due(siege::Timer::Assault(id)),
        "deployment": army.camp.as_ref().map_or(&[][..], |camp| &camp.deployment),
    })
}

/// An army's supply as its own lord sees it, or null if supply does not matter to it.
fn describe_supply(view: &View, id: ArmyId) -> Value {
    let (world, army) = (view.world, &view.world.armies[id]);
    let Some(lord) = army.lord.filter(|_| world.forces.contains(&Force::Supply)) else {
        return Value::Null;
    };
    let winter = world.is_wintry(army.province, view.now);
    let is_known = &|army| view.sees_army(army);
    let outlook = Outlook { time: view.now, winter, trust_lines: true, is_known };
    let unfed = unfed(world, army.province, outlook).remove(&id).unwrap_or_default();
    let mut unfed: Vec<usize> = unfed.into_iter().map(|(place, _)| place).collect();
    unfed.sort_unstable();
    json!({
        "value": value(world, army.province, lord, outlook),
        "line": has_line(world, army.province, lord, outlook),
        "unfed": unfed,
    })
}
