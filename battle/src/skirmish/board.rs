//! The ground that a match is played on.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::tuning::Ground;
use super::{Hex, Rules};
use crate::{Invalid, Side};

/// The most columns or rows.
pub(super) const LONGEST_EDGE: u8 = 32;
/// The greatest height of a hex.
pub(super) const HIGHEST_LEVEL: u8 = 9;
/// The cost of getting to a hex that cannot be reached.
pub(super) const UNREACHED: u32 = u32::MAX;

/// What covers a hex.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = SkirmishTerrain)]
pub enum Terrain {
    #[default]
    Grass,
    Sand,
    Forest,
    Mountain,
    Water,
    Peak,
}

impl Terrain {
    /// Each terrain, with its name and its letter in a drawn map.
    pub(super) const ALL: [(Terrain, &str, char); 6] = [
        (Terrain::Grass, "grass", 'g'),
        (Terrain::Sand, "sand", 's'),
        (Terrain::Forest, "forest", 'f'),
        (Terrain::Mountain, "mountain", 'm'),
        (Terrain::Water, "water", 'w'),
        (Terrain::Peak, "peak", 'p'),
    ];
}

/// A place that pays the side standing on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = SkirmishSite)]
pub enum Site {
    Village,
    Mine,
}

/// One hex of ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = SkirmishTile)]
pub struct Tile {
    /// What covers it.
    pub terrain: Terrain,
    /// Its height, from 0.
    pub level: u8,
    /// The village or mine on it.
    #[schema(required)]
    pub site: Option<Site>,
}

/// The map of a match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = SkirmishBoard)]
pub struct Board {
    /// How many columns.
    pub width: u8,
    /// How many rows.
    pub height: u8,
    /// Every hex, row by row.
    pub tiles: Vec<Tile>,
    /// The attacker's castle, then the defender's.
    #[schema(min_items = 2, max_items = 2)]
    pub castles: [Hex; 2],
}

impl Board {
    /// The ground at `hex`, unless that is off the board.
    pub fn tile(&self, hex: Hex) -> Option<Tile> {
        self.index(hex).and_then(|index| self.tiles.get(index).copied())
    }

    /// Every hex, row by row.
    pub fn hexes(&self) -> impl Iterator<Item = Hex> + use<> {
        let (width, height) = (i16::from(self.width), i16::from(self.height));
        (0..height).flat_map(move |row| (0..width).map(move |column| Hex(column, row)))
    }

    /// The hexes whose place in `per_hex` is `wanted`, row by row.
    fn hexes_where<T>(
        &self,
        per_hex: &[T],
        wanted: impl Fn(&T) -> bool,
    ) -> impl Iterator<Item = Hex> {
        let width = usize::from(self.width);
        let places = per_hex.iter().enumerate().filter(move |(_, each)| wanted(each));
        places.map(move |(place, _)| Hex((place % width) as i16, (place / width) as i16))
    }

    /// The hexes with a village or a mine, row by row.
    pub(super) fn sites(&self) -> impl Iterator<Item = Hex> {
        self.hexes_where(&self.tiles, |tile| tile.site.is_some())
    }

    /// Where the castle of `side` stands.
    pub fn castle(&self, side: Side) -> Hex {
        self.castles[side.index()]
    }

    /// The hex that `hex` becomes when the board is turned half round.
    pub fn opposite(&self, hex: Hex) -> Hex {
        Hex(i16::from(self.width) - 1 - hex.0, i16::from(self.height) - 1 - hex.1)
    }

    pub(super) fn index(&self, Hex(column, row): Hex) -> Option<usize> {
        let inside =
            (0..self.width.into()).contains(&column) && (0..self.height.into()).contains(&row);
        inside.then(|| row as usize * usize::from(self.width) + column as usize)
    }

    pub(super) fn level(&self, hex: Hex) -> u8 {
        self.tile(hex).map_or(0, |tile| tile.level)
    }

    pub(super) fn site(&self, hex: Hex) -> Option<Site> {
        self.tile(hex)?.site
    }

    pub(super) fn ground<'a>(&self, rules: &'a Rules, hex: Hex) -> &'a Ground {
        rules.terrain.of(self.tile(hex).unwrap_or_default().terrain)
    }

    pub(super) fn passable(&self, rules: &Rules, hex: Hex) -> bool {
        self.tile(hex).is_some_and(|tile| rules.terrain.of(tile.terrain).cost.is_some())
    }

    /// The movement that a step between two neighbours takes, if it can be made.
    pub(super) fn step_cost(&self, rules: &Rules, from: Hex, to: Hex) -> Option<u32> {
        let (low, tile) = (self.tile(from)?.level, self.tile(to)?);
        let entry = rules.terrain.of(tile.terrain).cost?;
        let climb = u32::from(tile.level.saturating_sub(low)) * u32::from(rules.climb_cost);
        (tile.level.abs_diff(low) <= rules.steepest_step).then_some(u32::from(entry) + climb)
    }

    /// Whether no trees, and no ground taller than both ends, stand between two hexes.
    pub(super) fn in_sight(&self, rules: &Rules, from: Hex, to: Hex) -> bool {
        let eye = self.level(from).max(self.level(to));
        let open = |hex| {
            self.tile(hex).is_some_and(|tile| {
                tile.level <= eye && !rules.terrain.of(tile.terrain).blocks_sight
            })
        };
        [1, -1].into_iter().any(|lean| from.between(to, lean).all(open))
    }

    /// The least cost from `start` to each hex, up to `budget`, when a step costs what `step` says.
    pub(super) fn spread(
        &self,
        start: Hex,
        budget: u32,
        step: impl Fn(Hex, Hex) -> Option<u32>,
    ) -> Costs {
        let mut costs = vec![UNREACHED; self.tiles.len()];
        // One word for a cost and its hex makes the heap several times quicker.
        let packed = |cost: u32, Hex(column, row)| {
            Reverse(u64::from(cost) << 32 | u64::from(column as u16) << 16 | u64::from(row as u16))
        };
        let mut frontier = BinaryHeap::with_capacity(64);
        frontier.push(packed(0, start));
        if let Some(index) = self.index(start) {
            costs[index] = 0;
        }
        while let Some(Reverse(word)) = frontier.pop() {
            let (cost, hex) = ((word >> 32) as u32, Hex((word >> 16) as i16, word as i16));
            for next in hex.neighbours() {
                if let Some(index) = self.index(next)
                    && costs[index] > cost
                    && let Some(total) = step(hex, next).map(|step| cost + step)
                    && total <= budget
                    && total < costs[index]
                {
                    costs[index] = total;
                    frontier.push(packed(total, next));
                }
            }
        }
        Costs(costs)
    }

    /// The movement needed to walk from each hex to `goal`, if nobody is in the way.
    pub(super) fn costs_to(&self, rules: &Rules, goal: Hex) -> Costs {
        self.spread(goal, UNREACHED, |near, far| {
            self.step_cost(rules, far, near).filter(|_| self.passable(rules, far))
        })
    }

    /// Reads a drawn map: for each row, its hexes as a letter and an optional level.
    pub(super) fn drawn(rows: &[String]) -> Result<Board, Invalid> {
        let width = rows.first().map_or(0, |row| row.split_whitespace().count());
        if width.max(rows.len()) > LONGEST_EDGE.into() {
            let message = format!("a map has at most {LONGEST_EDGE} rows and columns");
            return Err(Invalid::new("map", message));
        }
        let (mut tiles, mut castles) = (Vec::new(), [Vec::new(), Vec::new()]);
        for (row, text) in rows.iter().enumerate() {
            let fault = |message: String| Invalid::new(format!("map.{row}"), message);
            let found = text.split_whitespace().count();
            if found != width {
                return Err(fault(format!(
                    "this row has {found} hexes, but the first has {width}"
                )));
            }
            for (column, word) in text.split_whitespace().enumerate() {
                let (tile, castle) = read_tile(word).ok_or_else(|| fault(not_a_tile(word)))?;
                tiles.push(tile);
                if let Some(side) = castle {
                    castles[side.index()].push(Hex(column as i16, row as i16));
                }
            }
        }
        let ([attacker], [defender]) = (&castles[0][..], &castles[1][..]) else {
            return Err(Invalid::new("map", "draw one castle for each side: one `a` and one `d`"));
        };
        let (width, height) = (width as u8, rows.len() as u8);
        Ok(Board { width, height, tiles, castles: [*attacker, *defender] })
    }
}

/// A cost for each hex of a board.
pub(super) struct Costs(Vec<u32>);

impl Costs {
    /// The hexes that can be reached, row by row.
    pub fn reached(&self, board: &Board) -> impl Iterator<Item = Hex> {
        board.hexes_where(&self.0, |cost| *cost != UNREACHED)
    }

    pub fn at(&self, board: &Board, hex: Hex) -> u32 {
        board.index(hex).map_or(UNREACHED, |index| self.0[index])
    }
}

/// What the computer has worked out, and need not again.
#[derive(Default)]
pub(super) struct Walks {
    /// To each goal that has been asked about. The ground never changes, so they last a match.
    to_goals: BTreeMap<Hex, Costs>,
    /// Of the unit that it has just chosen to walk.
    pub of_walker: Option<Costs>,
}

impl Walks {
    pub fn to(&mut self, board: &Board, rules: &Rules, goal: Hex) -> &Costs {
        self.to_goals.entry(goal).or_insert_with(|| board.costs_to(rules, goal))
    }
}

fn read_tile(word: &str) -> Option<(Tile, Option<Side>)> {
    let mut letters = word.chars();
    let letter = letters.next()?.to_ascii_lowercase();
    let level = match letters.as_str() {
        "" => 0,
        digits => digits.parse().ok().filter(|level| *level <= HIGHEST_LEVEL)?,
    };
    let grass = Tile { level, ..Tile::default() };
    Some(match letter {
        'a' => (grass, Some(Side::Attacker)),
        'd' => (grass, Some(Side::Defender)),
        'v' => (Tile { site: Some(Site::Village), ..grass }, None),
        '$' => (Tile { site: Some(Site::Mine), ..grass }, None),
        _ => {
            let (terrain, ..) = Terrain::ALL.into_iter().find(|known| known.2 == letter)?;
            (Tile { terrain, ..grass }, None)
        }
    })
}

fn not_a_tile(word: &str) -> String {
    format!(
        "{word:?} is not a hex: write g (grass), s (sand), f (forest), m (mountain), w (water), \
         p (peak), v (village), $ (mine), a or d (a castle), then a level from 0 to \
         {HIGHEST_LEVEL} if it has one"
    )
}
