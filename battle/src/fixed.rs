//! Exact decimal numbers.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Neg, Sub};

use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize, Serializer};

/// A decimal number with six places, held exactly.
///
/// Rule data is written in decimals such as `0.35`, which a double cannot hold: 35% of 180 must be
/// 63. In text formats this is a plain number of at most a million either way; in binary ones, its
/// count of millionths.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fixed(i64);

impl Fixed {
    /// Millionths in one.
    pub const SCALE: i64 = 1_000_000;
    /// Nought.
    pub const ZERO: Fixed = Fixed(0);
    /// One.
    pub const ONE: Fixed = Fixed(Self::SCALE);
    const LARGEST_WRITTEN: f64 = 1e6;

    /// The whole number `n`.
    pub const fn whole(n: i32) -> Fixed {
        Fixed(n as i64 * Self::SCALE)
    }

    /// The number of that many millionths.
    pub const fn from_millionths(millionths: i64) -> Fixed {
        Fixed(millionths)
    }

    /// This number in millionths.
    pub const fn millionths(self) -> i64 {
        self.0
    }

    /// This share of `amount`, rounded down. A negative share gives 0.
    pub fn floor_of(self, amount: u64) -> u64 {
        self.share_of(amount, 0)
    }

    /// This share of `amount`, rounded half up. A negative share gives 0.
    pub fn round_of(self, amount: u64) -> u64 {
        self.share_of(amount, Self::SCALE / 2)
    }

    /// This share of `amount`, rounded up. A negative share gives 0.
    pub fn ceil_of(self, amount: u64) -> u64 {
        self.share_of(amount, Self::SCALE - 1)
    }

    #[inline]
    fn share_of(self, amount: u64, bias: i64) -> u64 {
        let exact = self.0.max(0) as u128 * u128::from(amount) + bias as u128;
        // Dividing 128 bits is many times slower, and seldom needed.
        match u64::try_from(exact) {
            Ok(exact) => exact / Self::SCALE as u64,
            Err(_) => u64::try_from(exact / Self::SCALE as u128).unwrap_or(u64::MAX),
        }
    }

    /// The nearest double, for display only.
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / Self::SCALE as f64
    }
}

impl Add for Fixed {
    type Output = Fixed;
    fn add(self, other: Fixed) -> Fixed {
        Fixed(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Fixed {
    fn add_assign(&mut self, other: Fixed) {
        *self = *self + other;
    }
}

impl Sub for Fixed {
    type Output = Fixed;
    fn sub(self, other: Fixed) -> Fixed {
        Fixed(self.0.saturating_sub(other.0))
    }
}

impl Neg for Fixed {
    type Output = Fixed;
    fn neg(self) -> Fixed {
        Fixed::ZERO - self
    }
}

impl Sum for Fixed {
    fn sum<I: Iterator<Item = Fixed>>(terms: I) -> Fixed {
        terms.fold(Fixed::ZERO, Add::add)
    }
}

impl fmt::Display for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_f64().fmt(f)
    }
}

impl fmt::Debug for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Fixed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            serializer.serialize_i64(self.0)
        } else if self.0 % Self::SCALE == 0 {
            serializer.serialize_i64(self.0 / Self::SCALE)
        } else {
            serializer.serialize_f64(self.to_f64())
        }
    }
}

impl<'de> Deserialize<'de> for Fixed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Fixed, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(Written)
        } else {
            i64::deserialize(deserializer).map(Fixed)
        }
    }
}

struct Written;

impl Visitor<'_> for Written {
    type Value = Fixed;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Fixed, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Fixed, E> {
        self.visit_f64(number as f64)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Fixed, E> {
        if number.abs() <= Fixed::LARGEST_WRITTEN {
            Ok(Fixed((number * Fixed::SCALE as f64).round() as i64))
        } else {
            Err(E::custom(format!("{number} is out of range: give at most 1000000 either way")))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Fixed {
        serde_json::from_str(text).unwrap()
    }

    #[test]
    fn shares_are_exact_where_doubles_are_not() {
        assert_eq!(read("0.35").floor_of(180), 63);
        assert_eq!(read("1.1").ceil_of(3000), 3300);
    }

    #[test]
    fn halves_round_up() {
        assert_eq!(read("35.5").round_of(1), 36);
        assert_eq!(read("35.499999").round_of(1), 35);
    }

    #[test]
    fn enormous_numbers_are_refused() {
        assert!(serde_json::from_str::<Fixed>("1e300").is_err());
    }
}
