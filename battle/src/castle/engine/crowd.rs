//! Who stands where, for finding the nearest enemy and everyone inside a circle.

use super::Id;
use super::board::{Board, Cell, Grid, bits};
use super::direction::Directions;
use super::measure::squared;
use crate::Fixed;
use crate::castle::Point;

const NOBODY: Id = Id::MAX;

/// The soldiers on one tile.
#[derive(Clone, Copy)]
struct Stack {
    /// The start of their list, which is in no order.
    top: Id,
    /// The first created; `NOBODY` from when he leaves until someone asks.
    first: Id,
}

/// A soldier's neighbours in his tile's list.
#[derive(Clone, Copy)]
struct Link {
    above: Id,
    below: Id,
}

/// A soldier and his squared distance. The least is the one that the rules call nearest.
pub type Sighting = (u32, Id);

/// Some of the living: a side's soldiers on the ground, or those on pieces.
pub struct Crowd {
    tiles: Board,
    stacks: Grid<Stack>,
    links: Vec<Link>,
    shifts: u64,
    /// The last question to `nearest` and its answer, until anyone comes or goes. Comrades stand
    /// together and ask in turn.
    last_search: Option<((Cell, u32), Option<Sighting>)>,
}

impl Crowd {
    pub fn new(size: usize, soldiers: usize) -> Crowd {
        Crowd {
            tiles: Board::EMPTY,
            stacks: Grid::new(size, Stack { top: NOBODY, first: NOBODY }),
            links: vec![Link { above: NOBODY, below: NOBODY }; soldiers],
            shifts: 0,
            last_search: None,
        }
    }

    /// The tiles with anyone on them.
    pub fn tiles(&self) -> &Board {
        &self.tiles
    }

    /// How many times `tiles` has changed.
    pub fn shifts(&self) -> u64 {
        self.shifts
    }

    pub fn enter(&mut self, id: Id, cell: Cell) {
        let stack = &mut self.stacks[cell];
        self.links[id as usize] = Link { above: NOBODY, below: stack.top };
        if stack.top == NOBODY {
            stack.first = id;
            self.tiles.insert(cell);
            self.shifts += 1;
        } else {
            self.links[stack.top as usize].above = id;
            if stack.first != NOBODY {
                stack.first = stack.first.min(id);
            }
        }
        stack.top = id;
        self.last_search = None;
    }

    pub fn leave(&mut self, id: Id, cell: Cell) {
        let (stack, Link { above, below }) = (&mut self.stacks[cell], self.links[id as usize]);
        match self.links.get_mut(above as usize) {
            Some(link) => link.below = below,
            None => stack.top = below,
        }
        if let Some(link) = self.links.get_mut(below as usize) {
            link.above = above;
        }
        if stack.first == id {
            stack.first = NOBODY;
        }
        if stack.top == NOBODY {
            self.tiles.remove(cell);
            self.shifts += 1;
        }
        self.last_search = None;
    }

    /// Everyone on a tile, in no order.
    pub fn on(&self, cell: Cell) -> impl Iterator<Item = Id> {
        let mut next = self.stacks[cell].top;
        std::iter::from_fn(move || {
            let below = self.links.get(next as usize)?.below;
            Some(std::mem::replace(&mut next, below))
        })
    }

    /// The first created of those on an occupied tile.
    fn first_on(&mut self, cell: Cell) -> Id {
        if self.stacks[cell].first == NOBODY {
            self.stacks[cell].first = self.on(cell).min().unwrap_or(NOBODY);
        }
        self.stacks[cell].first
    }

    #[inline]
    pub fn nearest(&mut self, from: Cell, range_squared: u32) -> Option<Sighting> {
        /// Anything short of two tiles stays among the eight neighbours.
        const NEIGHBOURS_ONLY: u32 = 3;
        if range_squared <= NEIGHBOURS_ONLY {
            return self.nearest_neighbour(from).filter(|&(distance, _)| distance <= range_squared);
        }
        match self.last_search {
            Some((question, answer)) if question == (from, range_squared) => answer,
            _ => {
                let answer = self.search(from, range_squared);
                self.last_search = Some(((from, range_squared), answer));
                answer
            }
        }
    }

    #[inline]
    fn nearest_neighbour(&mut self, from: Cell) -> Option<Sighting> {
        if self.tiles.contains(from) {
            return Some((0, self.first_on(from)));
        }
        let around = self.tiles.around(from);
        let (distance, nearest) = match around.first()?.is_diagonal() {
            false => (1, around & Directions::STRAIGHT),
            true => (2, around & Directions::DIAGONAL),
        };
        Some((distance, nearest.iter().map(|step| self.first_on(from.towards(step))).min()?))
    }

    /// Looks along the rows 0, 1, 2... above and below, until they are too far to hold anyone nearer.
    fn search(&mut self, from: Cell, range_squared: u32) -> Option<Sighting> {
        let (x, y) = (from.x(), from.y());
        let across = |tiles: &Board, dy: usize| {
            let row = tiles.row(y + dy) | tiles.row(y.wrapping_sub(dy));
            (row != 0).then(|| (row >> x).trailing_zeros().min((row << (63 - x)).leading_zeros()))
        };
        let (mut least, mut tied_rows) = (range_squared, 0u64);
        for dy in 0..u64::BITS {
            if dy * dy > least {
                break;
            }
            let distance =
                across(&self.tiles, dy as usize).map_or(u32::MAX, |dx| dx * dx + dy * dy);
            let kept = if distance < least { 0 } else { tied_rows };
            tied_rows = kept | u64::from(distance <= least) << dy;
            least = least.min(distance);
        }
        let mut first = NOBODY;
        for dy in bits(tied_rows) {
            let dx = across(&self.tiles, dy)?;
            let columns = (1u64 << x) << dx | (1 << x) >> dx;
            for y in [y + dy, y.wrapping_sub(dy)] {
                for x in bits(self.tiles.row(y) & columns) {
                    first = first.min(self.first_on(Cell::new(x, y)));
                }
            }
        }
        (first != NOBODY).then_some((least, first))
    }

    /// As `nearest`, from a place that need not be the middle of a tile.
    pub fn nearest_to_point(&self, from: Point, range: Fixed) -> Option<Id> {
        let mut nearest = (u64::MAX, NOBODY);
        self.each_tile_within(from, range, |cell, distance| {
            if distance <= nearest.0 {
                nearest = nearest.min((distance, self.on(cell).min().unwrap_or(NOBODY)));
            }
        });
        Some(nearest.1).filter(|&id| id != NOBODY)
    }

    /// Visits each occupied tile within `radius`, with its squared distance.
    pub fn each_tile_within(
        &self,
        Point(x, y): Point,
        radius: Fixed,
        mut visit: impl FnMut(Cell, u64),
    ) {
        let floor = |tiles: Fixed| tiles.millionths().div_euclid(Fixed::SCALE);
        let span = |middle| [-floor(radius - middle), floor(middle + radius)];
        self.tiles.each_in(span(x), span(y), |cell| {
            let tile = Point::from(cell);
            let distance = squared(tile.0 - x) + squared(tile.1 - y);
            if distance <= squared(radius) {
                visit(cell, distance);
            }
        });
    }
}
