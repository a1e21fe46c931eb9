//! Provinces and the links between them.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use super::Terrain;
use super::network::Network;
use super::point::Point;
use crate::base::Name;
use crate::base::ProvinceId;

/// A border that armies can cross.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    /// The province on the other side.
    pub to: ProvinceId,
    /// A road crosses the border, which makes the leg cheaper.
    pub road: bool,
    /// A river runs along the border, which hinders an attack across it.
    pub river: bool,
}

/// What never changes about a province.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Land {
    /// Its public name.
    pub name: Name,
    /// What it is made of.
    pub terrain: Terrain,
    /// How far east its middle lies. Neighbours are about 100 apart.
    pub x: i32,
    /// How far south its middle lies.
    pub y: i32,
    /// Its borders. In a [`Map`] they are in order of id.
    pub links: Vec<Link>,
}

impl Land {
    pub(super) fn point(&self) -> Point {
        Point { x: self.x, y: self.y }
    }
}

/// Every province of a world. It is stored as the list of its lands, and is cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "Vec<Land>")]
pub struct Map {
    lands: Arc<[Land]>,
    network: Arc<Network>,
    /// Longer than any link.
    link_bound: u64,
}

impl Map {
    /// The map of `lands`, whose ids are their places in the list.
    ///
    /// A link given at either end runs both ways, with a road or river if any mention of it has
    /// one. A link to the province itself, or to none in the list, is dropped.
    pub fn new(mut lands: Vec<Land>) -> Map {
        link_both_ways(&mut lands);
        let longest = lands
            .iter()
            .flat_map(|land| {
                let length =
                    |link: &Link| land.point().distance_squared(lands[link.to.index()].point());
                land.links.iter().map(length)
            })
            .max();
        let link_bound = longest.map_or(0, |squared| squared.isqrt() + 1);
        Map { network: Network::of(&lands).into(), link_bound, lands: lands.into() }
    }

    /// How many provinces there are.
    pub fn len(&self) -> usize {
        self.lands.len()
    }

    /// Every province, in order.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = ProvinceId> + Clone + use<> {
        (0..self.lands.len() as u32).map(ProvinceId)
    }

    /// The geography of a province.
    ///
    /// # Panics
    /// If `id` belongs to another map.
    pub fn land(&self, id: ProvinceId) -> &Land {
        &self.lands[id.index()]
    }

    /// The border between two provinces, if they share one.
    pub fn link(&self, from: ProvinceId, to: ProvinceId) -> Option<&Link> {
        self.lands.get(from.index())?.links.iter().find(|link| link.to == to)
    }

    /// The provinces within `max_steps` links of `from`, each with its number of steps, nearest
    /// first. The first is `from` itself, at 0. The cost depends only on how many there are.
    pub fn nearby(&self, from: ProvinceId, max_steps: u32) -> Vec<(ProvinceId, u32)> {
        let mut found = vec![(from, 0)];
        let mut seen = BTreeSet::from([from]);
        let mut next = 0;
        while let Some(&(province, steps)) = found.get(next).filter(|(_, steps)| *steps < max_steps)
        {
            let neighbours = self.land(province).links.iter().map(|link| link.to);
            found.extend(neighbours.filter(|&to| seen.insert(to)).map(|to| (to, steps + 1)));
            next += 1;
        }
        found
    }

    /// No link spans more than this, whatever the coordinates are.
    pub(super) fn link_bound(&self) -> u64 {
        self.link_bound.max(1)
    }

    pub(super) fn network(&self) -> &Network {
        &self.network
    }

    /// The straight distance between the middles of two provinces, rounded down.
    pub fn distance(&self, from: ProvinceId, to: ProvinceId) -> u64 {
        self.land(from).point().distance(self.land(to).point())
    }
}

impl From<Vec<Land>> for Map {
    fn from(lands: Vec<Land>) -> Map {
        Map::new(lands)
    }
}

impl Serialize for Map {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.lands.serialize(serializer)
    }
}

/// Leaves each border listed once at each of its ends, in order of id.
pub(super) fn link_both_ways(lands: &mut [Land]) {
    let count = lands.len();
    for here in 0..count {
        let mut links = std::mem::take(&mut lands[here].links);
        links.retain(|link| link.to.index() < count && link.to.index() != here);
        for link in &links {
            let back = Link { to: ProvinceId(here as u32), ..*link };
            let theirs = &mut lands[link.to.index()].links;
            if !theirs.contains(&back) {
                theirs.push(back);
            }
        }
        lands[here].links = links;
    }
    for land in lands {
        land.links.sort_by_key(|link| link.to);
        land.links.dedup_by(|repeat, kept| {
            let same = repeat.to == kept.to;
            kept.road |= same && repeat.road;
            kept.river |= same && repeat.river;
            same
        });
    }
}
