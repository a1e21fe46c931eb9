//! What is logged of an army's life.

use super::travel::Stance;
use super::{Army, Errand, Home, Leg};
use crate::model::World;
use crate::model::names::Space;
use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    LegEnds(ArmyId),
    /// It has come to a province, and meets whoever is there.
    Arrives(ArmyId),
    CarriesOn(ArmyId),
    /// Its wait after a blow is over, and it meets whoever is there.
    Rested(ArmyId),
    /// Its target or its province has changed hands.
    Reconsiders(ArmyId),
    /// Its friends and foes may have changed.
    SidesChange(ArmyId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Mustered {
        army: ArmyId,
        name: Name,
        lord: Option<LordId>,
        home: Option<Home>,
        province: ProvinceId,
        men: Counts,
    },
    /// A new errand, which ends any camp. `route` follows `leg`.
    Ordered {
        army: ArmyId,
        errand: Errand,
        leg: Option<Leg>,
        route: Vec<ProvinceId>,
        sneaking: bool,
        /// Why, if nobody ordered it.
        reason: Option<Key>,
    },
    /// It starts for the first province of its route.
    LegBegun {
        army: ArmyId,
        leg: Leg,
    },
    LegEnded {
        army: ArmyId,
        province: ProvinceId,
    },
    Rehomed {
        army: ArmyId,
        home: Option<Home>,
    },
    /// It ceases to be, by going `into` a place or another army, or by having nobody left.
    Disbanded {
        army: ArmyId,
        into: Option<Subject>,
    },
    /// A village's lord learns of an attack.
    Sighted {
        army: ArmyId,
        village: VillageId,
        arrives: WorldTime,
    },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        let now = world.time;
        match *self {
            Event::Mustered { army, ref name, lord, home, province, .. } => {
                let mustered = Army {
                    name: name.clone(),
                    lord,
                    home,
                    province,
                    came_from: None,
                    since: now,
                    errand: Errand::Stand,
                    leg: None,
                    route: Vec::new(),
                    long_march: false,
                    sneaking: false,
                    camp: None,
                    formations: Default::default(),
                    stance: Stance::default().arriving(now),
                };
                world.enlist(army, mustered);
            }
            Event::Ordered { army, errand, leg, ref route, sneaking, .. } => {
                world.aim(army, errand);
                world.armies.update(army, |army| {
                    let legs = route.len() + usize::from(leg.is_some_and(|leg| !leg.turned));
                    (army.leg, army.sneaking, army.camp) = (leg, sneaking, None);
                    (army.route, army.long_march) = (route.clone(), legs > 1);
                    army.stance.retreating &= leg.is_some();
                });
            }
            Event::LegBegun { army, leg } => world.armies.update(army, |army| {
                army.leg = Some(leg);
                army.route.drain(..army.route.len().min(1));
            }),
            Event::LegEnded { army, province } => world.relocate(army, province),
            Event::Rehomed { army, home } => world.armies.update(army, |army| army.home = home),
            Event::Disbanded { army, .. } => world.strike_off(army),
            Event::Sighted { .. } => {}
        }
    }
}

/// An army is listed by name, by its lord, by its province and by the village that it threatens.
impl World {
    fn enlist(&mut self, id: ArmyId, army: Army) {
        self.names.insert(&army.name, id);
        self.provinces.update(army.province, |province| province.armies.push(id));
        if let Some(lord) = army.lord.and_then(|lord| self.lords.get_mut(lord)) {
            lord.armies.insert(id);
            lord.armies_raised += 1;
        }
        let (province, lord) = (army.province, army.lord);
        self.armies.insert(id, army);
        self.count_army(province, lord, true);
    }

    pub(crate) fn aim(&mut self, id: ArmyId, errand: Errand) {
        let Some(army) = self.armies.get_mut(id) else { return };
        if let Some(spared) = std::mem::replace(&mut army.errand, errand).threatens() {
            self.villages.update(spared, |village| village.threats.retain(|other| *other != id));
        }
        if let Some(village) = errand.threatens().and_then(|v| self.villages.get_mut(v)) {
            village.threats.insert(id);
        }
    }

    fn relocate(&mut self, id: ArmyId, to: ProvinceId) {
        let Some(army) = self.armies.get_mut(id) else { return };
        let from = std::mem::replace(&mut army.province, to);
        (army.leg, army.since) = (None, self.time);
        army.came_from = (from != to).then_some(from);
        army.stance = army.stance.arriving(self.time);
        let lord = army.lord;
        if from != to {
            self.provinces.update(from, |province| province.armies.retain(|other| *other != id));
            self.provinces.update(to, |province| province.armies.push(id));
            self.leave_waits_behind(id);
            self.count_army(from, lord, false);
            self.count_army(to, lord, true);
        }
    }

    fn strike_off(&mut self, id: ArmyId) {
        self.aim(id, Errand::Stand);
        let Some(army) = self.armies.remove(id) else { return };
        self.names.remove(Space::Armies, &army.name);
        self.waits.remove(id.into());
        self.provinces.update(army.province, |p| p.armies.retain(|other| *other != id));
        self.count_army(army.province, army.lord, false);
        if let Some(lord) = army.lord.and_then(|lord| self.lords.get_mut(lord)) {
            lord.armies.remove(&id);
        }
    }
}

impl Timer {
    pub fn army(&self) -> ArmyId {
        let (Timer::LegEnds(id)
        | Timer::Arrives(id)
        | Timer::CarriesOn(id)
        | Timer::Rested(id)
        | Timer::Reconsiders(id)
        | Timer::SidesChange(id)) = self;
        *id
    }
}
