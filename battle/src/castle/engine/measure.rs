//! Exact hit points, distances and travelling times.

use super::board::Cell;
use crate::Fixed;
use crate::castle::{Point, Tuning};

const MILLION: u64 = Fixed::SCALE as u64;

/// A quantity to twelve decimal places: enough to hold an attack times its bonuses and armour.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Exact(pub u128);

impl Exact {
    pub fn whole(n: u32) -> Exact {
        Exact(u128::from(n) * u128::from(MILLION * MILLION))
    }

    /// Rounded down. Neither number is negative.
    pub fn times(self, factor: Fixed) -> Exact {
        let factor = factor.millionths() as u64;
        // Dividing 128 bits is slow, and only absurd stats need it.
        Exact(match u64::try_from(self.0) {
            Ok(n) => {
                u128::from(n / MILLION) * u128::from(factor)
                    + u128::from(n % MILLION * factor / MILLION)
            }
            Err(_) => self.0 * u128::from(factor) / u128::from(MILLION),
        })
    }

    /// What is left after `damage`, if anything.
    pub fn less(self, damage: Exact) -> Option<Exact> {
        (self > damage).then(|| Exact(self.0 - damage.0))
    }

    pub fn thousandths(self) -> u64 {
        (self.0 / u128::from(MILLION * 1000)) as u64
    }

    /// Rounded up, so that only the dead show 0.
    pub fn shown(self) -> Fixed {
        Fixed::from_millionths(self.0.div_ceil(MILLION.into()) as i64)
    }
}

impl From<Fixed> for Exact {
    fn from(number: Fixed) -> Exact {
        Exact(number.millionths() as u128 * u128::from(MILLION))
    }
}

/// The middle of a tile or a piece, in half tiles.
#[derive(Clone, Copy)]
pub struct Centre(i32, i32);

impl Centre {
    /// Of the square with that north-west tile and side.
    pub fn of(corner: Cell, size: u32) -> Centre {
        let inset = size as i32 - 1;
        Centre(2 * corner.x() as i32 + inset, 2 * corner.y() as i32 + inset)
    }

    /// In half tiles.
    pub fn distance_squared(self, other: Centre) -> u32 {
        ((self.0 - other.0).pow(2) + (self.1 - other.1).pow(2)) as u32
    }
}

impl From<Centre> for Point {
    fn from(Centre(x, y): Centre) -> Point {
        let tiles = |halves| Fixed::from_millionths(i64::from(halves) * Fixed::SCALE / 2);
        Point(tiles(x), tiles(y))
    }
}

/// In millionths of millionths.
pub fn squared(length: Fixed) -> u64 {
    length.millionths().pow(2) as u64
}

/// The greatest whole squared distance that is within `range`.
pub fn range_squared(range: Fixed) -> u32 {
    (squared(range) / (MILLION * MILLION)) as u32
}

/// `max(1, round(distance / speed / tick))`, with `distance_squared` as [`squared`] gives it.
pub fn travel_ticks(distance_squared: u64, speed: Exact, tuning: &Tuning) -> u32 {
    /// Longer than any battle, and safe to add to a tick.
    const FOR_EVER: u128 = 1 << 30;
    let per_tick = speed.times(tuning.clock.tick_seconds).0;
    let half_ticks_squared = u128::from(distance_squared) * u128::from(4 * MILLION * MILLION)
        / per_tick.saturating_pow(2);
    half_ticks_squared.isqrt().div_ceil(2).clamp(1, FOR_EVER) as u32
}

/// A projectile's times of flight, each worked out when first needed.
pub struct Flight {
    speed: Fixed,
    /// By squared distance in half tiles; 0 until known.
    ticks: Vec<u32>,
}

impl Flight {
    pub fn new(speed: Fixed) -> Flight {
        Flight { speed, ticks: Vec::new() }
    }

    pub fn ticks(&mut self, from: Centre, to: Centre, tuning: &Tuning) -> u32 {
        let distance = from.distance_squared(to) as usize;
        if self.ticks.len() <= distance {
            self.ticks.resize(distance + 1, 0);
        }
        if self.ticks[distance] == 0 {
            let tiles_squared = distance as u64 * (MILLION * MILLION / 4);
            self.ticks[distance] = travel_ticks(tiles_squared, self.speed.into(), tuning);
        }
        self.ticks[distance]
    }
}
