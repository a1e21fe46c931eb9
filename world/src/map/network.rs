//! The map as a search for a route reads it: packed, so that little of it has to be fetched.

use super::point::Point;
use super::{Land, Terrain};

#[derive(Debug, Default, PartialEq)]
pub(super) struct Network {
    pub nodes: Vec<Node>,
    /// Each is a province's index, doubled, and one more if a road leads there.
    links: Vec<u32>,
}

#[derive(Debug, PartialEq)]
pub(super) struct Node {
    pub point: Point,
    pub terrain: Terrain,
    /// Where its links begin and end.
    links: [u32; 2],
}

impl Network {
    pub fn of(lands: &[Land]) -> Network {
        let mut links = Vec::new();
        let node = |land: &Land| {
            let first = links.len() as u32;
            links.extend(land.links.iter().map(|link| link.to.0 * 2 + u32::from(link.road)));
            Node { point: land.point(), terrain: land.terrain, links: [first, links.len() as u32] }
        };
        Network { nodes: lands.iter().map(node).collect(), links }
    }

    /// Each neighbour's index, with 1 if a road leads there and 0 if none does.
    pub fn links(&self, from: usize) -> impl Iterator<Item = (usize, usize)> {
        let [first, end] = self.nodes[from].links.map(|place| place as usize);
        self.links[first..end].iter().map(|link| (*link as usize / 2, *link as usize % 2))
    }
}
