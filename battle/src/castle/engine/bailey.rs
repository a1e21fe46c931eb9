//! Posts inside the walls for defenders who have none.
//!
//! The battle spreads such men in rings that pass through walls. This is no part of it: it only
//! rewrites a set-up's groups beforehand.

use super::board::Cell;
use super::muster::muster;
use super::terrain::Terrain;
use crate::castle::plan::Plan;
use crate::castle::{Defender, MAX_GROUPS, Placement, Rules, Setup, Tile, Troops};
use crate::{Fixed, Invalid, Side};

/// `troops`, with those who have no tile posted on the free places inside the walls, nearest to the
/// keep first. Posted groups keep their order and come first. Men who find no place keep no tile.
pub fn post_inside(
    rules: &Rules,
    size: u32,
    pieces: &[Placement],
    troops: Vec<Troops>,
) -> Result<Vec<Troops>, Invalid> {
    let (posted, mut loose): (Vec<_>, Vec<_>) = troops.into_iter().partition(|g| g.at.is_some());
    let plan = Plan::new(rules, size, pieces)?;
    let terrain = Terrain::new(&plan, Fixed::ONE);
    let defender = Defender { troops: posted, ..Defender::default() };
    let setup = Setup { size, pieces: Vec::new(), defender, attacker: Default::default() };
    let mut free = vec![u64::from(rules.tuning().deployment.per_tile); (size * size) as usize];
    for soldier in muster(rules, &setup, &terrain).soldiers {
        let places = &mut free[soldier.cell.y() * size as usize + soldier.cell.x()];
        *places = places.saturating_sub(1);
    }

    let (mut groups, kinds) = (setup.defender.troops, loose.len());
    let mut waiting = loose.iter_mut().filter(|group| group.count > 0).peekable();
    for tile in inside(&plan, &terrain) {
        let mut places = free[plan.index(tile)];
        while let Some(group) = waiting.peek_mut()
            && places > 0
            && groups.len() + kinds < MAX_GROUPS
        {
            let men = group.count.min(places);
            groups.push(Troops { count: men, at: Some(tile), ..group.clone() });
            (group.count, places) = (group.count - men, places - men);
            waiting.next_if(|group| group.count == 0);
        }
    }
    groups.extend(loose.into_iter().filter(|group| group.count > 0));
    Ok(groups)
}

/// The open tiles with a barrier on at least three of their four sides, however far off, so that a
/// way in leaves a bailey inside. Those nearest to the keep come first.
fn inside(plan: &Plan, terrain: &Terrain) -> Vec<Tile> {
    let (open, last) = (&terrain.ways(Side::Attacker).open, terrain.size - 1);
    let is_inside = |tile: &Tile| {
        let (x, y) = (usize::from(tile.x), usize::from(tile.y));
        let across =
            |xs: std::ops::Range<usize>| xs.into_iter().any(|x| !open.contains(Cell::new(x, y)));
        let down =
            |ys: std::ops::Range<usize>| ys.into_iter().any(|y| !open.contains(Cell::new(x, y)));
        let sides = [across(0..x), across(x..last + 1), down(0..y), down(y..last + 1)];
        open.contains(Cell::new(x, y)) && sides.iter().filter(|barred| **barred).count() >= 3
    };
    let keep = &plan.pieces[plan.keep];
    let apart = |at: u8, start: u8| {
        start.saturating_sub(at).max(at.saturating_sub(start + keep.stats.size as u8 - 1))
    };
    let mut tiles: Vec<Tile> = plan.tiles().filter(is_inside).collect();
    tiles.sort_by_key(|tile| apart(tile.x, keep.at.x).max(apart(tile.y, keep.at.y)));
    tiles
}
