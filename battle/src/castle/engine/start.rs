//! Where everyone stands before the first tick, for those who plan a battle.

use std::collections::BTreeMap;

use super::muster::muster;
use super::terrain::Terrain;
use crate::castle::{Rules, Setup, Tile};
use crate::{Fixed, Invalid, Side};

/// Men of one group who start on one tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Start {
    /// Their entry in their side's `troops`.
    pub group: usize,
    /// The tile.
    pub at: Tile,
    /// Whether they stand on the piece there, and not on the ground.
    pub aloft: bool,
    /// How many they are.
    pub men: u64,
}

/// Where a battle would put the men of `side`, by group. Those who find no room are left out.
pub fn starts(rules: &Rules, setup: &Setup, side: Side) -> Result<Vec<Start>, Invalid> {
    let plan = setup.plan(rules)?;
    let terrain = Terrain::new(&plan, Fixed::ONE);
    let roll = muster(rules, setup, &terrain);
    let mut counts = BTreeMap::<_, u64>::new();
    for (soldier, group) in roll.soldiers.iter().zip(&roll.groups) {
        let (kind, at) = (&roll.kinds[usize::from(soldier.kind)], Tile::from(soldier.home));
        if kind.side == side {
            *counts.entry((usize::from(*group), kind.elevated, at.x, at.y)).or_default() += 1;
        }
    }
    let start = |((group, aloft, x, y), men)| Start { group, at: Tile::new(x, y), aloft, men };
    Ok(counts.into_iter().map(start).collect())
}
