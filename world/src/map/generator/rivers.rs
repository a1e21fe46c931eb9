//! Rivers, which rise in the highlands and follow borders to the sea.

use std::collections::VecDeque;

use holdfast_battle::Dice;

use super::GeneratorRules;
use super::draft::Draft;
use crate::base::ProvinceId;
use crate::map::Terrain;

/// How high a plot is to running water: its steps from the sea, then its height. So there is no
/// hollow in which a river could be trapped.
type Level = (u32, i64);

/// A stretch of river, as the plots on its two banks. It flows towards the positive side of the
/// line from the first to the second.
type Banks = (ProvinceId, ProvinceId);

/// Marks the links that a river runs along.
pub(super) fn run(draft: &mut Draft, rules: &GeneratorRules, dice: &mut Dice) {
    let levels = levels(draft);
    for spring in draft.ids() {
        if draft[spring].terrain != Terrain::Highlands || !dice.chance(rules.spring_chance) {
            continue;
        }
        let Some(bank) = draft.neighbours(spring).min_by_key(|near| levels[near.index()]) else {
            continue;
        };
        let level_ahead = |banks: &Banks| ahead(draft, *banks).map(|plot| levels[plot.index()]);
        let ways = [(spring, bank), (bank, spring)]
            .into_iter()
            .filter(|banks| level_ahead(banks).is_some());
        if let Some(source) = ways.min_by_key(level_ahead) {
            flow(draft, &levels, source);
        }
    }
}

/// Runs one river until it meets the sea, another river or the rim of the map.
fn flow(draft: &mut Draft, levels: &[Level], (mut left, mut right): Banks) {
    let dry = |draft: &Draft, id| draft[id].terrain != Terrain::Sea;
    while dry(draft, left) && dry(draft, right) && !has_river(draft, left, right) {
        draft.mark(left, right, |link| link.river = true);
        let Some(next) = ahead(draft, (left, right)) else { return };
        if has_river(draft, left, next) || has_river(draft, next, right) {
            return;
        }
        // The river forks round the plot ahead, on the side of the lower bank.
        if levels[left.index()] < levels[right.index()] {
            right = next;
        } else {
            left = next;
        }
    }
}

fn has_river(draft: &Draft, one: ProvinceId, other: ProvinceId) -> bool {
    draft.link(one, other).is_some_and(|link| link.river)
}

/// The plot at the downstream end of the border between the banks.
fn ahead(draft: &Draft, (left, right): Banks) -> Option<ProvinceId> {
    let side = |id: &ProvinceId| draft[*id].at.side_of(draft[left].at, draft[right].at);
    draft
        .neighbours(left)
        .filter(|id| side(id) > 0 && draft.link(right, *id).is_some())
        .min_by_key(side)
}

fn levels(draft: &Draft) -> Vec<Level> {
    let mut levels: Vec<Level> = draft.plots.iter().map(|plot| (u32::MAX, plot.height)).collect();
    let mut shore: VecDeque<_> =
        draft.ids().filter(|&id| draft[id].terrain == Terrain::Sea).collect();
    shore.iter().for_each(|sea| levels[sea.index()].0 = 0);
    while let Some(here) = shore.pop_front() {
        for inland in draft.neighbours(here) {
            if levels[inland.index()].0 == u32::MAX {
                levels[inland.index()].0 = levels[here.index()].0 + 1;
                shore.push_back(inland);
            }
        }
    }
    levels
}
