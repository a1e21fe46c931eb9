//! The whole realm at a glance, compact enough to be asked for every second. It shows nothing
//! that the paths of the same view do not. A province is its index in the [`Atlas`].

use std::cmp::Reverse;

use super::View;
use super::subjects::realm;
use crate::map::{Link, Terrain};
use crate::model::Post;
use crate::prelude::*;

/// The map, which never changes. The first four lists have an entry for each province.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Atlas {
    names: Vec<Name>,
    terrain: Vec<Terrain>,
    /// Grows east.
    x: Vec<i32>,
    /// Grows south.
    y: Vec<i32>,
    /// Each pair of neighbours, once.
    links: Vec<[u32; 2]>,
    /// The links that are roads.
    roads: Vec<[u32; 2]>,
    /// The links that cross a river.
    rivers: Vec<[u32; 2]>,
}

/// What stands and moves on the map. A lord is an index in `lords`, and a province one in the map.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Realm {
    /// The last record.
    seq: u64,
    time: WorldTime,
    /// In the order they joined.
    lords: Vec<Name>,
    /// For each province, its lord.
    owners: Vec<Option<u32>>,
    /// The provinces under snow.
    snow: Vec<u32>,
    /// The time of year, such as `spring`.
    #[schema(required)]
    season: Option<String>,
    /// For each province.
    weather: Vec<holdfast_battle::field::Weather>,
    forts: Vec<FortMarker>,
    villages: Vec<VillageMarker>,
    sites: Vec<SiteMarker>,
    armies: Vec<ArmyMarker>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub(super) struct VillageMarker {
    name: Name,
    lord: u32,
    province: u32,
    besieged: bool,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub(super) struct FortMarker {
    name: Name,
    lord: u32,
    province: u32,
    garrisoned: bool,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub(super) struct SiteMarker {
    name: Name,
    kind: Key,
    province: u32,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub(super) struct ArmyMarker {
    #[schema(value_type = Name)]
    name: String,
    /// Raiders have none.
    #[schema(required)]
    lord: Option<u32>,
    province: u32,
    errand: &'static str,
    #[schema(required)]
    target: Option<Name>,
    #[schema(required)]
    leg: Option<LegMarker>,
    /// The provinces after `leg`; empty for another lord's army.
    route: Vec<u32>,
    #[schema(required)]
    arrives: Option<WorldTime>,
    camped: bool,
    /// Null for another lord's army.
    #[schema(required)]
    men: Option<u64>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
struct LegMarker {
    towards: u32,
    length: Span,
    ends: WorldTime,
    /// The army has turned round, and the leg ends where it began.
    turned: bool,
}

/// A lord's place by Renown.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Standing {
    /// From 1. Of two with equal Renown, the one who joined first is ahead.
    pub place: u64,
    /// The lord.
    pub name: Name,
    /// Their Renown.
    pub renown: u64,
    /// The rank that it earns.
    #[schema(required)]
    pub rank: Option<String>,
    /// Their house, if they have one.
    #[schema(required)]
    pub house: Option<Name>,
    /// How many villages they hold.
    pub villages: u64,
    /// Whether the computer plays them.
    pub bot: bool,
}

impl View<'_> {
    /// The map.
    #[doc(hidden)]
    pub fn atlas(&self) -> Atlas {
        let map = &self.world.map;
        let lands = || map.ids().map(|id| map.land(id));
        let pairs = |wanted: fn(&Link) -> bool| {
            let all = map.ids().flat_map(|id| map.land(id).links.iter().map(move |l| (id, l)));
            let once = all.filter(|(id, link)| *id < link.to && wanted(link));
            once.map(|(id, link)| [id.0, link.to.0]).collect()
        };
        Atlas {
            names: lands().map(|land| land.name.clone()).collect(),
            terrain: lands().map(|land| land.terrain).collect(),
            x: lands().map(|land| land.x).collect(),
            y: lands().map(|land| land.y).collect(),
            links: pairs(|_| true),
            roads: pairs(|link| link.road),
            rivers: pairs(|link| link.river),
        }
    }

    /// What the viewer sees on the map.
    #[doc(hidden)]
    pub fn realm(&self) -> Realm {
        let world = self.world;
        let lords: Vec<LordId> = world.lords.keys().collect();
        let index = |lord| lords.partition_point(|other| *other < lord) as u32;
        let armies = world.armies.keys().filter(|id| self.sees_army(*id));
        Realm {
            seq: world.seq,
            time: self.now,
            lords: world.lords.iter().map(|(_, lord)| lord.name.clone()).collect(),
            owners: world.provinces.iter().map(|(_, land)| land.owner.map(index)).collect(),
            snow: world
                .map
                .ids()
                .filter(|id| world.has_snow(*id, self.now))
                .map(|id| id.0)
                .collect(),
            season: self.season(),
            weather: world.map.ids().map(|id| world.weather(id, self.now)).collect(),
            forts: world.forts.keys().map(|id| self.fort_marker(id, index)).collect(),
            villages: world.villages.keys().map(|id| self.village_marker(id, index)).collect(),
            sites: world.sites.keys().map(|id| self.site_marker(id)).collect(),
            armies: armies.map(|id| self.army_marker(id, index)).collect(),
        }
    }

    /// Every lord, by Renown.
    #[doc(hidden)]
    pub fn standings(&self) -> Vec<Standing> {
        let mut lords = self.unranked();
        lords.sort_unstable();
        lords.into_iter().enumerate().map(|(ahead, (_, lord))| self.standing(lord, ahead)).collect()
    }

    /// The standing of whoever has so many lords `ahead`.
    pub(super) fn standing_at(&self, ahead: usize) -> Option<Standing> {
        let mut lords = Some(self.unranked()).filter(|lords| ahead < lords.len())?;
        Some(self.standing(lords.select_nth_unstable(ahead).1.1, ahead))
    }

    fn unranked(&self) -> Vec<(Reverse<u64>, LordId)> {
        self.world.renown().map(|(id, renown)| (Reverse(renown), id)).collect()
    }

    pub(super) fn standing(&self, id: LordId, ahead: usize) -> Standing {
        let lord = &self.world.lords[id];
        Standing {
            place: ahead as u64 + 1,
            name: self.world.name_of(id).unwrap_or(&lord.name).clone(),
            renown: lord.renown,
            rank: self.world.rules.lords.rank(lord.renown).map(ToString::to_string),
            house: lord.house.and_then(|house| self.world.name_of(house)).cloned(),
            villages: lord.villages.len() as u64,
            bot: lord.bot,
        }
    }

    pub(super) fn season(&self) -> Option<String> {
        realm::time_of_year(self).as_str().map(Into::into)
    }

    pub(super) fn village_marker(
        &self,
        id: VillageId,
        index: impl FnOnce(LordId) -> u32,
    ) -> VillageMarker {
        let village = &self.world.villages[id];
        VillageMarker {
            name: village.name.clone(),
            lord: index(village.lord),
            province: village.province.0,
            besieged: self.world.besiegers(id).next().is_some(),
        }
    }

    pub(super) fn fort_marker(&self, id: FortId, index: impl FnOnce(LordId) -> u32) -> FortMarker {
        let fort = &self.world.forts[id];
        FortMarker {
            name: fort.name.clone(),
            lord: index(fort.lord),
            province: fort.province.0,
            garrisoned: self.world.troops.contains(Post::Fort(id)),
        }
    }

    pub(super) fn site_marker(&self, id: SiteId) -> SiteMarker {
        let site = &self.world.sites[id];
        SiteMarker { name: site.name.clone(), kind: site.kind.clone(), province: site.province.0 }
    }

    pub(super) fn army_marker(&self, id: ArmyId, index: impl FnOnce(LordId) -> u32) -> ArmyMarker {
        let (world, army) = (self.world, &self.world.armies[id]);
        let is_own = self.commands(army);
        ArmyMarker {
            name: self.label(id.into()).unwrap_or_default().into_owned(),
            lord: army.lord.map(index),
            province: army.province.0,
            errand: army.errand_name(),
            target: army.errand.target().and_then(|target| world.name_of(target)).cloned(),
            leg: army.leg.map(|leg| LegMarker {
                towards: leg.towards.0,
                length: leg.length,
                ends: leg.ends,
                turned: leg.turned,
            }),
            route: army.route.iter().filter(|_| is_own).map(|province| province.0).collect(),
            arrives: army.is_marching().then(|| world.arrival(id, self.now)),
            camped: army.camp.is_some(),
            men: (is_own || self.sights(id)).then(|| world.troops_at(Post::Army(id)).men()),
        }
    }
}
