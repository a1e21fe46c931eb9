//! What it costs attackers to reach the keep from each tile.
//!
//! Pieces only weaken and fall, which makes their tiles cheaper. So a rebuild starts from the pieces
//! that changed, and spreads only as far as it lowers something.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::board::{Board, Cell, Grid};
use super::direction::{Direction, Directions};
use super::measure::Exact;
use super::terrain::{Structure, Terrain};
use crate::castle::{PieceKind, Tuning};
use crate::{Fixed, Side};

/// The lengths of steps. 8119 / 5741 is the square root of 2 to eight figures, and whole numbers
/// keep equal paths exactly equal.
const STRAIGHT: u64 = 5741;
const DIAGONAL: u64 = 8119;

const UNREACHED: u64 = u64::MAX;

/// How many first fields each thread remembers.
const REMEMBERED: usize = 16;

thread_local! {
    /// Most battles are before a few castles, such as a den or a new village. Latest first.
    static FIRST_FIELDS: RefCell<Vec<(Site, Grid<u64>)>> = const { RefCell::new(Vec::new()) };
}

/// All that the field follows from while every piece stands.
#[derive(PartialEq)]
struct Site {
    size: usize,
    open: u64,
    /// The corner, width, kind and cost of each.
    pieces: Vec<(Cell, u32, PieceKind, u64)>,
}

/// Costs of entry, counted in what a thousandth of a hit point adds to a wall.
struct Costs {
    open: u64,
    ditch: u64,
    shallow_moat: u64,
    moat: u64,
    piece: u64,
}

fn cost_of(tiles: Exact, tuning: &Tuning) -> u64 {
    Exact(tiles.0 * u128::from(tuning.path.hp_per_cost)).thousandths()
}

/// The field value of a walk over so many open tiles.
pub fn walk_of(tiles: Fixed, tuning: &Tuning) -> u64 {
    cost_of(tiles.into(), tuning) * STRAIGHT
}

impl Costs {
    fn new(tuning: &Tuning, moat_slow: Fixed) -> Costs {
        let cost = |tiles, factor| cost_of(Exact::from(tiles).times(factor), tuning).max(1);
        Costs {
            open: cost(Fixed::ONE, Fixed::ONE),
            ditch: cost(tuning.path.ditch_cost, Fixed::ONE),
            shallow_moat: cost(tuning.path.shallow_moat_cost, moat_slow),
            moat: cost(tuning.path.moat_cost, moat_slow),
            piece: cost(tuning.path.piece_cost, Fixed::ONE),
        }
    }

    fn of(&self, piece: &Structure) -> u64 {
        match piece.stats.kind {
            _ if piece.destroyed => self.open,
            PieceKind::Trap => self.open,
            PieceKind::Ditch => self.ditch,
            PieceKind::ShallowMoat => self.shallow_moat,
            PieceKind::Moat => self.moat,
            _ => self.piece + piece.hp.thousandths(),
        }
    }
}

/// Tiles that may make their neighbours cheaper. Their order affects only how often a tile is
/// lowered: open ground comes nearly sorted, and only the rest needs a heap.
#[derive(Default)]
struct Frontier {
    open_ground: VecDeque<(u64, Cell)>,
    obstacles: BinaryHeap<Reverse<(u64, Cell)>>,
}

impl Frontier {
    fn pop(&mut self) -> Option<(u64, Cell)> {
        match (self.open_ground.front(), self.obstacles.peek()) {
            (Some(open), Some(Reverse(obstacle))) if open.0 <= obstacle.0 => {
                self.open_ground.pop_front()
            }
            (_, None) => self.open_ground.pop_front(),
            _ => self.obstacles.pop().map(|Reverse(obstacle)| obstacle),
        }
    }
}

pub struct KeepField {
    costs: Costs,
    /// Every tile but the keep's.
    passable: Board,
    /// What each tile cost to enter at the last rebuild.
    entry: Grid<u64>,
    value: Grid<u64>,
    frontier: Frontier,
    /// The pieces that have been hurt or filled since the last rebuild.
    changed: Vec<usize>,
    built_after: u32,
    /// The best step from each tile, once someone has asked.
    best: Grid<Option<Direction>>,
}

impl KeepField {
    /// `moat_slow` multiplies the cost of moats.
    pub fn new(terrain: &Terrain, tuning: &Tuning, moat_slow: Fixed) -> KeepField {
        let (costs, size) = (Costs::new(tuning, moat_slow), terrain.size);
        let mut field = KeepField {
            passable: Board::full(size),
            entry: Grid::new(size, costs.open),
            value: Grid::new(size, 0),
            costs,
            frontier: Frontier::default(),
            changed: Vec::new(),
            built_after: 0,
            best: Grid::new(size, None),
        };
        terrain.pieces[terrain.keep]
            .laid
            .tiles()
            .for_each(|tile| field.passable.remove(tile.into()));
        FIRST_FIELDS.with_borrow_mut(|known| field.start_knowing(terrain, known));
        field
    }

    fn start_knowing(&mut self, terrain: &Terrain, known: &mut Vec<(Site, Grid<u64>)>) {
        let pieces = terrain.pieces.iter();
        let pieces =
            pieces.map(|it| (it.laid.at.into(), it.stats.size, it.stats.kind, self.costs.of(it)));
        let site = Site { size: terrain.size, open: self.costs.open, pieces: pieces.collect() };
        if let Some(place) = known.iter().position(|(known, _)| *known == site) {
            for piece in &terrain.pieces {
                self.price(piece);
            }
            self.value.clone_from(&known[place].1);
            known[..=place].rotate_right(1);
        } else {
            self.start_afresh(terrain);
            self.spread(terrain);
            known.truncate(REMEMBERED - 1);
            known.insert(0, (site, self.value.clone()));
        }
    }

    fn start_afresh(&mut self, terrain: &Terrain) {
        self.changed.clear();
        self.value.fill(UNREACHED);
        for piece in &terrain.pieces {
            self.price(piece);
        }
        let grid = [0, terrain.size as i64 - 1];
        terrain.goal.each_in(grid, grid, |cell| self.lower(cell, 0));
    }

    pub fn value(&self, cell: Cell) -> u64 {
        self.value[cell]
    }

    /// Notes that a piece was hurt, which the field ignores until its next rebuild.
    pub fn note_damage(&mut self, piece: usize) {
        if self.changed.last() != Some(&piece) {
            self.changed.push(piece);
        }
    }

    /// Notes that a piece fell or was filled. Its corners can be cut from now on.
    pub fn note_opening(&mut self, piece: usize) {
        self.note_damage(piece);
        self.best.fill(None);
    }

    pub fn is_stale(&self, terrain: &Terrain) -> bool {
        self.built_after != terrain.openings
    }

    pub fn rebuild(&mut self, terrain: &Terrain) {
        // A ruleset may price a moat or a wall below the open ground that it leaves.
        let dearer = |piece: &Structure| self.costs.of(piece) > self.entry[piece.laid.at.into()];
        if self.changed.iter().any(|&piece| dearer(&terrain.pieces[piece])) {
            self.start_afresh(terrain);
        }
        while let Some(piece) = self.changed.pop() {
            let piece = &terrain.pieces[piece];
            if self.price(piece) || piece.destroyed {
                // A fallen piece also frees the diagonals between the tiles round it.
                let (margin, size) = (i64::from(piece.destroyed), i64::from(piece.stats.size));
                let span =
                    |start: u8| [i64::from(start) - margin, i64::from(start) + size - 1 + margin];
                let (columns, rows) = (span(piece.laid.at.x), span(piece.laid.at.y));
                self.passable
                    .clone()
                    .each_in(columns, rows, |cell| self.lower(cell, self.value[cell]));
            }
        }
        self.spread(terrain);
        self.best.fill(None);
        self.built_after = terrain.openings;
    }

    /// Sets what a piece's tiles cost to enter, and says whether that is news.
    fn price(&mut self, piece: &Structure) -> bool {
        let cost = self.costs.of(piece);
        let news = self.entry[piece.laid.at.into()] != cost;
        piece.laid.tiles().for_each(|tile| self.entry[tile.into()] = cost);
        news
    }

    #[inline(always)]
    fn lower(&mut self, cell: Cell, value: u64) {
        self.value[cell] = value;
        let through = (self.by_way_of(cell, STRAIGHT), cell);
        if self.entry[cell] == self.costs.open {
            self.frontier.open_ground.push_back(through);
        } else {
            self.frontier.obstacles.push(Reverse(through));
        }
    }

    fn spread(&mut self, terrain: &Terrain) {
        while let Some((straight, cell)) = self.frontier.pop() {
            if straight != self.by_way_of(cell, STRAIGHT) {
                continue;
            }
            let diagonal = self.by_way_of(cell, DIAGONAL);
            let steps = self.steps(terrain, cell);
            for direction in Direction::ALL {
                let value = if direction.is_diagonal() { diagonal } else { straight };
                let neighbour = cell.towards(direction);
                if steps.contains(direction) && value < self.value[neighbour] {
                    self.lower(neighbour, value);
                }
            }
        }
    }

    fn steps(&self, terrain: &Terrain, cell: Cell) -> Directions {
        terrain.ways(Side::Attacker).clear.without_cutting_corners(cell)
            & self.passable.around(cell)
    }

    fn by_way_of(&self, cell: Cell, step: u64) -> u64 {
        self.value[cell] + self.entry[cell] * step
    }

    /// The step down the field from `cell`, which may be into a piece; none from a goal tile.
    pub fn next_step(&mut self, terrain: &Terrain, cell: Cell) -> Option<Direction> {
        if self.best[cell].is_none() && !terrain.goal.contains(cell) {
            self.best[cell] = self.cheapest(cell, self.steps(terrain, cell));
        }
        self.best[cell]
    }

    pub fn cheapest(&self, from: Cell, steps: Directions) -> Option<Direction> {
        steps.iter().min_by_key(|&direction| {
            let length = if direction.is_diagonal() { DIAGONAL } else { STRAIGHT };
            self.by_way_of(from.towards(direction), length)
        })
    }
}
