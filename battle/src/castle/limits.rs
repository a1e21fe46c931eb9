//! The limits inside which no battle overflows or hangs.

use std::ops::RangeInclusive;

use crate::{Fixed, Invalid};

/// The longest side of a grid: a row is one machine word.
pub const MAX_SIZE: u32 = 64;
/// The most soldiers in one group. Those who find no room stay in reserve.
pub const MAX_COUNT: u64 = 1_000_000_000_000;
/// The most groups on one side, and the most posts in a layout.
pub const MAX_GROUPS: usize = 10_000;

pub(super) const MAX_TICKS: u32 = 20_000;
pub(super) const MAX_HP: u32 = 1_000_000;
pub(super) const MAX_SLOTS_PER_TILE: u32 = 16;

type Span = RangeInclusive<Fixed>;
const LEAST: Fixed = Fixed::from_millionths(1000);

pub(super) const SHARE: Span = Fixed::ZERO..=Fixed::ONE;
pub(super) const FACTOR: Span = Fixed::ZERO..=Fixed::whole(1000);
pub(super) const DISTANCE: Span = Fixed::ZERO..=Fixed::whole(100);
pub(super) const DAMAGE: Span = Fixed::ZERO..=Fixed::whole(MAX_HP as i32);
pub(super) const HP: Span = LEAST..=Fixed::whole(MAX_HP as i32);
pub(super) const SECONDS: Span = LEAST..=Fixed::whole(100_000);
/// Speeds and path costs, which must not be nought.
pub(super) const RATE: Span = LEAST..=Fixed::whole(1000);
pub(super) const BONUS: Span = Fixed::from_millionths(-990_000)..=Fixed::whole(100);

/// Refuses the list at `key` if it has more than [`MAX_GROUPS`] entries.
pub(super) fn short_enough<T>(key: &str, list: &[T]) -> Result<(), Invalid> {
    if list.len() <= MAX_GROUPS {
        return Ok(());
    }
    Err(Invalid::new(
        key,
        format!("{} entries are too many: give at most {MAX_GROUPS}", list.len()),
    ))
}
