//! Places on the map, in whole units.

/// The usual distance between neighbouring provinces.
pub(super) const SPACING: i32 = 100;

/// A place: x grows east and y south.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub fn distance_squared(self, other: Point) -> u64 {
        let [east, south] = [self.x.abs_diff(other.x), self.y.abs_diff(other.y)].map(u64::from);
        (east * east).saturating_add(south * south)
    }

    /// The straight distance, rounded down.
    pub fn distance(self, other: Point) -> u64 {
        self.distance_squared(other).isqrt()
    }

    /// Positive on one side of the line from `a` to `b`, negative on the other, and 0 on it.
    pub fn side_of(self, a: Point, b: Point) -> i64 {
        let ((ax, ay), (bx, by)) = (self.towards(a), self.towards(b));
        ax * by - ay * bx
    }

    /// Negative if, seen from here, `a` and `b` are more than a right angle apart.
    pub fn facing(self, a: Point, b: Point) -> i64 {
        let ((ax, ay), (bx, by)) = (self.towards(a), self.towards(b));
        ax * bx + ay * by
    }

    fn towards(self, other: Point) -> (i64, i64) {
        (i64::from(other.x) - i64::from(self.x), i64::from(other.y) - i64::from(self.y))
    }
}
