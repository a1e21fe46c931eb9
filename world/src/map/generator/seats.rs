//! Fair places for lords, and the roads between them.
//!
//! Every seat gets the same: good land, no other seat next door, a wolf den and a camp of its own
//! one step away, and a rival within reach.

use holdfast_battle::Dice;

use super::GeneratorRules;
use super::draft::{Draft, Tenant};
use super::sites::SiteKind;
use crate::base::ProvinceId;
use crate::map::Terrain;

/// A seat has at least this many dry neighbours, so that nobody starts on a rock or in a corner.
const LEAST_DRY_NEIGHBOURS: usize = 4;

/// Marks `wanted` seats, with their dens, camps and roads. False if they do not all fit.
pub(super) fn settle(
    draft: &mut Draft,
    rules: &GeneratorRules,
    wanted: usize,
    dice: &mut Dice,
) -> bool {
    // Seats are paced to spread evenly over this many plots. The rest is the rim, and room to catch up.
    let heartland = draft.plots.len() as u64 * 7 / 8;
    let mut survey = Survey { steps: Vec::new(), seen: vec![false; draft.plots.len()] };
    let mut has_rival = vec![false; draft.plots.len()];
    let mut seated = 0;
    for id in draft.ids() {
        let due = seated as u64 * heartland <= u64::from(id.0) * wanted as u64;
        if !due || (seated > 0 && !has_rival[id.index()]) || !found_seat(draft, rules, id, dice) {
            continue;
        }
        survey.spread(draft, id, rules.rival_steps);
        survey.steps.iter().for_each(|step| has_rival[step.province.index()] = true);
        build_roads(draft, rules, &survey, dice);
        seated += 1;
        if seated == wanted {
            return true;
        }
    }
    false
}

/// Makes `id` a seat, if it is fit to be one.
fn found_seat(draft: &mut Draft, rules: &GeneratorRules, id: ProvinceId, dice: &mut Dice) -> bool {
    let crowded = draft.neighbours(id).any(|near| draft[near].tenant == Some(Tenant::Seat));
    let dry = draft.neighbours(id).filter(|&near| draft[near].terrain != Terrain::Sea).count();
    if !draft[id].is_vacant() || crowded || dry < LEAST_DRY_NEIGHBOURS {
        return false;
    }
    let mut vacant: Vec<_> = draft.neighbours(id).filter(|&near| draft[near].is_vacant()).collect();
    // The innermost are taken, which leaves the outer ones to the seats still to come.
    vacant.sort();
    let [first, second, ..] = vacant[..] else { return false };
    let (den, camp) =
        if draft[second].terrain == Terrain::Forest { (second, first) } else { (first, second) };
    let outlaws = dice.chance(rules.outlaw_camp_chance);
    draft[den].tenant = Some(Tenant::Site(SiteKind::WolfDen));
    draft[camp].tenant =
        Some(Tenant::Site(if outlaws { SiteKind::OutlawCamp } else { SiteKind::BanditCamp }));
    draft[id].tenant = Some(Tenant::Seat);
    if !rules.seat_terrains.contains(&draft[id].terrain) {
        draft[id].terrain = rules.seat_terrains[0];
    }
    true
}

/// Lays roads from the seat that was surveyed to the nearest earlier ones, where the way is dry.
fn build_roads(draft: &mut Draft, rules: &GeneratorRules, survey: &Survey, dice: &mut Dice) {
    let seats = (1..survey.steps.len())
        .filter(|&step| draft[survey.steps[step].province].tenant == Some(Tenant::Seat));
    let dry = |way: &Vec<ProvinceId>| way.iter().all(|&id| draft[id].terrain != Terrain::Sea);
    let ways: Vec<_> = seats
        .map(|step| survey.way_back(step))
        .filter(dry)
        .take(rules.road_chances.len())
        .collect();
    for (way, &chance) in ways.iter().zip(&rules.road_chances) {
        if dice.chance(chance) {
            way.windows(2).for_each(|leg| draft.mark(leg[0], leg[1], |link| link.road = true));
        }
    }
}

/// A breadth-first look around one plot, whose buffers serve for every seat in turn.
struct Survey {
    steps: Vec<Step>,
    /// All false between surveys.
    seen: Vec<bool>,
}

#[derive(Clone, Copy)]
struct Step {
    province: ProvinceId,
    distance: u32,
    /// The place in the survey of the step before.
    previous: Option<usize>,
}

impl Survey {
    fn spread(&mut self, draft: &Draft, from: ProvinceId, reach: u32) {
        self.steps.clear();
        self.steps.push(Step { province: from, distance: 0, previous: None });
        self.seen[from.index()] = true;
        let mut next = 0;
        while let Some(&here) = self.steps.get(next).filter(|step| step.distance < reach) {
            for province in draft.neighbours(here.province) {
                if !std::mem::replace(&mut self.seen[province.index()], true) {
                    self.steps.push(Step {
                        province,
                        distance: here.distance + 1,
                        previous: Some(next),
                    });
                }
            }
            next += 1;
        }
        self.steps.iter().for_each(|step| self.seen[step.province.index()] = false);
    }

    fn way_back(&self, step: usize) -> Vec<ProvinceId> {
        let steps = std::iter::successors(Some(step), |&step| self.steps[step].previous);
        steps.map(|step| self.steps[step].province).collect()
    }
}
