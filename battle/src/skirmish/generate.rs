//! Seeded maps that look the same from either castle.

use super::board::UNREACHED;
use super::{Board, Hex, Rules, Site, Terrain, Tile};
use crate::{Dice, Side};

/// How often to draw a map before settling for open ground.
const TRIES: u32 = 20;

impl Board {
    /// A map on which both castles, and every village and mine, can be walked to.
    pub(super) fn generate(rules: &Rules, seed: u64) -> Board {
        let mut dice = Dice::new(Dice::derive_seed(seed, "skirmish map", 0, &[]));
        for _ in 0..TRIES {
            let mut board = Board::open(rules, &mut dice);
            board.raise_hills(rules, &mut dice);
            board.cover(rules, &mut dice);
            board.settle(rules, &mut dice);
            if board.is_joined_up(rules) {
                return board;
            }
        }
        let mut board = Board::open(rules, &mut dice);
        board.settle(rules, &mut dice);
        board
    }

    fn open(rules: &Rules, dice: &mut Dice) -> Board {
        let (width, height) = (rules.map.width, rules.map.height);
        let tiles = vec![Tile::default(); usize::from(width) * usize::from(height)];
        let west = Hex(1, dice.between(1, u64::from(height) - 2) as i16);
        let mut board = Board { width, height, tiles, castles: [west; 2] };
        board.castles[1] = board.opposite(west);
        board
    }

    fn raise_hills(&mut self, rules: &Rules, dice: &mut Dice) {
        for _ in 0..rules.map.hills {
            let Some(top) = self.pick(dice, |_| true) else { return };
            let height = dice.between(1, rules.map.highest.into()).min(rules.map.highest.into());
            for hex in self.hexes() {
                let ragged = u64::from(hex != top) * dice.below(3) / 2;
                let level = height.saturating_sub(u64::from(hex.distance(top)) + ragged) as u8;
                if level > self.level(hex) {
                    let terrain = if level >= 2 { Terrain::Mountain } else { Terrain::Grass };
                    self.paint(hex, Tile { terrain, level, site: None });
                }
            }
        }
    }

    fn cover(&mut self, rules: &Rules, dice: &mut Dice) {
        let plan = &rules.map;
        for _ in 0..plan.peaks {
            let tallest = self.tiles.iter().filter(|tile| tile.terrain != Terrain::Peak);
            let level = tallest.map(|tile| tile.level).max().unwrap_or(0);
            if let Some(hex) = self.pick(dice, |hex| self.level(hex) == level) {
                self.paint(hex, Tile { terrain: Terrain::Peak, level, site: None });
            }
        }
        for _ in 0..plan.lakes {
            for shore in self
                .grow(dice, Terrain::Water, plan.lake_size)
                .iter()
                .flat_map(|hex| hex.neighbours())
            {
                if self.tile(shore) == Some(Tile::default()) && dice.below(2) == 0 {
                    self.paint(shore, Tile { terrain: Terrain::Sand, ..Tile::default() });
                }
            }
        }
        for _ in 0..plan.woods {
            self.grow(dice, Terrain::Forest, plan.wood_size);
        }
    }

    /// Covers a patch of up to `size` hexes of grass. Water lies only at level 0.
    fn grow(&mut self, dice: &mut Dice, terrain: Terrain, size: u8) -> Vec<Hex> {
        let mut patch: Vec<Hex> = Vec::new();
        for _ in 0..size {
            let suits = |hex: Hex| {
                let tile = self.tile(hex).unwrap_or_default();
                tile.terrain == Terrain::Grass
                    && (terrain != Terrain::Water || tile.level == 0)
                    && (patch.is_empty() || patch.iter().any(|part| part.distance(hex) == 1))
            };
            let Some(hex) = self.pick(dice, suits) else { break };
            self.paint(hex, Tile { terrain, level: self.level(hex), site: None });
            patch.push(hex);
        }
        patch
    }

    /// Places mines where both sides can contest them, and villages nearer home.
    fn settle(&mut self, rules: &Rules, dice: &mut Dice) {
        let [west, east] = self.castles;
        let contested = |hex: Hex| hex.distance(west).abs_diff(hex.distance(east)) <= 3;
        for (site, count) in [(Site::Mine, rules.map.mines), (Site::Village, rules.map.villages)] {
            for _ in 0..count {
                let suits = |hex: Hex| {
                    self.passable(rules, hex)
                        && contested(hex) == (site == Site::Mine)
                        && hex.distance(self.opposite(hex)) > 1
                        && self.site(hex).is_none()
                        && hex.neighbours().iter().all(|near| self.site(*near).is_none())
                };
                if let Some(hex) = self.pick(dice, suits) {
                    let level = self.level(hex);
                    self.paint(hex, Tile { terrain: Terrain::Grass, level, site: Some(site) });
                }
            }
        }
    }

    fn is_joined_up(&self, rules: &Rules) -> bool {
        let costs = self.costs_to(rules, self.castle(Side::Attacker));
        let mut goals = self.hexes().filter(|hex| self.site(*hex).is_some()).chain(self.castles);
        goals.all(|goal| costs.at(self, goal) != UNREACHED)
    }

    /// The castles and the rings around them stay open grass.
    fn is_bailey(&self, hex: Hex) -> bool {
        self.castles.iter().any(|castle| castle.distance(hex) <= 1)
    }

    fn pick(&self, dice: &mut Dice, suits: impl Fn(Hex) -> bool) -> Option<Hex> {
        let choices: Vec<Hex> =
            self.hexes().filter(|hex| !self.is_bailey(*hex) && suits(*hex)).collect();
        dice.pick(&choices).copied()
    }

    /// Sets a hex and its twin in the other half.
    fn paint(&mut self, hex: Hex, tile: Tile) {
        for hex in [hex, self.opposite(hex)] {
            if let Some(index) = self.index(hex).filter(|_| !self.is_bailey(hex)) {
                self.tiles[index] = tile;
            }
        }
    }
}
