//! What is seen of an army.

use super::{Army, Errand, Leg};
use crate::prelude::*;
use crate::siege;

impl View<'_> {
    /// A lord sees their own side's armies, those that openly come against their villages, and
    /// those in sight of their land or men.
    pub(crate) fn sees_army(&self, id: ArmyId) -> bool {
        let Some(viewer) = self.viewer else { return true };
        let army = &self.world.armies[id];
        let victim = army.errand.threatens().map(|village| self.world.villages[village].lord);

        !self.world.are_hostile(Some(viewer), army.lord)
            || (victim == Some(viewer) && !self.world.is_sneaking(id))
            || self.sights(id)
    }

    /// Whether the viewer may know an army's men, loot and route.
    pub(crate) fn commands(&self, army: &Army) -> bool {
        self.viewer.is_none() || army.lord.is_some_and(|lord| self.is_own(lord))
    }
}

impl Army {
    pub fn is_marching(&self) -> bool {
        self.leg.is_some() || !self.route.is_empty()
    }

    pub fn errand_name(&self) -> &'static str {
        match self.errand {
            Errand::Stand if !self.is_marching() => "stand",
            Errand::Stand | Errand::Enter(_) => "march",
            Errand::Home { .. } => "home",
            Errand::Raid(_) => "raid",
            Errand::Garrison(_) => "garrison",
            Errand::Invest { storm: true, .. } => "storm",
            Errand::Invest { storm: false, .. } => "starve",
            Errand::Scout(_) => "scout",
            Errand::Siege { .. } => "siege",
        }
    }
}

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
    crate::war::describe_army(view, id, &mut seen);
    if view.commands(army) {
        let troops = world.troops_at(Post::Army(id));
        seen["home"] = view.name_or_null(army.home);
        seen["route"] = view.names(&army.route);
        seen["sneaking"] = world.is_sneaking(id).into();
        seen["map_move"] = world.rules.gait(troops).map_move.into();
        seen["troops"] = json!(troops.counts());
        seen["loot"] = json!(world.contents(Purse::Army(id), view.now));
        seen["supply"] = crate::supply::describe(view, id);
        seen["formations"] = json!(army.formations);
        seen["siege"] = siege::describe(view, id);
        crate::troops::describe(view, Post::Army(id), &mut seen);
    }
    seen
}

fn describe_leg(view: &View, leg: Leg) -> Value {
    let Leg { towards, length, ends, turned } = leg;
    json!({ "towards": view.name(towards), "length": length, "ends": ends, "turned": turned })
}
