//! The geometry of the board.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Side;

/// A hex, as `[column, row]` from the north-west corner. Odd rows sit half a hex to the east.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Hex(pub i16, pub i16);

/// Axial steps: E, NE, SE, NW, SW, W.
const STEPS: [(i32, i32); 6] = [(1, 0), (1, -1), (0, 1), (0, -1), (-1, 1), (-1, 0)];

impl Hex {
    /// The fewest steps from here to `other`.
    pub fn distance(self, other: Hex) -> u32 {
        let ((q, r), (other_q, other_r)) = (self.axial(), other.axial());
        let (dq, dr) = (q - other_q, r - other_r);
        (dq.unsigned_abs() + dr.unsigned_abs() + (dq + dr).unsigned_abs()) / 2
    }

    /// The six hexes around this one, on the board or not.
    #[inline]
    pub fn neighbours(self) -> [Hex; 6] {
        self.around(Side::Attacker)
    }

    /// The neighbours, front first as `side` faces, so that ties favour neither side.
    #[inline]
    pub(super) fn around(self, side: Side) -> [Hex; 6] {
        let (q, r) = self.axial();
        let facing = if side == Side::Attacker { 1 } else { -1 };
        std::array::from_fn(|way| {
            Hex::from_axial(q + STEPS[way].0 * facing, r + STEPS[way].1 * facing)
        })
    }

    /// The hexes strictly between here and `to`. Where the line runs along an edge, a `lean` of 1
    /// takes the hex on one side and -1 the other.
    pub(super) fn between(self, to: Hex, lean: i32) -> impl Iterator<Item = Hex> {
        const FINE: i32 = 16;
        let steps = self.distance(to) as i32;
        let ((q0, r0), (q1, r1)) = (self.axial(), to.axial());
        (1..steps).map(move |step| {
            let along = |from: i32, to: i32| (from * steps + (to - from) * step) * FINE;
            let (q, r) = (along(q0, q1) + lean, along(r0, r1) + 2 * lean);
            Hex::nearest([q, r, -q - r], steps * FINE)
        })
    }

    /// The hex that holds the point whose cube coordinates are `point` divided by `scale`.
    fn nearest(point: [i32; 3], scale: i32) -> Hex {
        let [q, r, s] = point.map(|part| (2 * part + scale).div_euclid(2 * scale));
        let off = |whole: i32, part: usize| (whole * scale - point[part]).abs();
        let (off_q, off_r, off_s) = (off(q, 0), off(r, 1), off(s, 2));
        if off_q > off_r && off_q > off_s {
            Hex::from_axial(-r - s, r)
        } else if off_r > off_s {
            Hex::from_axial(q, -q - s)
        } else {
            Hex::from_axial(q, r)
        }
    }

    fn axial(self) -> (i32, i32) {
        let (column, row) = (i32::from(self.0), i32::from(self.1));
        (column - (row >> 1), row)
    }

    fn from_axial(q: i32, r: i32) -> Hex {
        Hex((q + (r >> 1)) as i16, r as i16)
    }
}

impl fmt::Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.0, self.1)
    }
}
