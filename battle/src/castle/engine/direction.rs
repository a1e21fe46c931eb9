//! The eight steps from a tile, and sets of them.

use std::ops::BitAnd;

/// A way to step, numbered by its place in a square of nine tiles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    NorthWest = 0,
    North = 1,
    NorthEast = 2,
    West = 3,
    East = 5,
    SouthWest = 6,
    South = 7,
    SouthEast = 8,
}

impl Direction {
    /// In the order that breaks ties.
    pub const ALL: [Direction; 8] = {
        use Direction::*;
        [North, East, South, West, NorthEast, SouthEast, SouthWest, NorthWest]
    };

    pub fn is_diagonal(self) -> bool {
        (self as u8).is_multiple_of(2)
    }

    /// The two straight steps that a diagonal one passes between; none for a straight step.
    pub const fn beside(self) -> Directions {
        use Direction::*;
        let (one, other) = match self {
            NorthEast => (North, East),
            SouthEast => (South, East),
            SouthWest => (South, West),
            NorthWest => (North, West),
            _ => return Directions(0),
        };
        Directions(1 << one as u16 | 1 << other as u16)
    }
}

/// Some of the steps from a tile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Directions(u16);

/// For each set of directions: the one that wins a tie, and the steps that cut no corner if only
/// that set is clear.
static NEIGHBOURHOODS: [(Option<Direction>, Directions); 512] = {
    let mut table = [(None, Directions(0)); 512];
    let mut n = 512 * 8;
    while n > 0 {
        n -= 1;
        let (set, direction) = (n / 8, Direction::ALL[n % 8]);
        if Directions(set as u16).contains(direction) {
            table[set].0 = Some(direction);
        }
        if direction.beside().0 & !(set as u16) == 0 {
            table[set].1.0 |= 1 << direction as u16;
        }
    }
    table
};

impl Directions {
    pub const STRAIGHT: Directions = Directions(0b010_101_010);
    pub const DIAGONAL: Directions = Directions(0b101_000_101);

    /// From the low three bits of the rows above, through and below a tile.
    pub fn from_rows([north, middle, south]: [u64; 3]) -> Directions {
        Directions((north & 7 | (middle & 7) << 3 | (south & 7) << 6) as u16)
    }

    /// The steps that cut no corner, if these are the neighbours that nothing blocks.
    pub fn cutting_no_corner(self) -> Directions {
        NEIGHBOURHOODS[usize::from(self.0) % 512].1
    }

    pub const fn contains(self, direction: Direction) -> bool {
        self.0 >> direction as u16 & 1 == 1
    }

    /// The one that wins a tie.
    pub fn first(self) -> Option<Direction> {
        NEIGHBOURHOODS[usize::from(self.0) % 512].0
    }

    /// In the order that breaks ties.
    pub fn iter(self) -> impl Iterator<Item = Direction> {
        let mut left = self;
        std::iter::from_fn(move || left.first().inspect(|&first| left.0 &= !(1 << first as u16)))
    }
}

impl BitAnd for Directions {
    type Output = Directions;
    fn bitand(self, other: Directions) -> Directions {
        Directions(self.0 & other.0)
    }
}
