//! The kinds of land.

use std::fmt;
use std::ops::Index;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What a province is mostly made of.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Terrain {
    /// Fields and pasture.
    #[default]
    Plains,
    /// Woodland.
    Forest,
    /// Heath and desert.
    Waste,
    /// Open water, which any army may cross.
    Sea,
    /// Hills and mountains.
    Highlands,
    /// Passages under the hills.
    Cave,
    /// Marsh and fen.
    Swamp,
}

impl Terrain {
    /// Every terrain.
    pub const ALL: [Terrain; 7] = [
        Terrain::Plains,
        Terrain::Forest,
        Terrain::Waste,
        Terrain::Sea,
        Terrain::Highlands,
        Terrain::Cave,
        Terrain::Swamp,
    ];

    /// Its name in files and paths.
    pub fn as_str(self) -> &'static str {
        match self {
            Terrain::Plains => "plains",
            Terrain::Forest => "forest",
            Terrain::Waste => "waste",
            Terrain::Sea => "sea",
            Terrain::Highlands => "highlands",
            Terrain::Cave => "cave",
            Terrain::Swamp => "swamp",
        }
    }
}

impl fmt::Display for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// A ruleset table with one value for every terrain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PerTerrain<T> {
    plains: T,
    forest: T,
    waste: T,
    sea: T,
    highlands: T,
    cave: T,
    swamp: T,
}

impl<T> Index<Terrain> for PerTerrain<T> {
    type Output = T;

    fn index(&self, terrain: Terrain) -> &T {
        match terrain {
            Terrain::Plains => &self.plains,
            Terrain::Forest => &self.forest,
            Terrain::Waste => &self.waste,
            Terrain::Sea => &self.sea,
            Terrain::Highlands => &self.highlands,
            Terrain::Cave => &self.cave,
            Terrain::Swamp => &self.swamp,
        }
    }
}
