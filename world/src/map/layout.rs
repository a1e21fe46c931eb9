//! Coordinates for a hand-written map, so that it can be drawn.

use super::Land;
use super::land::link_both_ways;
use super::point::SPACING;

/// Easing compares every pair of provinces, so larger maps stay in plain columns.
const MOST_EASED: usize = 100;
const EASING_ROUNDS: u32 = 60;
/// Provinces that share no border are pushed at least this far apart.
const STRANGERS_APART: i32 = SPACING * 8 / 5;

/// Places `lands` with linked provinces about 100 apart and the first one in the west, replacing
/// any coordinates that they had. Their links are made to run both ways, as in a map.
pub fn lay_out(lands: &mut [Land]) {
    link_both_ways(lands);
    stand_in_columns(lands);
    if lands.len() <= MOST_EASED {
        for _ in 0..EASING_ROUNDS {
            (0..lands.len()).for_each(|province| ease(lands, province));
        }
    }
}

/// Gives each step away from the first province a column. Islands follow to the east.
fn stand_in_columns(lands: &mut [Land]) {
    let mut placed = vec![false; lands.len()];
    let mut x = 0i32;
    for first in 0..lands.len() {
        if std::mem::replace(&mut placed[first], true) {
            continue;
        }
        let mut column = vec![first];
        while !column.is_empty() {
            let mut next_column = Vec::new();
            for (row, &province) in column.iter().enumerate() {
                let land = &mut lands[province];
                let half_rows = 2 * row as i32 + 1 - column.len() as i32;
                (land.x, land.y) = (x, half_rows.saturating_mul(SPACING / 2));
                let neighbours = land.links.iter().map(|link| link.to.index());
                next_column
                    .extend(neighbours.filter(|&to| !std::mem::replace(&mut placed[to], true)));
            }
            column = next_column;
            x = x.saturating_add(SPACING);
        }
        x = x.saturating_add(SPACING);
    }
}

/// Moves one province towards where its neighbours, and strangers too close, would each have it.
fn ease(lands: &mut [Land], province: usize) {
    let here = &lands[province];
    let (mut east, mut south, mut voices) = (0, 0, 1);
    for (index, other) in lands.iter().enumerate().filter(|(index, _)| *index != province) {
        let apart = here.point().distance(other.point()) as i32;
        let linked = here.links.iter().any(|link| link.to.index() == index);
        if linked || apart < STRANGERS_APART {
            let wanted = if linked { SPACING } else { STRANGERS_APART };
            let (x, y) = if apart == 0 { (0, 1) } else { (here.x - other.x, here.y - other.y) };
            east += x * (wanted - apart) / apart.max(1);
            south += y * (wanted - apart) / apart.max(1);
            voices += 1;
        }
    }
    lands[province].x += east / voices;
    lands[province].y += south / voices;
}
