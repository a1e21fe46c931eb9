//! What changes about a province: who holds it, and who is in it.

use std::collections::BTreeMap;

use holdfast_battle::field::Weather;

use crate::founding::Stated;
use crate::map::{self, Ground, Land, Link, Map, Terrain};
use crate::prelude::*;
use crate::text::Listed;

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

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        let Event::Held { province, owner } = self else { return None };
        Some(format!("{} holds {}", owner.map_or("Nobody", |o| cast.name(o)), cast.name(province)))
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

    /// How a province stands for an army of `lord`. Raiders have no enemy's land.
    pub(crate) fn ground(&self, id: ProvinceId, lord: Option<LordId>, now: WorldTime) -> Ground {
        let province = &self.provinces[id];
        let enemy = province.owner.zip(lord).is_some_and(|(a, b)| !self.are_friends(a, b));
        Ground { enemy, snow: self.has_snow(id, now) }
    }
}

pub(crate) fn view(view: &View, id: ProvinceId) -> Value {
    let (land, province) = (view.world.map.land(id), &view.world.provinces[id]);
    let linked = |wanted: fn(&&Link) -> bool| {
        view.names(land.links.iter().filter(wanted).map(|link| link.to))
    };
    json!({
        "terrain": land.terrain,
        "owner": view.name_or_null(province.owner),
        "conquered_until": view.world.is_newly_conquered(id, view.now).then_some(province.conquered_until),
        "x": land.x,
        "y": land.y,
        "links": linked(|_| true),
        "roads": linked(|link| link.road),
        "rivers": linked(|link| link.river),
        "weather": view.world.weather(id, view.now),
        "snow": view.world.has_snow(id, view.now),
        "supply": view.world.rules.supply.baseline[land.terrain],
        "fort": view.name_or_null(province.fort),
        "villages": view.names(&province.villages),
        "sites": view.names(&province.sites),
        "armies": view.names(province.armies.iter().filter(|army| view.sees_army(**army))),
    })
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct StatedProvince {
    terrain: Terrain,
    owner: Option<Name>,
    conquered_until: Option<WorldTime>,
    links: Vec<Name>,
    roads: Vec<Name>,
    rivers: Vec<Name>,
    snow: bool,
    weather: Option<Weather>,
    /// Unless every province has both, they are all laid out afresh.
    x: Option<i32>,
    y: Option<i32>,
}

pub(crate) fn stated_map(stated: &Listed<StatedProvince>) -> Result<Map, Invalid> {
    const FARTHEST: i32 = 10_000_000;
    let names = || stated.0.iter().map(|(name, _)| name);
    let ids: BTreeMap<_, _> = names().map(Name::folded).zip((0..).map(ProvinceId)).collect();
    let mut lands = Vec::new();
    stated.each("provinces", |name, province| {
        let mut links = Vec::new();
        let StatedProvince { links: plain, roads, rivers, .. } = province;
        for (key, list) in [("links", plain), ("roads", roads), ("rivers", rivers)] {
            for other in list {
                let unknown = || Invalid::unknown(key, "province", other, names());
                let to = *ids.get(&other.folded()).ok_or_else(unknown)?;
                if Name::same(name, other) {
                    return Err(Invalid::new(key, "a province cannot border itself"));
                }
                links.push(Link { to, road: key == "roads", river: key == "rivers" });
            }
        }
        let (x, y) = (province.x.unwrap_or(0), province.y.unwrap_or(0));
        within("x", x, -FARTHEST..=FARTHEST).and(within("y", y, -FARTHEST..=FARTHEST))?;
        lands.push(Land { name: name.clone(), terrain: province.terrain, x, y, links });
        Ok(())
    })?;
    if stated.0.iter().any(|(_, province)| province.x.is_none() || province.y.is_none()) {
        map::lay_out(&mut lands);
    }
    Ok(Map::new(lands))
}

pub(crate) fn place_stated(d: &mut Decision, stated: &Stated) -> Result<(), Invalid> {
    stated.provinces.each("provinces", |name, stated| {
        let province = d.world.province_named(name).map_err(|r| r.at(""))?;
        if let Some(owner) = &stated.owner {
            let lord = d.world.lord_named(owner).map_err(|r| r.at("owner"))?;
            match stated.conquered_until {
                Some(until) => {
                    d.book(crate::war::Event::Conquered { province, lord, from: None, until })
                }
                None => d.book(Event::Held { province, owner: Some(lord) }),
            }
        } else if stated.conquered_until.is_some() {
            return Err(Invalid::new("conquered_until", "give the province an owner too"));
        }
        if let Some(weather) = stated.weather {
            d.book(Event::WeatherFixed { province, weather });
        }
        if stated.snow {
            d.book(Event::Snowbound { province });
        }
        Ok(())
    })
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
