//! The attacking army's front, which commanders keep behind.

use super::board::{Board, Cell, Grid, cells};
use super::keep_field::{KeepField, walk_of};
use crate::Fixed;
use crate::castle::Tuning;

/// The front is a percentile of the troops' field values. Counting who is ahead of it and who is
/// level with it shows whether it has moved, without sorting them again.
pub struct Front {
    share: Fixed,
    near: u64,
    margin: u64,
    size: usize,
    /// The attackers that count, by tile.
    troops: Grid<u32>,
    tiles: Board,
    total: u32,
    /// Where it was last measured.
    value: u64,
    /// Troops whose field value is under it, and those whose value is not over it.
    ahead: u32,
    ahead_or_level: u32,
    /// Room to sort values in, each with its number of troops.
    sorted: Vec<(u64, u32)>,
}

impl Front {
    pub fn new(size: usize, tuning: &Tuning) -> Front {
        Front {
            share: tuning.front.share,
            near: walk_of(tuning.front.near, tuning),
            margin: walk_of(tuning.front.margin, tuning),
            size,
            troops: Grid::new(size, 0),
            tiles: Board::EMPTY,
            total: 0,
            value: 0,
            ahead: 0,
            ahead_or_level: 0,
            sorted: Vec::new(),
        }
    }

    pub fn enter(&mut self, cell: Cell, field: &KeepField) {
        self.troops[cell] += 1;
        self.tiles.insert(cell);
        self.total += 1;
        self.ahead += u32::from(field.value(cell) < self.value);
        self.ahead_or_level += u32::from(field.value(cell) <= self.value);
    }

    pub fn leave(&mut self, cell: Cell, field: &KeepField) {
        self.troops[cell] -= 1;
        if self.troops[cell] == 0 {
            self.tiles.remove(cell);
        }
        self.total -= 1;
        self.ahead -= u32::from(field.value(cell) < self.value);
        self.ahead_or_level -= u32::from(field.value(cell) <= self.value);
    }

    /// Needed whenever the field has been rebuilt.
    pub fn recount(&mut self, field: &KeepField) {
        (self.ahead, self.ahead_or_level) = (0, 0);
        for y in 0..self.size {
            for cell in cells(self.tiles.row(y), y) {
                let (value, troops) = (field.value(cell), self.troops[cell]);
                self.ahead += troops * u32::from(value < self.value);
                self.ahead_or_level += troops * u32::from(value <= self.value);
            }
        }
    }

    pub fn measure(&mut self, field: &KeepField) {
        let Some(last) = self.total.checked_sub(1) else { return self.value = 0 };
        let index =
            last.min((i64::from(self.total) * self.share.millionths() / Fixed::SCALE) as u32);
        if (self.ahead..self.ahead_or_level).contains(&index) {
            return;
        }
        // Only the troops on the side that it has moved to need sorting.
        let (values, mut passed) = if index < self.ahead {
            (0..self.value, 0)
        } else {
            (self.value + 1..u64::MAX, self.ahead_or_level)
        };
        self.sorted.clear();
        for y in 0..self.size {
            let row =
                cells(self.tiles.row(y), y).map(|cell| (field.value(cell), self.troops[cell]));
            self.sorted.extend(row.filter(|(value, _)| values.contains(value)));
        }
        self.sorted.sort_unstable_by_key(|&(value, _)| value);
        for level in self.sorted.chunk_by(|one, other| one.0 == other.0) {
            (self.value, self.ahead) = (level[0].0, passed);
            passed += level.iter().map(|&(_, troops)| troops).sum::<u32>();
            if passed > index {
                break;
            }
        }
        self.ahead_or_level = passed;
    }

    /// Whether a commander with that field value waits for his troops.
    pub fn holds_back(&self, commander: u64) -> bool {
        self.value > self.near && commander <= self.value + self.margin
    }
}
