//! Provinces as a scenario lists them.

use std::collections::BTreeMap;

use holdfast_battle::field::Weather;

use super::Stated;
use crate::map::{self, Land, Link, Map, Terrain};
use crate::model::founding::Seat;
use crate::model::provinces::Event;
use crate::model::war;
use crate::prelude::*;
use crate::rules::Decision;
use crate::text::Listed;

/// A province.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct StatedProvince {
    #[serde(default)]
    terrain: Terrain,
    /// The lord who holds it.
    owner: Option<Name>,
    /// Until when it counts as newly conquered.
    conquered_until: Option<WorldTime>,
    /// The provinces that it borders. Links run both ways.
    #[serde(default)]
    links: Vec<Name>,
    /// Provinces that it borders by a road.
    #[serde(default)]
    roads: Vec<Name>,
    /// Provinces that it borders across a river.
    #[serde(default)]
    rivers: Vec<Name>,
    /// Whether it lies under snow.
    #[serde(default)]
    snow: bool,
    /// Whether it is kept for a new lord's village.
    #[serde(default)]
    seat: bool,
    /// Its weather, which then never changes.
    weather: Option<Weather>,
    /// Unless every province has both, they are all laid out afresh.
    x: Option<i32>,
    /// With `x`, its place on the map.
    y: Option<i32>,
}

pub(super) fn stated_map(stated: &Listed<StatedProvince>) -> Result<Map, Invalid> {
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

/// The provinces marked as seats, in the order listed.
pub(super) fn stated_seats(stated: &Stated) -> Result<Vec<Seat>, Invalid> {
    let listed = (0..).map(ProvinceId).zip(&stated.provinces.0);
    let seats = listed.filter(|(_, (_, province))| province.seat).map(|(id, (name, province))| {
        let villages = stated.villages.0.iter().map(|(_, village)| &village.province);
        let mut built_on = villages.chain(stated.forts.0.iter().map(|(_, fort)| &fort.province));
        let is_taken = province.owner.is_some() || built_on.any(|at| Name::same(at, name));
        if is_taken || province.terrain == Terrain::Sea {
            let message = "a seat is dry land with no owner, village or fort";
            return Err(Invalid::new(format!("provinces.{name}.seat"), message));
        }
        Ok(Seat::named_after(id, name))
    });
    seats.collect()
}

pub(super) fn place_stated(d: &mut Decision, stated: &Stated) -> Result<(), Invalid> {
    stated.provinces.each("provinces", |name, stated| {
        let province = d.world.province_named(name).map_err(|r| r.at(""))?;
        if let Some(owner) = &stated.owner {
            let lord = d.world.lord_named(owner).map_err(|r| r.at("owner"))?;
            match stated.conquered_until {
                Some(until) => d.book(war::Event::Conquered { province, lord, from: None, until }),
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
