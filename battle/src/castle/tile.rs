//! Places on the castle grid. `x` grows east and `y` south, from 0.

use std::fmt;

use serde::de::{Deserializer, Error};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::MAX_SIZE;
use crate::Fixed;

/// One square of the grid, written `[x, y]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "[u8; 2]")]
pub struct Tile {
    /// Tiles from the west edge.
    pub x: u8,
    /// Tiles from the north edge.
    pub y: u8,
}

impl Tile {
    /// The tile at `[x, y]`.
    pub const fn new(x: u8, y: u8) -> Tile {
        Tile { x, y }
    }

    /// How many tiles lie between this one and the nearest edge of a grid that holds it.
    pub(super) fn depth(self, size: u32) -> u32 {
        let (x, y) = (u32::from(self.x), u32::from(self.y));
        x.min(y).min(size - 1 - x).min(size - 1 - y)
    }
}

impl From<Tile> for [u8; 2] {
    fn from(tile: Tile) -> [u8; 2] {
        [tile.x, tile.y]
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}]", self.x, self.y)
    }
}

impl<'de> Deserialize<'de> for Tile {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Tile, D::Error> {
        if !deserializer.is_human_readable() {
            return <[u8; 2]>::deserialize(deserializer).map(|[x, y]| Tile { x, y });
        }
        let written = Vec::<i64>::deserialize(deserializer)?;
        let fits = |n| (0..i64::from(MAX_SIZE)).contains(&n);
        match written[..] {
            [x, y] if fits(x) && fits(y) => Ok(Tile::new(x as u8, y as u8)),
            _ => Err(D::Error::custom(format!(
                "{written:?} is not a tile: give [x, y], each from 0 and less than the grid's size"
            ))),
        }
    }
}

/// A place that need not be the middle of a tile. The middle of tile `[3, 4]` is `[3.0, 4.0]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point(pub Fixed, pub Fixed);

impl From<Tile> for Point {
    fn from(tile: Tile) -> Point {
        Point(Fixed::whole(tile.x.into()), Fixed::whole(tile.y.into()))
    }
}

/// The side of the grid that an army comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = CastleEdge)]
pub enum Edge {
    /// Where `y` is 0.
    #[serde(alias = "North", alias = "NORTH")]
    North,
    /// Where `x` is greatest.
    #[serde(alias = "East", alias = "EAST")]
    East,
    /// Where `y` is greatest.
    #[serde(alias = "South", alias = "SOUTH")]
    South,
    /// Where `x` is 0.
    #[default]
    #[serde(alias = "West", alias = "WEST")]
    West,
}

impl Edge {
    /// The edge that faces a home `dx` to the east and `dy` to the south of the castle. The larger
    /// difference decides; a tie goes to east or west.
    pub fn facing(dx: i64, dy: i64) -> Edge {
        match (dx.unsigned_abs() >= dy.unsigned_abs(), dx > 0, dy > 0) {
            (true, true, _) => Edge::East,
            (true, false, _) => Edge::West,
            (false, _, true) => Edge::South,
            (false, _, false) => Edge::North,
        }
    }
}
