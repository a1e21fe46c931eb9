//! Villages, and who holds them.

use std::collections::BTreeSet;

use crate::model::World;
use crate::prelude::*;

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
            Event::Evicted { lord, from } => world.lords.update(lord, |lord| {
                (lord.evicted_from, lord.evictions) =
                    (Some(from), lord.evictions.saturating_add(1));
            }),
        }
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
