//! What changes about a province: who holds it, and who is in it.

use holdfast_battle::field::Weather;

use crate::map::{Ground, Terrain};
use crate::model::World;
use crate::prelude::*;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Province {
    pub owner: Option<LordId>,
    /// Until then it counts as newly conquered.
    pub conquered_until: WorldTime,
    /// A scenario said that it lies under snow.
    pub snowbound: bool,
    /// The generator meant it for a new lord's village.
    pub is_seat: bool,
    /// What a scenario has fixed its weather at.
    pub weather: Option<Weather>,
    pub fort: Option<FortId>,
    pub villages: Vec<VillageId>,
    pub sites: Vec<SiteId>,
    /// Those standing in it or leaving it, longest there first.
    pub armies: Vec<ArmyId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Held { province: ProvinceId, owner: Option<LordId> },
    Snowbound { province: ProvinceId },
    WeatherFixed { province: ProvinceId, weather: Weather },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        match self {
            Event::Held { province, owner } => world.set_owner(*province, *owner),
            Event::WeatherFixed { province, weather } => {
                world.provinces.update(*province, |province| province.weather = Some(*weather));
            }
            Event::Snowbound { province } => {
                world.provinces.update(*province, |province| province.snowbound = true);
            }
        }
    }
}

impl World {
    /// A province is listed by the lord who holds it.
    pub(crate) fn set_owner(&mut self, id: ProvinceId, owner: Option<LordId>) {
        let Some(province) = self.provinces.get_mut(id) else { return };
        province.conquered_until = WorldTime::ZERO;
        if let Some(loser) = std::mem::replace(&mut province.owner, owner) {
            self.lords.update(loser, |lord| _ = lord.provinces.remove(&id));
        }
        if let Some(owner) = owner {
            self.lords.update(owner, |lord| _ = lord.provinces.insert(id));
        }
    }

    /// How each province stands for an army of `lord`. Raiders have no enemy's land.
    pub(crate) fn ground(
        &self,
        lord: Option<LordId>,
        now: WorldTime,
    ) -> impl Fn(ProvinceId) -> Ground {
        let has_snow = self.snow_at(now);
        let house = lord.and_then(|lord| self.lords[lord].house);
        move |id| {
            let province = &self.provinces[id];
            let is_foe = |owner: LordId| house.is_none() || self.lords[owner].house != house;
            let enemy = province.owner.zip(lord).is_some_and(|(a, b)| a != b && is_foe(a));
            Ground { enemy, snow: has_snow(id, province) }
        }
    }

    /// Whether a province has changed hands so lately that it gives only its baseline supply.
    pub(crate) fn is_newly_conquered(&self, province: ProvinceId, now: WorldTime) -> bool {
        now < self.provinces[province].conquered_until
    }

    /// Whether an army of `lord` would take `province` by standing in it unopposed.
    pub(crate) fn may_take(&self, province: ProvinceId, lord: LordId, now: WorldTime) -> bool {
        let owner = self.provinces[province].owner;
        (owner.is_none() || self.are_at_war(Some(lord), owner, now))
            && !self.is_guarded(province, lord)
    }

    /// Whether a stronghold there commands the province against `lord`.
    fn is_guarded(&self, province: ProvinceId, lord: LordId) -> bool {
        let mut villages = self.provinces[province].villages.iter();
        villages.any(|village| !self.are_friends(lord, self.villages[*village].lord))
            || self
                .commanding_fort(province)
                .is_some_and(|(_, holder)| !self.are_friends(lord, holder))
    }
}

/// Each province is listed by the lord who holds it, and by no other.
pub(crate) fn check(world: &World) -> Result<(), String> {
    let owned = world.provinces.iter().filter_map(|(id, province)| Some((province.owner?, id)));
    let listed: usize = world.lords.iter().map(|(_, lord)| lord.provinces.len()).sum();
    let found: Vec<bool> =
        owned.map(|(lord, id)| world.lords[lord].provinces.contains(&id)).collect();
    if found.len() != listed || found.contains(&false) {
        return Err("the lords' lists of provinces disagree with the provinces' owners".into());
    }
    Ok(())
}

/// Whether a province is dry land with no village or fort, and no seat is kept there.
pub(crate) fn is_empty_land(world: &World, id: ProvinceId) -> bool {
    let province = &world.provinces[id];
    let empty = province.villages.is_empty() && province.fort.is_none() && !province.is_seat;
    empty && world.map.land(id).terrain != Terrain::Sea
}

pub(crate) fn empty_land(world: &World) -> impl Iterator<Item = ProvinceId> {
    world.provinces.keys().filter(|id| is_empty_land(world, *id))
}

/// The empty land that nobody holds.
pub(crate) fn free_land(world: &World) -> impl Iterator<Item = ProvinceId> {
    empty_land(world).filter(|id| world.provinces[*id].owner.is_none())
}
