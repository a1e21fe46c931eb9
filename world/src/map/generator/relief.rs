//! Terrain, from two smooth random fields: height and wetness.
//!
//! Plots are ranked by each field and dealt out by weight, so every map has the ruleset's shares.

use holdfast_battle::Dice;

use super::GeneratorRules;
use super::draft::Draft;
use crate::base::ProvinceId;
use crate::map::Terrain;
use crate::map::point::{Point, SPACING};

/// Gives every plot its height and terrain.
pub(super) fn raise(draft: &mut Draft, rules: &GeneratorRules, dice: &mut Dice) {
    let width = i64::from(rules.region_width) * i64::from(SPACING);
    let (heights, wetness) = (field(draft, width, dice), field(draft, width * 3 / 4, dice));
    for (plot, height) in draft.plots.iter_mut().zip(heights) {
        plot.height = height;
    }
    let count = draft.plots.len() as u64;
    let share = |terrain| {
        (count * u64::from(rules.terrain[terrain]) / u64::from(rules.total_weight())) as usize
    };

    let mut ranked: Vec<ProvinceId> = draft.ids().collect();
    ranked.sort_by_cached_key(|&id| draft[id].height);
    let (sea, land) = ranked.split_at_mut(share(Terrain::Sea));
    let (lowlands, uplands) =
        land.split_at_mut(land.len() - share(Terrain::Highlands) - share(Terrain::Cave));
    dice.shuffle(uplands);
    lowlands.sort_by_cached_key(|id| wetness[id.index()]);

    let mut deal = |plots: &[ProvinceId], terrains: &[Terrain]| {
        let cards =
            terrains.iter().flat_map(|&terrain| std::iter::repeat_n(terrain, share(terrain)));
        // The few plots that rounding leaves over take the terrain dealt last.
        let mut cards = cards.fuse();
        let mut terrain = rules.seat_terrains[0];
        for &id in plots {
            terrain = cards.next().unwrap_or(terrain);
            draft[id].terrain = terrain;
        }
    };
    deal(sea, &[Terrain::Sea]);
    deal(uplands, &[Terrain::Cave, Terrain::Highlands]);
    deal(lowlands, &[Terrain::Waste, Terrain::Plains, Terrain::Forest, Terrain::Swamp]);
}

/// A value for each plot that rises and falls over about `width`, with some finer roughness.
fn field(draft: &Draft, width: i64, dice: &mut Dice) -> Vec<i64> {
    let extent =
        draft.plots.iter().map(|plot| plot.at.x.abs().max(plot.at.y.abs())).max().unwrap_or(0);
    let [broad, fine] = [width, (width * 2 / 5).max(SPACING.into())]
        .map(|step| Noise::new(extent.into(), step, dice));
    draft.plots.iter().map(|plot| 2 * broad.at(plot.at) + fine.at(plot.at)).collect()
}

/// Random values at the corners of a square grid, blended in between.
struct Noise {
    /// Added to both coordinates, to make them positive.
    shift: i64,
    step: i64,
    side: usize,
    corners: Vec<u16>,
}

impl Noise {
    /// Noise that covers `extent` each way from the origin.
    fn new(extent: i64, step: i64, dice: &mut Dice) -> Noise {
        let shift = extent + dice.below(step as u64) as i64;
        let side = ((shift + extent) / step + 2) as usize;
        Noise { shift, step, side, corners: (0..side * side).map(|_| dice.word() as u16).collect() }
    }

    fn at(&self, point: Point) -> i64 {
        let (x, y) = (i64::from(point.x) + self.shift, i64::from(point.y) + self.shift);
        let blend =
            |from: i64, to: i64, along: i64| from + (to - from) * (along % self.step) / self.step;
        let row = |west: usize| blend(self.corners[west].into(), self.corners[west + 1].into(), x);
        let north_west = (y / self.step) as usize * self.side + (x / self.step) as usize;
        blend(row(north_west), row(north_west + self.side), y)
    }
}
