//! World time and lengths of it, in whole milliseconds.

mod written;

use std::ops::{Add, AddAssign, Sub};

use serde::Serialize;

/// An instant: the milliseconds since the world's founding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct WorldTime(u64);

/// A length of world time.
///
/// It is written as milliseconds, and read as those or as text: `90s`, `1d 2h`, `7 days`, `1.5h`.
/// Arithmetic on it saturates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Span(u64);

impl WorldTime {
    /// The founding.
    pub const ZERO: WorldTime = WorldTime(0);

    /// The instant that many milliseconds after the founding.
    pub const fn from_millis(millis: u64) -> WorldTime {
        WorldTime(millis)
    }

    /// The milliseconds since the founding.
    pub const fn millis(self) -> u64 {
        self.0
    }

    /// The time from `earlier` to this instant, or none if `earlier` is later.
    pub const fn since(self, earlier: WorldTime) -> Span {
        Span(self.0.saturating_sub(earlier.0))
    }

    /// The instant `span` before this one, or the founding if that is later.
    pub(crate) const fn less(self, span: Span) -> WorldTime {
        WorldTime(self.0.saturating_sub(span.0))
    }
}

impl Span {
    /// No time.
    pub const ZERO: Span = Span(0);
    /// One second.
    pub const SECOND: Span = Span(1000);
    /// One minute.
    pub const MINUTE: Span = Span::SECOND.times(60);
    /// One hour.
    pub const HOUR: Span = Span::MINUTE.times(60);
    /// One day.
    pub const DAY: Span = Span::HOUR.times(24);
    /// The longest span that may be written: 1,000 years of 365 days.
    pub const LONGEST: Span = Span::DAY.times(365_000);

    /// That many milliseconds.
    pub const fn from_millis(millis: u64) -> Span {
        Span(millis)
    }

    /// This span in milliseconds.
    pub const fn millis(self) -> u64 {
        self.0
    }

    /// This span, `count` times over.
    #[must_use]
    pub const fn times(self, count: u64) -> Span {
        Span(self.0.saturating_mul(count))
    }
}

impl Add<Span> for WorldTime {
    type Output = WorldTime;
    fn add(self, span: Span) -> WorldTime {
        WorldTime(self.0.saturating_add(span.0))
    }
}

impl AddAssign<Span> for WorldTime {
    fn add_assign(&mut self, span: Span) {
        *self = *self + span;
    }
}

impl Add for Span {
    type Output = Span;
    fn add(self, other: Span) -> Span {
        Span(self.0.saturating_add(other.0))
    }
}

impl Sub for Span {
    type Output = Span;
    fn sub(self, other: Span) -> Span {
        Span(self.0.saturating_sub(other.0))
    }
}
