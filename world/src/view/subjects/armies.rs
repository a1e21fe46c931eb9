//! What is seen of an army.

use holdfast_battle::field::Weather;

use super::troops::{self, if_ahead};
use crate::model::march::{Errand, Leg};
use crate::model::supply::unfed;
use crate::model::supply::{Outlook, has_line, value};

use crate::model::{Force, Post, Purse, siege, war};
use crate::prelude::*;
use crate::view::View;

pub(crate) fn view(view: &View, id: ArmyId) -> Value {
    let (world, army) = (view.world, &view.world.armies[id]);
    let mut seen = json!({
        "lord": view.name_or_null(army.lord),
        "province": view.name(army.province),
        "errand": army.errand_name(),
        "target": view.name_or_null(army.errand.target()),
        "leg": army.leg.map(|leg| describe_leg(view, leg)),
        "arrives": army.is_marching().then(|| world.arrival(id, view.now)),
        "camped": army.camp.is_some(),
    });
    describe_stance(view, id, &mut seen);
    if view.commands(army) {
        let troops = world.troops_at(Post::Army(id));
        seen["home"] = view.name_or_null(army.home);
        seen["route"] = view.names(&army.route);
        seen["sneaking"] = world.is_sneaking(id).into();
        seen["map_move"] = world.rules.gait(troops).map_move.into();
        seen["troops"] = json!(troops.counts());
        seen["loot"] = json!(world.contents(Purse::Army(id), view.now));
        seen["supply"] = describe_supply(view, id);
        seen["formations"] = json!(army.formations);
        seen["siege"] = describe_siege(view, id);
        troops::describe(view, Post::Army(id), &mut seen);
    }
    seen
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
    let winter = world.weather(army.province, view.now) == Weather::Winter;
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

/// Adds an army's numbers, if they are seen, and for its own lord its stance.
fn describe_stance(view: &View, id: ArmyId, seen: &mut Value) {
    let (world, army) = (view.world, &view.world.armies[id]);
    let own = view.commands(army);
    seen["men"] = json!((own || view.sights(id)).then(|| world.troops_at(Post::Army(id)).men()));
    seen["retreating"] = army.stance.retreating.into();
    if own {
        seen["fortification"] = world.fortification(id, view.now).into();
        seen["forced_until"] = json!(if_ahead(view, army.stance.forced_until));
        seen["rests_until"] = json!(world.rests(id, view.now).iter().map(|(_, until)| until).max());
        seen["takes_province"] = json!(world.timers.due(war::Timer::Occupies(id)));
    }
}
