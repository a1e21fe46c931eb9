//! Breadth-first fields, spread a whole row at a time and only as far as anyone asks.

use std::collections::BTreeMap;
use std::ops::Range;

use super::board::{Board, Cell};
use super::crowd::Crowd;
use super::direction::{Direction, Directions};
use super::terrain::{Terrain, Ways};
use crate::Side;

/// How many steps each tile is from the nearest of some seeds.
#[derive(Default)]
struct Flood {
    /// The tiles within 0 steps, 1 step, and so on.
    within: Vec<Board>,
    /// The words of the last board that differ from the one before. Empty once it can grow no more.
    growing: Range<usize>,
}

impl Flood {
    fn restart(&mut self, seeds: &Board) {
        self.within.clear();
        self.within.push(seeds.clone());
        self.growing = differences(seeds, &Board::EMPTY, 0..seeds.0.len());
    }

    /// The tiles within so many steps.
    fn within(&mut self, steps: usize, ways: &Ways) -> &Board {
        while self.within.len() <= steps && !self.growing.is_empty() {
            self.spread(ways);
        }
        &self.within[steps.min(self.within.len() - 1)]
    }

    #[inline(never)]
    fn spread(&mut self, Ways { clear, open }: &Ways) {
        self.within.extend_from_within(self.within.len() - 1..);
        let [.., last, next] = &mut self.within[..] else { return };
        let words = (self.growing.start - 1).max(1)..(self.growing.end + 1).min(last.0.len() - 1);
        let sideways = |row: u64| row << 1 | row >> 1;
        for y in words.clone() {
            // A diagonal passes a tile in this row and one in the row that it comes from.
            let from = |other: usize| {
                last.0[other] | sideways(last.0[other] & clear.0[y]) & clear.0[other]
            };
            next.0[y] |= (sideways(last.0[y]) | from(y - 1) | from(y + 1)) & open.0[y];
        }
        self.growing = differences(last, next, words);
    }

    /// Of `steps`, the one to the lowest neighbour, if that is lower than `from` and `from` is
    /// within `limit`.
    fn downhill(
        &mut self,
        from: Cell,
        steps: Directions,
        limit: usize,
        ways: &Ways,
    ) -> Option<Direction> {
        while !self.within.last()?.contains(from) {
            if self.within.len() > limit || self.growing.is_empty() {
                return None;
            }
            self.spread(ways);
        }
        let distance = self.within.iter().filter(|board| !board.contains(from)).count();
        if distance > limit {
            return None;
        }
        // A corner that has opened since the rebuild can lead down by more than one.
        let nearer = self.within[..distance].iter().rev();
        nearer.map_while(|board| (board.around(from) & steps).first()).last()
    }
}

/// `words`, less those at either end that are the same on both boards.
fn differences(one: &Board, other: &Board, mut words: Range<usize>) -> Range<usize> {
    let Some(first) = words.find(|&y| one.0[y] != other.0[y]) else { return 0..0 };
    first..words.rfind(|&y| one.0[y] != other.0[y]).unwrap_or(first) + 1
}

/// One side's steps to the nearest enemy on the ground, as things stood at the last rebuild.
pub struct ChaseField {
    side: Side,
    flood: Flood,
    ways: Ways,
    /// The terrain's openings and the enemy's shifts at the last rebuild.
    built_after: (u32, u64),
}

impl ChaseField {
    pub fn new(side: Side, terrain: &Terrain) -> ChaseField {
        let mut flood = Flood::default();
        flood.restart(&Board::EMPTY);
        ChaseField { side, flood, ways: terrain.ways(side).clone(), built_after: (0, 0) }
    }

    /// Says whether anything had changed.
    pub fn rebuild(&mut self, terrain: &Terrain, enemies: &Crowd) -> bool {
        let now = (terrain.openings, enemies.shifts());
        if self.built_after == now {
            return false;
        }
        if self.built_after.0 != terrain.openings {
            self.ways.clone_from(terrain.ways(self.side));
        }
        self.built_after = now;
        self.flood.restart(enemies.tiles());
        true
    }

    pub fn within(&mut self, steps: usize) -> &Board {
        self.flood.within(steps, &self.ways)
    }

    pub fn downhill(&mut self, from: Cell, steps: Directions, aggro: usize) -> Option<Direction> {
        self.flood.downhill(from, steps, aggro, &self.ways)
    }
}

/// The defenders' ways back to the tiles that they started on.
#[derive(Default)]
pub struct WaysHome(BTreeMap<Cell, Flood>);

impl WaysHome {
    /// Bounds the memory that a huge garrison takes.
    const MOST_KEPT: usize = 512;

    /// Needed whenever a piece has fallen.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn next_step(
        &mut self,
        terrain: &Terrain,
        from: Cell,
        home: Cell,
        steps: Directions,
    ) -> Option<Direction> {
        if self.0.len() > Self::MOST_KEPT {
            self.clear();
        }
        let way = self.0.entry(home).or_insert_with(|| {
            let (mut seed, mut way) = (Board::EMPTY, Flood::default());
            seed.insert(home);
            way.restart(&seed);
            way
        });
        way.downhill(from, steps, usize::MAX, terrain.ways(Side::Defender))
    }
}
