//! Houses: lords who do not fight each other, and who share villages' gates and supply lines.

mod habit;
mod orders;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use self::habit::seek_allies;
pub(crate) use self::orders::{Expel, FoundHouse, Invite, JoinHouse, LeaveHouse};
use crate::founding::Stated;
use crate::names::Space;
use crate::prelude::*;

/// The `[houses]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct HouseRules {
    members: u32,
    bot_chance: Fixed,
}

impl HouseRules {
    pub fn check(&self, _: &Ruleset) -> Result<(), Invalid> {
        within("members", self.members, 1..=1000)?;
        within("bot_chance", self.bot_chance, Fixed::ZERO..=Fixed::ONE)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct House {
    pub name: Name,
    /// In the order they joined. The first is its head.
    pub members: Vec<LordId>,
    invited: BTreeSet<LordId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Founded { house: HouseId, name: Name },
    Invited { house: HouseId, lord: LordId },
    Uninvited { house: HouseId, lord: LordId },
    Joined { house: HouseId, lord: LordId },
    Left { house: HouseId, lord: LordId, expelled: bool },
    Dissolved { house: HouseId },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        match *self {
            Event::Founded { house, ref name } => {
                world.names.insert(name, house);
                let founded = House { name: name.clone(), members: vec![], invited: [].into() };
                world.houses.insert(house, founded);
            }
            Event::Invited { house, lord } => {
                world.houses.update(house, |house| house.invited.extend([lord]));
                world.lords.update(lord, |lord| lord.invitations.extend([house]));
            }
            Event::Uninvited { house, lord } => uninvite(world, house, lord),
            Event::Joined { house, lord } => {
                uninvite(world, house, lord);
                world.houses.update(house, |house| house.members.push(lord));
                world.lords.update(lord, |lord| lord.house = Some(house));
            }
            Event::Left { house, lord, .. } => {
                world.houses.update(house, |house| house.members.retain(|other| *other != lord));
                world.lords.update(lord, |lord| lord.house = None);
            }
            Event::Dissolved { house } => {
                let Some(gone) = world.houses.remove(house) else { return };
                world.names.remove(Space::Houses, &gone.name);
                gone.invited.iter().for_each(|lord| uninvite(world, house, *lord));
            }
        }
    }

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        let (house, lord, does) = match *self {
            Event::Founded { ref name, .. } => return Some(format!("The house {name} is founded")),
            Event::Dissolved { house } => {
                return Some(format!("The house {} is no more", cast.name(house)));
            }
            Event::Invited { house, lord } => (house, lord, "is invited to"),
            Event::Uninvited { house, lord } => (house, lord, "is no longer invited to"),
            Event::Joined { house, lord } => (house, lord, "joins"),
            Event::Left { house, lord, expelled: false } => (house, lord, "leaves"),
            Event::Left { house, lord, expelled: true } => (house, lord, "is expelled from"),
        };
        Some(format!("{} {does} the house {}", cast.name(lord), cast.name(house)))
    }
}

fn uninvite(world: &mut World, house: HouseId, lord: LordId) {
    world.houses.update(house, |house| house.invited.retain(|other| *other != lord));
    world.lords.update(lord, |lord| lord.invitations.retain(|other| *other != house));
}

fn found(d: &mut Decision, name: &Name) -> HouseId {
    let house = d.introduce(HouseId, name);
    d.emit(Audience::Everyone, Event::Founded { house, name: name.clone() });
    house
}

pub(crate) fn view(view: &View, id: HouseId) -> Value {
    let house = &view.world.houses[id];
    let renown = house.members.iter().map(|lord| view.world.lords[*lord].renown).sum::<u64>();
    let mut seen = json!({
        "head": view.name_or_null(house.members.first()),
        "members": view.names(&house.members),
        "renown": renown,
    });
    if house.members.iter().any(|member| view.is_own(*member)) {
        seen["invited"] = view.names(&house.invited);
    }
    seen
}

/// A scenario's lords each name their house. The first listed is its head.
pub(crate) fn place_stated(d: &mut Decision, stated: &Stated) -> Result<(), Invalid> {
    let mut houses = BTreeMap::new();
    stated.lords.each("lords", |name, stated| {
        if let Some(house) = &stated.house {
            let lord = d.world.lord_named(name).map_err(|refusal| refusal.at(""))?;
            let house = *houses.entry(house.folded()).or_insert_with(|| found(d, house));
            d.book(Event::Joined { house, lord });
        }
        Ok(())
    })
}

/// Every house has members, and they are the lords who say so.
pub(crate) fn check(world: &World) -> Result<(), String> {
    let mut members = 0;
    for (id, house) in world.houses.iter() {
        let belongs = |lord: &LordId| world.lords[*lord].house == Some(id);
        if house.members.is_empty() || !house.members.iter().all(belongs) {
            return Err(format!("the house {} and its members disagree", house.name));
        }
        members += house.members.len();
    }
    match world.lords.iter().filter(|(_, lord)| lord.house.is_some()).count() {
        housed if housed == members => Ok(()),
        housed => Err(format!("{housed} lords have a house, and the houses list {members}")),
    }
}
