//! Sets of tiles as bits, one word to a row.

use std::ops::{Index, IndexMut};

use super::direction::{Direction, Directions};
use crate::castle::{MAX_SIZE, Point, Tile};

const WIDTH: usize = MAX_SIZE as usize;

/// A tile as one number, so that a step is an addition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell(u16);

impl Cell {
    pub fn new(x: usize, y: usize) -> Cell {
        Cell((y * WIDTH + x) as u16)
    }

    pub fn x(self) -> usize {
        usize::from(self.0) % WIDTH
    }

    pub fn y(self) -> usize {
        usize::from(self.0) / WIDTH % WIDTH
    }

    /// The neighbour that way, which must be on the grid.
    pub fn towards(self, direction: Direction) -> Cell {
        const W: i16 = WIDTH as i16;
        const OFFSETS: [i16; 9] = [-W - 1, -W, -W + 1, -1, 0, 1, W - 1, W, W + 1];
        Cell(self.0.wrapping_add_signed(OFFSETS[direction as usize]))
    }

    pub fn distance_squared(self, other: Cell) -> u32 {
        let (dx, dy) = (self.x().abs_diff(other.x()), self.y().abs_diff(other.y()));
        (dx * dx + dy * dy) as u32
    }
}

impl From<Tile> for Cell {
    fn from(tile: Tile) -> Cell {
        Cell::new(tile.x.into(), tile.y.into())
    }
}

impl From<Cell> for Tile {
    fn from(cell: Cell) -> Tile {
        Tile::new(cell.x() as u8, cell.y() as u8)
    }
}

impl From<Cell> for Point {
    fn from(cell: Cell) -> Point {
        Tile::from(cell).into()
    }
}

/// A value for each tile.
#[derive(Clone)]
pub struct Grid<T>(Vec<T>);

impl<T: Clone> Grid<T> {
    pub fn new(size: usize, value: T) -> Grid<T> {
        Grid(vec![value; size * WIDTH])
    }

    pub fn fill(&mut self, value: T) {
        self.0.fill(value);
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;
    fn index(&self, cell: Cell) -> &T {
        &self.0[usize::from(cell.0)]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.0[usize::from(cell.0)]
    }
}

/// A set of tiles. Row `y` is word `y + 1`, so that every row has one above and below.
#[derive(Clone, PartialEq, Eq)]
pub struct Board(pub [u64; WIDTH + 2]);

impl Board {
    pub const EMPTY: Board = Board([0; WIDTH + 2]);

    pub fn full(size: usize) -> Board {
        let mut board = Board::EMPTY;
        board.0[1..=size].fill(columns(0, size as i64 - 1));
        board
    }

    /// Nothing if `y` is off the grid.
    pub fn row(&self, y: usize) -> u64 {
        self.0.get(y.wrapping_add(1)).copied().unwrap_or(0)
    }

    pub fn row_mut(&mut self, y: usize) -> &mut u64 {
        &mut self.0[y + 1]
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.row(cell.y()) >> cell.x() & 1 == 1
    }

    pub fn insert(&mut self, cell: Cell) {
        *self.row_mut(cell.y()) |= 1 << cell.x();
    }

    pub fn remove(&mut self, cell: Cell) {
        *self.row_mut(cell.y()) &= !(1 << cell.x());
    }

    /// The steps from `cell` that end in this set.
    pub fn around(&self, cell: Cell) -> Directions {
        let (x, y) = (cell.x(), cell.y());
        let from_the_west = |row: u64| if x == 0 { row << 1 } else { row >> (x - 1) };
        Directions::from_rows([self.0[y], self.0[y + 1], self.0[y + 2]].map(from_the_west))
    }

    /// The steps from `cell` that cut no corner of a tile outside this set.
    pub fn without_cutting_corners(&self, cell: Cell) -> Directions {
        self.around(cell).cutting_no_corner()
    }

    /// Visits its tiles in a rectangle, which may overhang the grid.
    pub fn each_in(
        &self,
        [west, east]: [i64; 2],
        [north, south]: [i64; 2],
        mut visit: impl FnMut(Cell),
    ) {
        let columns = columns(west, east);
        for y in north.max(0) as usize..(south + 1).clamp(0, WIDTH as i64) as usize {
            cells(self.row(y) & columns, y).for_each(&mut visit);
        }
    }
}

/// The bits of a row from `west` to `east`, which may be off the grid.
pub fn columns(west: i64, east: i64) -> u64 {
    let from = |x: i64| if x < WIDTH as i64 { u64::MAX << x.max(0) } else { 0 };
    from(west) & !from(east + 1)
}

/// The tiles of one row, from the west.
pub fn cells(row: u64, y: usize) -> impl Iterator<Item = Cell> {
    bits(row).map(move |x| Cell::new(x, y))
}

/// The places of a word's set bits, lowest first.
pub fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}
