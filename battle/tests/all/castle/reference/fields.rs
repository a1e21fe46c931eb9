//! The path to the keep, the chase fields, the way home and the front.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::{Index, IndexMut};

use super::*;

pub const UNREACHED: u64 = u64::MAX;

/// 8119 / 5741 is the square root of 2 to eight figures.
const STRAIGHT: u64 = 5741;
const DIAGONAL: u64 = 8119;

/// A number for each tile.
#[derive(Clone)]
pub struct Field {
    size: usize,
    values: Vec<u64>,
}

impl Field {
    pub fn new(size: u32) -> Field {
        Field { size: size as usize, values: vec![UNREACHED; (size * size) as usize] }
    }
}

impl Index<Tile> for Field {
    type Output = u64;
    fn index(&self, tile: Tile) -> &u64 {
        &self.values[usize::from(tile.y) * self.size + usize::from(tile.x)]
    }
}

impl IndexMut<Tile> for Field {
    fn index_mut(&mut self, tile: Tile) -> &mut u64 {
        &mut self.values[usize::from(tile.y) * self.size + usize::from(tile.x)]
    }
}

impl<R> Battle<'_, R> {
    /// Costs are counted in what a thousandth of a hit point adds to a wall.
    fn cost(&self, tiles: Exact) -> u64 {
        (tiles * Exact::from(self.tuning.path.hp_per_cost) / 1_000_000_000) as u64
    }

    /// The field value of a walk of so many open tiles.
    pub fn walk_of(&self, tiles: Fixed) -> u64 {
        self.cost(exact(tiles)) * STRAIGHT
    }

    fn cost_to_enter(&self, tile: Tile) -> u64 {
        let path = &self.tuning.path;
        let moat = |cost| times(exact(cost), self.boost(Side::Defender, Bonus::MoatSlow));
        let piece = self.ground.piece_on(tile).map(|piece| &self.ground.pieces[piece]);
        let tiles = match piece.map(|piece| piece.stats.kind) {
            None | Some(PieceKind::Trap) => exact(Fixed::ONE),
            Some(PieceKind::Ditch) => exact(path.ditch_cost),
            Some(PieceKind::ShallowMoat) => moat(path.shallow_moat_cost),
            Some(PieceKind::Moat) => moat(path.moat_cost),
            Some(PieceKind::Keep) => return UNREACHED,
            Some(_) => exact(path.piece_cost),
        };
        self.cost(tiles).max(1) + piece.map_or(0, |piece| (piece.hp / 1_000_000_000) as u64)
    }

    /// What it costs to reach the keep from `from` by way of its neighbour `to`.
    pub fn cost_by_way_of(&self, from: Tile, to: Tile) -> u64 {
        let length = if ground::is_diagonal(from, to) { DIAGONAL } else { STRAIGHT };
        self.to_keep[to].saturating_add(self.entry_cost[to].saturating_mul(length))
    }

    pub fn rebuild_keep_field(&mut self) {
        for tile in self.ground.tiles() {
            self.entry_cost[tile] = self.cost_to_enter(tile);
        }
        self.to_keep = Field::new(self.ground.size);
        let mut open = BinaryHeap::new();
        for &tile in &self.ground.goal {
            self.to_keep[tile] = 0;
            open.push(Reverse((0, tile)));
        }
        while let Some(Reverse((value, tile))) = open.pop() {
            if value > self.to_keep[tile] {
                continue;
            }
            for from in self.ground.neighbours(tile, Side::Attacker) {
                let value = self.cost_by_way_of(from, tile);
                if value < self.to_keep[from] {
                    self.to_keep[from] = value;
                    open.push(Reverse((value, from)));
                }
            }
        }
    }

    /// The steps that `side` needs to reach the nearest of `seeds`, up to `limit`.
    pub fn steps_to(&self, seeds: impl Iterator<Item = Tile>, side: Side, limit: u64) -> Field {
        let mut steps = Field::new(self.ground.size);
        let mut open = VecDeque::new();
        for tile in seeds {
            if steps[tile] != 0 {
                steps[tile] = 0;
                open.push_back(tile);
            }
        }
        while let Some(tile) = open.pop_front().filter(|&tile| steps[tile] < limit) {
            for next in self.ground.neighbours(tile, side) {
                if steps[next] == UNREACHED && self.ground.is_open(next, side) {
                    steps[next] = steps[tile] + 1;
                    open.push_back(next);
                }
            }
        }
        steps
    }

    pub fn chase_field(&self, side: Side) -> Field {
        let chase = &self.tuning.chase;
        let limit = match side {
            Side::Attacker => chase.attackers.max(chase.commanders),
            Side::Defender => chase.defenders,
        };
        let enemies = self.soldiers.iter().filter(|s| s.fights_for(side.other()) && s.on.is_none());
        self.steps_to(enemies.map(|enemy| enemy.tile), side, limit.into())
    }

    pub fn measure_front(&self) -> u64 {
        let attackers = self.soldiers.iter().filter(|soldier| soldier.fights_for(Side::Attacker));
        let troops = attackers.filter(|s| !matches!(s.unit.role, Role::Commander | Role::Siege));
        let mut values: Vec<u64> = troops.map(|soldier| self.to_keep[soldier.tile]).collect();
        values.sort_unstable();
        let index = self.tuning.front.share.floor_of(values.len() as u64) as usize;
        values.get(index).or(values.last()).copied().unwrap_or(0)
    }
}
