//! Where provinces lie, and which of them share a border.
//!
//! The middles are the points of a triangular lattice, each nudged at random, that lie nearest the
//! origin. Two are linked when their Voronoi cells touch, so the links agree with a drawing of those
//! cells and never cross.

use holdfast_battle::Dice;

use super::draft::{Draft, Plot};
use crate::base::ProvinceId;
use crate::map::Link;
use crate::map::point::{Point, SPACING};

/// The height of an equilateral triangle whose side is the spacing.
const ROW_HEIGHT: i32 = SPACING * 87 / 100;
/// The furthest that a point is nudged.
const NUDGE: i32 = SPACING * 34 / 100;
/// Cells on the rim of the map touch far out beyond it. Those are not borders.
const LONGEST_LINK: u64 = SPACING as u64 * 19 / 10;
/// Only points within this many rows and columns can shape a cell.
const WINDOW: usize = 2;

/// A square of lattice points, row by row, with the origin in its middle.
struct Lattice {
    side: usize,
    points: Vec<Point>,
}

/// A round map of `count` linked plots.
pub(super) fn draw(count: usize, dice: &mut Dice) -> Draft {
    let lattice = Lattice::covering(count, dice);
    let mut cells: Vec<usize> = (0..lattice.points.len()).collect();
    cells.sort_by_cached_key(|&cell| lattice.points[cell].distance_squared(Point::default()));
    cells.truncate(count);
    let mut ids = vec![None; lattice.points.len()];
    for (id, &cell) in (0..).zip(&cells) {
        ids[cell] = Some(ProvinceId(id));
    }

    let plots = cells.iter().map(|&cell| Plot { at: lattice.points[cell], ..Plot::default() });
    let mut draft = Draft { plots: plots.collect() };
    for (here, &cell) in draft.ids().zip(&cells) {
        let around = lattice.around(cell);
        let points: Vec<Point> = around.iter().map(|&near| lattice.points[near]).collect();
        for there in around.iter().filter_map(|&near| ids[near]).filter(|&there| there > here) {
            if cells_touch(draft[here].at, draft[there].at, &points) {
                draft[here].links.push(Link { to: there, road: false, river: false });
                draft[there].links.push(Link { to: here, road: false, river: false });
            }
        }
    }
    draft
}

impl Lattice {
    /// A lattice that holds a disc of `count` points, with a margin of more than a window.
    fn covering(count: usize, dice: &mut Dice) -> Lattice {
        // Such a disc is sqrt(count / 2.73) rows in radius.
        let reach = ((count * 2 / 5).isqrt() + WINDOW + 3) as i32;
        let mut points = Vec::new();
        for row in -reach..=reach {
            for column in -reach..=reach {
                let nudge = nudge(dice);
                let x = column * SPACING + (row & 1) * SPACING / 2;
                points.push(Point { x: x + nudge.x, y: row * ROW_HEIGHT + nudge.y });
            }
        }
        Lattice { side: 2 * reach as usize + 1, points }
    }

    /// The other cells in the window round `cell`.
    fn around(&self, cell: usize) -> Vec<usize> {
        let rows = (0..=2 * WINDOW).map(|row| cell + row * self.side - WINDOW * self.side);
        rows.flat_map(|middle| middle - WINDOW..=middle + WINDOW)
            .filter(|&near| near != cell)
            .collect()
    }
}

/// A point in the disc of radius `NUDGE`.
fn nudge(dice: &mut Dice) -> Point {
    let mut draw = || dice.between(0, 2 * NUDGE as u64) as i32 - NUDGE;
    loop {
        let point = Point { x: draw(), y: draw() };
        if point.x * point.x + point.y * point.y <= NUDGE * NUDGE {
            return point;
        }
    }
}

/// Whether some circle through `a` and `b` has all the `others` outside it.
///
/// The centres of such circles lie on one line. Each other point rules out the part of that line
/// beyond some position on its own side, and what is left is the border between the two cells.
fn cells_touch(a: Point, b: Point, others: &[Point]) -> bool {
    const PRECISION: i64 = 1 << 32;
    if a.distance_squared(b) > LONGEST_LINK * LONGEST_LINK {
        return false;
    }
    let (mut low, mut high) = (i64::MIN, i64::MAX);
    for &other in others {
        let (side, facing) = (other.side_of(a, b), other.facing(a, b));
        match side {
            0 if facing < 0 => return false,
            0 => {}
            1.. => high = high.min(facing * PRECISION / side),
            _ => low = low.max(facing * PRECISION / side),
        }
    }
    low < high
}
