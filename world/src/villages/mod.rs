//! Villages: founding them, and their changing hands.

mod stated;

use std::collections::BTreeSet;

pub(crate) use self::stated::{StatedVillage, place_stated};
use crate::castles::{self, Castle};
use crate::forts::{self, Stronghold};
use crate::goods::{self, GOLD};
use crate::prelude::*;
use crate::{economy, march, raid};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Village {
    pub name: Name,
    pub lord: LordId,
    pub province: ProvinceId,
    /// The armies that are marching against it or besieging it.
    pub threats: BTreeSet<ArmyId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Founded {
        village: VillageId,
        name: Name,
        lord: LordId,
        province: ProvinceId,
    },
    ChangedHands {
        village: VillageId,
        from: LordId,
        to: LordId,
    },
    /// The lord has lost their last village.
    Evicted {
        lord: LordId,
        from: ProvinceId,
    },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        match *self {
            Event::Founded { village, ref name, lord, province } => {
                world.names.insert(name, village);
                let founded = Village { name: name.clone(), lord, province, threats: [].into() };
                world.villages.insert(village, founded);
                world.lords.update(lord, |lord| lord.villages.push(village));
                world.provinces.update(province, |province| province.villages.push(village));
            }
            Event::ChangedHands { village, from, to } => {
                world.villages.update(village, |village| village.lord = to);
                world.lords.update(from, |lord| lord.villages.retain(|held| *held != village));
                world.lords.update(to, |lord| lord.villages.push(village));
            }
            Event::Evicted { lord, from } => {
                world.lords.update(lord, |lord| lord.evicted_from = Some(from))
            }
        }
    }

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Event::Founded { name, lord, province, .. } => {
                format!("{} settles {name} in {}", cast.name(lord), cast.name(province))
            }
            Event::ChangedHands { village, from, to } => {
                format!("{} takes {} from {}", cast.name(to), cast.name(village), cast.name(from))
            }
            Event::Evicted { lord, .. } => {
                format!("{} is evicted from their last stronghold", cast.name(lord))
            }
        })
    }
}

/// Founds an empty village.
pub(crate) fn found(
    d: &mut Decision,
    name: &Name,
    lord: LordId,
    province: ProvinceId,
    castle: Castle,
) -> VillageId {
    let village = d.introduce(VillageId, name);
    d.emit(Audience::Everyone, Event::Founded { village, name: name.clone(), lord, province });
    d.book(castles::Event::Raised { village, castle });
    d.book(goods::Event::Opened { purse: Purse::Village(village), room: d.rules.start.room });
    raid::await_raiders(d, village);
    village
}

/// Fills the stores of a village that this decision founded.
pub(crate) fn stock(d: &mut Decision, village: VillageId, lord: LordId, goods: &Counts) {
    let mut goods = goods.clone();
    let gold = Counts::one(GOLD, goods.remove(&GOLD));
    d.transfer(Purse::Outside, Purse::Treasury(lord), gold, "start");
    d.transfer(Purse::Outside, Purse::Village(village), goods, "start");
}

/// Gives a village and its province to `conqueror`. What is left of its garrison makes for the
/// loser's nearest village or, if there is none, is taken prisoner. Its hunger ends with it.
pub(crate) fn hand_over(d: &mut Decision, id: VillageId, conqueror: LordId) {
    let world = d.world;
    let Village { lord: loser, province, threats, .. } = &world.villages[id];
    let (loser, province) = (*loser, *province);
    economy::hand_over(d, id, conqueror);
    forts::starve_afresh(d, Stronghold::Village(id));
    d.emit(Audience::Everyone, Event::ChangedHands { village: id, from: loser, to: conqueror });
    d.conquer(province, conqueror);
    d.book(castles::Event::Stationed { village: id, stations: Vec::new() });
    march::flee(d, Post::Village(id), Some(conqueror));
    if world.lords[loser].villages.len() == 1 {
        d.emit(Audience::Everyone, Event::Evicted { lord: loser, from: province });
    }
    march::rehome(d, loser, id);
    march::house_the_homeless(d, conqueror, id);
    for army in threats {
        d.carry_on(*army);
    }
}

impl World {
    /// The village of `lord` that lies nearest to `province`, leaving out `except`.
    pub(crate) fn nearest_village(
        &self,
        lord: LordId,
        province: ProvinceId,
        except: Option<VillageId>,
    ) -> Option<VillageId> {
        let others = self.lords[lord].villages.iter().copied().filter(|v| Some(*v) != except);
        others.min_by_key(|village| self.map.distance(province, self.villages[*village].province))
    }
}

pub(crate) fn view(view: &View, id: VillageId) -> Value {
    let world = view.world;
    let village = &world.villages[id];
    let mut seen = json!({
        "lord": view.name(village.lord),
        "province": view.name(village.province),
        "besieged": world.besiegers(id).next().is_some(),
    });
    if view.is_own(village.lord) {
        seen["troops"] = json!(world.garrison(id, view.now).counts());
        seen["stores"] = json!(world.contents(Purse::Village(id), view.now));
        seen["threats"] = view.names(village.threats.iter().filter(|army| view.sees_army(**army)));
        crate::troops::describe(view, Post::Village(id), &mut seen);
        forts::describe_hunger(view, Stronghold::Village(id), &mut seen);
        castles::describe(view, id, &mut seen);
        economy::describe_village(view, id, &mut seen);
    } else {
        seen["scouted"] = crate::scouting::describe(view, march::Target::Village(id));
    }
    seen
}

/// Each village is listed by its lord and by no other, and has a castle.
pub(crate) fn check(world: &World) -> Result<(), String> {
    for (id, village) in world.villages.iter() {
        let listed = world.lords.get(village.lord).is_some_and(|lord| lord.villages.contains(&id));
        if !listed || !world.castles.contains(id) {
            return Err(format!("{} has no lord or no castle", village.name));
        }
    }
    let listed: usize = world.lords.iter().map(|(_, lord)| lord.villages.len()).sum();
    if listed != world.villages.len() {
        return Err(format!("the lords hold {listed} villages of {}", world.villages.len()));
    }
    Ok(())
}
