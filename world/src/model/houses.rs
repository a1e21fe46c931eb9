//! Houses: lords who do not fight each other, and who share villages' gates and supply lines.

use std::collections::BTreeSet;

use crate::model::World;
use crate::model::names::Space;
use crate::prelude::*;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct House {
    pub name: Name,
    /// In the order they joined. The first is its head.
    pub members: Vec<LordId>,
    pub invited: BTreeSet<LordId>,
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
                world.forget_former_names(house.into());
                gone.invited.iter().for_each(|lord| uninvite(world, house, *lord));
            }
        }
    }
}

fn uninvite(world: &mut World, house: HouseId, lord: LordId) {
    world.houses.update(house, |house| house.invited.retain(|other| *other != lord));
    world.lords.update(lord, |lord| lord.invitations.retain(|other| *other != house));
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
