//! A map in the making.

use std::ops::{Index, IndexMut};

use super::sites::SiteKind;
use crate::base::ProvinceId;
use crate::map::point::Point;
use crate::map::{Link, Terrain};

/// What a province has been set aside for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tenant {
    Seat,
    Site(SiteKind),
}

/// A province that has no name yet.
#[derive(Default)]
pub(super) struct Plot {
    pub at: Point,
    pub links: Vec<Link>,
    pub terrain: Terrain,
    pub height: i64,
    pub tenant: Option<Tenant>,
}

impl Plot {
    /// It is dry land on which nothing stands.
    pub fn is_vacant(&self) -> bool {
        self.tenant.is_none() && self.terrain != Terrain::Sea
    }
}

/// Every plot, from the middle of the map outwards. Index it by id.
pub(super) struct Draft {
    pub plots: Vec<Plot>,
}

impl Draft {
    pub fn ids(&self) -> impl Iterator<Item = ProvinceId> + use<> {
        (0..self.plots.len() as u32).map(ProvinceId)
    }

    pub fn neighbours(&self, id: ProvinceId) -> impl Iterator<Item = ProvinceId> {
        self[id].links.iter().map(|link| link.to)
    }

    pub fn link(&self, from: ProvinceId, to: ProvinceId) -> Option<&Link> {
        self[from].links.iter().find(|link| link.to == to)
    }

    /// Changes the link between two plots, at both its ends.
    pub fn mark(&mut self, one: ProvinceId, other: ProvinceId, change: fn(&mut Link)) {
        for (from, to) in [(one, other), (other, one)] {
            self[from].links.iter_mut().filter(|link| link.to == to).for_each(change);
        }
    }
}

impl Index<ProvinceId> for Draft {
    type Output = Plot;

    fn index(&self, id: ProvinceId) -> &Plot {
        &self.plots[id.index()]
    }
}

impl IndexMut<ProvinceId> for Draft {
    fn index_mut(&mut self, id: ProvinceId) -> &mut Plot {
        &mut self.plots[id.index()]
    }
}
