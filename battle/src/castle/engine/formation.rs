//! The default formation, for attackers with no tile of their own.

use std::ops::ControlFlow;

use crate::castle::{Edge, Rules, Setup};

/// A tile to gather round, which may be off the grid.
pub type Anchor = (i64, i64);

/// Calls `place` with each entry of `troops`, a number of its men and their anchor, row by row.
/// `place` breaks when there is no room for more of that unit.
pub fn line_up(
    rules: &Rules,
    setup: &Setup,
    mut place: impl FnMut(usize, u64, Anchor) -> ControlFlow<()>,
) {
    let (troops, deployment) = (&setup.attacker.troops, &rules.tuning().deployment);
    let mut unplaced: Vec<_> = (0..troops.len())
        .filter(|&entry| troops[entry].at.is_none())
        .map(|entry| (entry, rules.units()[&troops[entry].unit].role))
        .collect();
    unplaced.sort_by_key(|&(entry, _)| &troops[entry].unit);
    for (depth, row) in (0..).zip(&deployment.rows) {
        let in_row = unplaced.iter().filter(|(_, role)| row.roles.contains(role));
        let entries: Vec<usize> = in_row.map(|&(entry, _)| entry).collect();
        let units = || entries.chunk_by(|&one, &other| troops[one].unit == troops[other].unit);
        let full = u64::from(row.group);
        let groups_of = |unit: &[usize]| {
            unit.iter().map(|&entry| troops[entry].count).sum::<u64>().div_ceil(full)
        };
        let line = Line {
            edge: setup.attacker.from,
            size: setup.size.into(),
            spacing: deployment.spacing.into(),
            depth,
            groups: units().map(groups_of).sum(),
        };
        let mut first_group = 0;
        for unit in units() {
            let mut placed = 0;
            let _ = unit.iter().try_for_each(|&entry| {
                let end = placed + troops[entry].count;
                while placed < end {
                    let men = (full - placed % full).min(end - placed);
                    place(entry, men, line.anchor(first_group + placed / full))?;
                    placed += men;
                }
                ControlFlow::Continue(())
            });
            first_group += groups_of(unit);
        }
    }
}

/// One row of the formation.
struct Line {
    edge: Edge,
    size: u64,
    spacing: u64,
    depth: i64,
    groups: u64,
}

impl Line {
    /// A row too long for the edge goes in batches, each centred.
    fn anchor(&self, group: u64) -> Anchor {
        let batch = self.size.div_ceil(self.spacing);
        let place = group % batch;
        let in_batch = batch.min(self.groups - (group - place));
        let along =
            ((self.size + self.spacing * (2 * place + 1) - self.spacing * in_batch) / 2) as i64;
        let opposite = self.size as i64 - 1 - self.depth;
        match self.edge {
            Edge::West => (self.depth, along),
            Edge::East => (opposite, along),
            Edge::North => (along, self.depth),
            Edge::South => (along, opposite),
        }
    }
}
