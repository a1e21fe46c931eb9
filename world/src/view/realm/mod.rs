//! An index of the realm, with which a read costs what it gives, and not what the world weighs.
//!
//! It is a cache beside the world. It follows by comparing each world with the last, which share
//! all their rows but those that have changed.

mod part;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use holdfast_battle::field::Weather;

pub use self::part::{Area, RealmPart};
use super::Standing;
use crate::model::march::Army;
use crate::model::provinces::Province;
use crate::model::{Post, World};
use crate::prelude::*;

/// The height of a band of the map.
const BAND: i32 = 256;

/// One of the lists of the realm that are the same for every viewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum RealmList {
    Lords,
    Owners,
    /// The weather and the snow.
    Sky,
    Forts,
    Villages,
    Sites,
}

impl RealmList {
    /// In the order in which their JSON is joined.
    pub const ALL: [RealmList; 6] = {
        use RealmList::*;
        [Lords, Owners, Sky, Forts, Villages, Sites]
    };
}

/// A world, with when each province last changed, where each is, and the lords by Renown. A clone
/// takes constant time.
#[derive(Clone, Debug)]
pub struct RealmIndex {
    world: World,
    /// The spell of weather that `sky` is of.
    spell: Option<u64>,
    /// For each province, its weather and whether it lies under snow.
    sky: Arc<Vec<(Weather, bool)>>,
    /// For each province, a record: an answer from before it is out of date.
    changed: Arc<Vec<u64>>,
    /// The same for the rules.
    rules_changed: u64,
    /// The lords in the order they joined, each with such a record.
    lords: Arc<Vec<(LordId, u64)>>,
    ranking: Arc<Vec<(Reverse<u64>, LordId)>>,
    /// The provinces in each band from north to south, from west to east.
    bands: Arc<BTreeMap<i32, Vec<(i32, ProvinceId)>>>,
    versions: [u64; RealmList::ALL.len()],
}

impl RealmIndex {
    /// Indexes `world`. Nothing is known of its past, so everything counts as just changed.
    pub fn new(world: &World, now: WorldTime) -> RealmIndex {
        let mut bands = BTreeMap::<_, Vec<_>>::new();
        for (id, land) in world.map.ids().map(|id| (id, world.map.land(id))) {
            bands.entry(land.y.div_euclid(BAND)).or_default().push((land.x, id));
        }
        bands.values_mut().for_each(|band| band.sort_unstable());
        let mut ranking = Vec::from_iter(world.renown().map(|(id, renown)| (Reverse(renown), id)));
        ranking.sort_unstable();
        RealmIndex {
            world: world.clone(),
            spell: spell(world, now),
            sky: Arc::new(sky(world, now)),
            // The weather may have turned since the last record.
            changed: Arc::new(vec![world.seq + 1; world.map.len()]),
            rules_changed: world.seq,
            lords: Arc::new(world.lords.keys().map(|id| (id, world.seq)).collect()),
            ranking: Arc::new(ranking),
            bands: Arc::new(bands),
            versions: Default::default(),
        }
    }

    /// Whether it needs an [`update`](Self::update).
    pub fn is_behind(&self, world: &World, now: WorldTime) -> bool {
        self.world.seq != world.seq || self.spell != spell(world, now)
    }

    /// Brings it on to a later state of the same world.
    pub fn update(&mut self, world: &World, now: WorldTime) {
        let old = std::mem::replace(&mut self.world, world.clone());
        for (list, province) in changes(&old, world) {
            self.mark(list, province, world.seq);
        }
        self.follow_lords(&old, world);
        let has_new_rules = old.rules != world.rules;
        if has_new_rules {
            self.rules_changed = world.seq;
        }
        let is_new_spell = std::mem::replace(&mut self.spell, spell(world, now)) != self.spell;
        if is_new_spell || has_new_rules {
            let (old, new) = (self.sky.clone(), sky(world, now));
            // Weather turns with no record, so even an answer as of the last one is out of date.
            for id in world.map.ids().filter(|id| old[id.index()] != new[id.index()]) {
                self.mark(RealmList::Sky, id, world.seq + 1);
            }
            self.sky = Arc::new(new);
        }
    }

    /// A number that changes whenever the list does.
    pub fn version(&self, list: RealmList) -> u64 {
        self.versions[list as usize]
    }

    /// How many lords there are.
    pub fn lord_count(&self) -> usize {
        self.lords.len()
    }

    /// Some of the standings.
    pub fn standings(&self, offset: usize, limit: usize) -> Vec<Standing> {
        let (view, page) = (self.world.view(self.world.time), self.ranking.get(offset..));
        let places = page.unwrap_or_default().iter().take(limit).enumerate();
        places.map(|(below, (_, lord))| view.standing(*lord, offset + below)).collect()
    }

    /// How many lords joined before this one, and their Renown.
    pub fn seniority_and_renown(&self, lord: LordId) -> (usize, u64) {
        (self.seniority(lord) as usize, self.world.lords[lord].renown)
    }

    fn seniority(&self, lord: LordId) -> u32 {
        self.lords.partition_point(|(other, _)| *other < lord) as u32
    }

    fn mark(&mut self, list: RealmList, province: ProvinceId, seq: u64) {
        self.versions[list as usize] += 1;
        let changed = &mut Arc::make_mut(&mut self.changed)[province.index()];
        *changed = seq.max(*changed);
    }

    fn follow_lords(&mut self, old: &World, world: &World) {
        let mut joined = Vec::new();
        world.lords.changes_since(&old.lords, |id, was, is| {
            if was.zip(is).is_some_and(|(was, is)| was.name != is.name) {
                // Their records must stay in order, so all who joined later count as changed too.
                let place = self.seniority(id) as usize;
                Arc::make_mut(&mut self.lords)[place..].iter_mut().for_each(|it| it.1 = world.seq);
                self.versions[RealmList::Lords as usize] += 1;
            }
            let [was, is] = [was, is].map(|lord| lord.map(|lord| (Reverse(lord.renown), id)));
            if was != is {
                let ranking = Arc::make_mut(&mut self.ranking);
                match was.and_then(|was| ranking.binary_search(&was).ok()) {
                    Some(place) => _ = ranking.remove(place),
                    None => joined.push((id, world.seq)),
                }
                if let Some(is) = is {
                    ranking.insert(ranking.partition_point(|other| *other < is), is);
                }
            }
        });
        if !joined.is_empty() {
            self.versions[RealmList::Lords as usize] += 1;
            joined.sort_unstable();
            Arc::make_mut(&mut self.lords).extend(joined);
        }
    }
}

fn spell(world: &World, now: WorldTime) -> Option<u64> {
    world.sky().map(|sky| sky.spell(now.max(world.time)))
}

fn sky(world: &World, now: WorldTime) -> Vec<(Weather, bool)> {
    let now = now.max(world.time);
    world.map.ids().map(|id| (world.weather(id, now), world.has_snow(id, now))).collect()
}

/// Each list that differs between two worlds, with each province in which it does.
fn changes(old: &World, new: &World) -> Vec<(RealmList, ProvinceId)> {
    use RealmList::*;
    let mut found = Vec::new();
    new.provinces.changes_since(&old.provinces, |id, was, is| {
        let owner = |province: Option<&Province>| province.map(|it| it.owner);
        found.extend((owner(was) != owner(is)).then_some((Owners, id)));
    });
    new.villages.changes_since(&old.villages, |_, was, is| {
        if was.map(|it| (it.lord, &it.name)) != is.map(|it| (it.lord, &it.name)) {
            found.extend(is.or(was).map(|it| (Villages, it.province)));
        }
    });
    new.armies.changes_since(&old.armies, |_, was, is| {
        let besieged =
            |army: Option<&Army>| army.filter(|it| it.camp.is_some())?.errand.threatens();
        let villages = [was, is].map(besieged);
        if villages[0] != villages[1] {
            let villages = villages.into_iter().flatten();
            found.extend(villages.map(|id| (Villages, new.villages[id].province)));
        }
    });
    new.sites.changes_since(&old.sites, |_, was, is| {
        found.extend(was.xor(is).map(|site| (Sites, site.province)));
    });
    new.forts.changes_since(&old.forts, |_, was, is| {
        if was.map(|it| it.lord) != is.map(|it| it.lord) {
            found.extend(is.or(was).map(|it| (Forts, it.province)));
        }
    });
    new.troops.changes_since(&old.troops, |post, was, is| {
        if let (Post::Fort(id), Some(_)) = (post, was.xor(is)) {
            found.extend(new.forts.get(id).map(|fort| (Forts, fort.province)));
        }
    });
    found
}
