//! Reading the realm from its index: in part, or whole as pieces of JSON that viewers share.

use std::collections::BTreeMap;

use holdfast_battle::field::Weather;

use super::{BAND, RealmIndex, RealmList};
use crate::prelude::*;
use crate::view::atlas::{ArmyMarker, FortMarker, SiteMarker, VillageMarker};

/// A box on the map, with its sides.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Area {
    pub west: i32,
    pub north: i32,
    pub east: i32,
    pub south: i32,
}

/// Some provinces, each with all that stands in it, and the armies. A lord is an index, and a
/// province too, as in the whole realm.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct RealmPart {
    /// The last record, and the `since` with which to ask next.
    seq: u64,
    time: WorldTime,
    /// The time of year, such as `spring`.
    #[schema(required)]
    season: Option<String>,
    /// Rules that were read before this record may be out of date.
    rules: u64,
    /// By index, the lords who come up here, and any who have joined since.
    #[schema(value_type = BTreeMap<String, String>)]
    lords: BTreeMap<u32, Name>,
    /// Each replaces all that was known of it. Those of a lord's own villages and forts count as
    /// within any box.
    provinces: Vec<ProvinceMarker>,
    /// Changed or not: all that a lord sees, or for the operator all in the box.
    armies: Vec<ArmyMarker>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
struct ProvinceMarker {
    province: u32,
    #[schema(required)]
    owner: Option<u32>,
    weather: Weather,
    snow: bool,
    villages: Vec<VillageMarker>,
    forts: Vec<FortMarker>,
    sites: Vec<SiteMarker>,
}

impl RealmIndex {
    /// The provinces in `area`, and the viewer's strongholds', that have changed `since` a record.
    pub fn provinces(
        &self,
        viewer: Option<LordId>,
        since: Option<u64>,
        area: Option<Area>,
    ) -> Vec<ProvinceId> {
        let world = &self.world;
        let has_changed = |id: &ProvinceId| since.is_none_or(|it| self.changed[id.index()] > it);
        let Some(area) = area else { return world.map.ids().filter(has_changed).collect() };
        let own = viewer.map(|lord| &world.lords[lord]).into_iter().flat_map(|lord| {
            let villages = lord.villages.iter().map(|id| world.villages[*id].province);
            villages.chain(lord.forts.iter().map(|id| world.forts[*id].province))
        });
        let mut provinces: Vec<_> = self.within(area).chain(own).filter(has_changed).collect();
        provinces.sort_unstable();
        provinces.dedup();
        provinces
    }

    /// What `viewer` sees at `now` of the [`provinces`](Self::provinces) for the same question.
    pub fn part(
        &self,
        now: WorldTime,
        viewer: Option<LordId>,
        since: Option<u64>,
        area: Option<Area>,
        provinces: &[ProvinceId],
    ) -> RealmPart {
        let (world, view) = (&self.world, self.world.view(now).seen_by(viewer));
        let known = self.lords.partition_point(|(_, joined)| since.is_none_or(|it| *joined <= it));
        let mut lords = BTreeMap::new();
        let mut index = |lord: LordId| {
            let index = self.seniority(lord);
            lords.entry(index).or_insert_with(|| world.lords[lord].name.clone());
            index
        };
        self.lords[known..].iter().for_each(|(lord, _)| _ = index(*lord));
        let marker = |&id: &ProvinceId| {
            let (province, (weather, snow)) = (&world.provinces[id], self.sky[id.index()]);
            ProvinceMarker {
                province: id.0,
                owner: province.owner.map(&mut index),
                weather,
                snow,
                villages: province
                    .villages
                    .iter()
                    .map(|id| view.village_marker(*id, &mut index))
                    .collect(),
                forts: province.fort.iter().map(|id| view.fort_marker(*id, &mut index)).collect(),
                sites: province.sites.iter().map(|id| view.site_marker(*id)).collect(),
            }
        };
        let provinces = provinces.iter().map(marker).collect();
        let armies = match area.filter(|_| viewer.is_none()) {
            Some(area) => {
                self.within(area).flat_map(|id| &world.provinces[id].armies).copied().collect()
            }
            None => view.armies_seen(),
        };
        let armies = armies.into_iter().map(|id| view.army_marker(id, &mut index)).collect();
        let (seq, time, season, rules) = (world.seq, view.now, view.season(), self.rules_changed);
        RealmPart { seq, time, season, rules, lords, provinces, armies }
    }

    /// One piece of the whole realm's JSON. The lists come first, in order.
    pub fn list_json(&self, list: RealmList) -> Vec<u8> {
        let (world, view) = (&self.world, self.world.view(self.world.time));
        let (mut json, index) = (Vec::new(), |lord| self.seniority(lord));
        match list {
            RealmList::Lords => {
                add(&mut json, "{\"lords\":", world.lords.iter().map(|(_, it)| &it.name))
            }
            RealmList::Owners => add(
                &mut json,
                ",\"owners\":",
                world.provinces.iter().map(|(_, it)| it.owner.map(index)),
            ),
            RealmList::Sky => {
                add(&mut json, ",\"snow\":", (0..self.sky.len()).filter(|id| self.sky[*id].1));
                add(&mut json, ",\"weather\":", self.sky.iter().map(|(weather, _)| weather));
            }
            RealmList::Forts => add(
                &mut json,
                ",\"forts\":",
                world.forts.keys().map(|id| view.fort_marker(id, index)),
            ),
            RealmList::Villages => {
                let villages = world.villages.keys().map(|id| view.village_marker(id, index));
                add(&mut json, ",\"villages\":", villages)
            }
            RealmList::Sites => {
                add(&mut json, ",\"sites\":", world.sites.keys().map(|id| view.site_marker(id)))
            }
        }
        json
    }

    /// The last piece of the whole realm's JSON: what depends on the viewer or the moment.
    pub fn own_json(&self, now: WorldTime, viewer: Option<LordId>) -> Vec<u8> {
        let view = self.world.view(now).seen_by(viewer);
        let (seq, time, season) = (self.world.seq, view.now.millis(), json!(view.season()));
        let mut json = format!(",\"seq\":{seq},\"time\":{time},\"season\":{season}").into_bytes();
        let marker = |id| view.army_marker(id, |lord| self.seniority(lord));
        add(&mut json, ",\"armies\":", view.armies_seen().into_iter().map(marker));
        json.push(b'}');
        json
    }

    fn within(&self, area: Area) -> impl Iterator<Item = ProvinceId> {
        let bands = self.bands.range(area.north.div_euclid(BAND)..=area.south.div_euclid(BAND));
        let near = bands.flat_map(move |(_, band)| {
            let from_west = &band[band.partition_point(|(x, _)| *x < area.west)..];
            from_west.iter().take_while(move |(x, _)| *x <= area.east).map(|(_, id)| *id)
        });
        near.filter(move |id| (area.north..=area.south).contains(&self.world.map.land(*id).y))
    }
}

fn add(json: &mut Vec<u8>, lead: &str, items: impl Iterator<Item: Serialize>) {
    use serde::Serializer;
    json.extend(lead.bytes());
    serde_json::Serializer::new(json).collect_seq(items).expect("a marker is plain data");
}
