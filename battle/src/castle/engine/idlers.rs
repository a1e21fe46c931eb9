//! Soldiers with nothing to do.
//!
//! By the rules they decide again every tick. The answer can change only if an enemy steps into
//! range, the chase field reaches them, the terrain opens or the front moves, so they sleep until
//! then. Waking one too many is harmless: he decides as before, and sleeps again.

use super::Id;
use super::board::{Board, Cell, Grid, cells, columns};
use super::turns::Turns;

/// The idle on one tile, who wake together.
#[derive(Clone, Copy, Default)]
struct Post {
    /// The last to fall idle.
    last: Id,
    /// The longest of their ranges.
    range_squared: u32,
}

/// One side's idle soldiers.
pub struct Idlers {
    size: usize,
    tiles: Board,
    posts: Grid<Post>,
    /// For each of them, who fell idle on his tile before him.
    before: Vec<Option<Id>>,
    /// The tiles of those who would chase.
    chasers: Board,
    /// At least every tile that is in range of one of them.
    watched: Board,
    longest_range: i64,
}

impl Idlers {
    pub fn new(size: usize, soldiers: usize) -> Idlers {
        Idlers {
            size,
            tiles: Board::EMPTY,
            posts: Grid::new(size, Post::default()),
            before: vec![None; soldiers],
            chasers: Board::EMPTY,
            watched: Board::EMPTY,
            longest_range: 0,
        }
    }

    pub fn add(&mut self, id: Id, cell: Cell, range_squared: u32, chases: bool) {
        let post = self.tiles.contains(cell).then(|| self.posts[cell]);
        self.before[id as usize] = post.map(|post| post.last);
        let watched = post.map(|post| post.range_squared);
        if watched < Some(range_squared) {
            self.watch(cell, range_squared.into());
        }
        self.posts[cell] =
            Post { last: id, range_squared: range_squared.max(watched.unwrap_or(0)) };
        self.tiles.insert(cell);
        if chases {
            self.chasers.insert(cell);
        }
    }

    fn watch(&mut self, cell: Cell, range_squared: i64) {
        let (x, y, range) = (cell.x() as i64, cell.y() as i64, range_squared.isqrt());
        self.longest_range = self.longest_range.max(range);
        let mut dx = range;
        for dy in 0..=range {
            while dx * dx + dy * dy > range_squared {
                dx -= 1;
            }
            for y in [y - dy, y + dy].into_iter().filter(|y| (0..self.size as i64).contains(y)) {
                *self.watched.row_mut(y as usize) |= columns(x - dx, x + dx);
            }
        }
    }

    /// Wakes those who have the tile in range, as an enemy steps onto it.
    #[inline]
    pub fn wake_in_range_of(&mut self, enemy: Cell, turns: &mut Turns) {
        if self.watched.contains(enemy) {
            self.watched.remove(enemy);
            let span =
                |middle| [middle as i64 - self.longest_range, middle as i64 + self.longest_range];
            self.tiles.clone().each_in(span(enemy.x()), span(enemy.y()), |cell| {
                if cell.distance_squared(enemy) <= self.posts[cell].range_squared {
                    self.wake_on(cell, turns);
                }
            });
        }
    }

    pub fn has_chasers(&self) -> bool {
        self.chasers != Board::EMPTY
    }

    pub fn wake_chasers_in(&mut self, field: &Board, turns: &mut Turns) {
        for y in 0..self.size {
            cells(self.chasers.row(y) & field.row(y), y).for_each(|cell| self.wake_on(cell, turns));
        }
    }

    pub fn wake_all(&mut self, turns: &mut Turns) {
        for y in 0..self.size {
            cells(self.tiles.row(y), y).for_each(|cell| self.wake_on(cell, turns));
        }
        self.watched = Board::EMPTY;
    }

    pub fn wake_on(&mut self, cell: Cell, turns: &mut Turns) {
        let last = self.tiles.contains(cell).then(|| self.posts[cell].last);
        std::iter::successors(last, |&id| self.before[id as usize]).for_each(|id| turns.wake(id));
        self.tiles.remove(cell);
        self.chasers.remove(cell);
    }
}
