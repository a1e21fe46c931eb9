//! The quickest way between two provinces.
//!
//! This is A*. It touches only the provinces that it reaches, so its cost follows the length of
//! the march and not the size of the map.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::point::SPACING;
use super::{Ground, Terrain, Traveller};
use crate::base::ProvinceId;

/// No map has so many provinces that an index, or the legs of a route, would need more bits.
const BITS: u32 = 21;
const MOST: u32 = (1 << BITS) - 1;

thread_local! {
    /// Each search marks its own visits, so none has to clear what the last one left.
    static VISITS: RefCell<(u64, Vec<Visit>)> = const { RefCell::new((0, Vec::new())) };
}

/// What a search knows of a province that it has reached.
#[derive(Clone, Copy, Default)]
struct Visit {
    /// The search's mark, or one more once the way here is final.
    mark: u64,
    /// The best way here so far. Of two that take equally long, the one with fewer legs is better.
    millis: u64,
    legs: u32,
    previous: u32,
    /// How many more legs it is thought to take.
    ahead: u32,
    /// Its terrain and ground, as a place in [`Traveller::half_costs`].
    footing: u8,
}

/// How the rest of a journey is reckoned: a leg for each `stride` of the straight distance.
#[derive(Clone, Copy)]
struct Reckoning {
    stride: u64,
    rounds_up: bool,
    leg_millis: u64,
}

enum Search {
    Found(Vec<ProvinceId>),
    CutOff,
    TooFar,
}

impl Traveller<'_> {
    /// The provinces to pass on the quickest way from `from` to `to`, without `from`: none at all
    /// if they are the same. There is no route if no links join them or the troops are immobile.
    ///
    /// Among equally quick routes the one with the fewest legs wins, then the one that enters each
    /// province, from the last backwards, from the lowest id. Coordinates never affect the choice,
    /// unless `to` is so far that [`search_limit`](super::MovementRules::search_limit) provinces
    /// are examined first: then the route is a direct one, which may be slower.
    pub fn route(&self, from: ProvinceId, to: ProvinceId) -> Option<Vec<ProvinceId>> {
        if from == to {
            return Some(Vec::new());
        }
        if self.gait.map_move == 0 {
            return None;
        }
        let (quickest, slowest) = self.leg_millis_range();
        let at_best =
            Reckoning { stride: self.map.link_bound(), rounds_up: true, leg_millis: quickest };
        let at_worst = Reckoning { stride: SPACING as u64, rounds_up: false, leg_millis: slowest };
        let search = VISITS.with_borrow_mut(|(mark, visits)| {
            visits.resize(visits.len().max(self.map.len()), Visit::default());
            let mut search = |reckoning, limit| {
                *mark += 2;
                self.search([from, to].map(|id| id.index()), reckoning, limit, *mark, visits)
            };
            match search(at_best, self.rules.search_limit) {
                Search::TooFar => search(at_worst, u32::MAX),
                finished => finished,
            }
        });
        match search {
            Search::Found(route) => Some(route),
            Search::CutOff | Search::TooFar => None,
        }
    }

    /// The times of the quickest leg there could be, and of the slowest that is free of snow.
    pub(super) fn leg_millis_range(&self) -> (u64, u64) {
        let legs = |ground, road| {
            let half = move |terrain| self.rules.half_cost(self.gait, terrain, ground, road);
            Terrain::ALL.into_iter().map(move |terrain| self.millis_for(2 * half(terrain)))
        };
        let hostile = Ground { enemy: true, snow: false };
        (
            legs(Ground::default(), true).fold(u64::MAX, u64::min),
            legs(hostile, false).fold(0, u64::max),
        )
    }

    /// The cost of half a leg on each [`footing`], off a road and on one.
    fn half_costs(&self) -> [[u32; 2]; 4 * Terrain::ALL.len()] {
        let mut costs = [[0; 2]; 4 * Terrain::ALL.len()];
        for terrain in Terrain::ALL {
            for (enemy, snow) in [(false, false), (false, true), (true, false), (true, true)] {
                let ground = Ground { enemy, snow };
                costs[usize::from(footing(terrain, ground))] = [false, true]
                    .map(|road| self.rules.half_cost(self.gait, terrain, ground, road));
            }
        }
        costs
    }

    /// Finds the quickest route if `reckoning` never overestimates what is left of the journey.
    fn search(
        &self,
        [from, to]: [usize; 2],
        reckoning: Reckoning,
        mut limit: u32,
        mark: u64,
        visits: &mut [Visit],
    ) -> Search {
        let (network, costs, leg_millis) = (self.map.network(), self.half_costs(), self.pace());
        let (goal, settled) = (network.nodes[to].point, mark + 1);
        let reach = |province: usize| {
            let (node, ground) =
                (&network.nodes[province], (self.ground)(ProvinceId(province as u32)));
            let (ahead, footing) =
                (reckoning.legs(node.point.distance(goal)), footing(node.terrain, ground));
            Visit { mark, millis: u64::MAX, legs: u32::MAX, previous: 0, ahead, footing }
        };
        visits[from] = Visit { millis: 0, legs: 0, ..reach(from) };
        let mut frontier = BinaryHeap::from([Reverse(from as u128)]);
        while let Some(Reverse(rank)) = frontier.pop() {
            let here = (rank as u32 & MOST) as usize;
            if std::mem::replace(&mut visits[here].mark, settled) == settled {
                continue;
            } else if here == to {
                return Search::Found(retrace(visits, from, to));
            } else if limit == 0 {
                return Search::TooFar;
            }
            limit -= 1;
            let Visit { millis: so_far, legs, footing, .. } = visits[here];
            for (there, road) in network.links(here) {
                let next = &mut visits[there];
                if next.mark == settled {
                    continue;
                } else if next.mark != mark {
                    *next = reach(there);
                }
                let cost =
                    costs[usize::from(footing)][road] + costs[usize::from(next.footing)][road];
                let way = (so_far.saturating_add(leg_millis(cost)), legs + 1);
                if way < (next.millis, next.legs) {
                    (next.millis, next.legs, next.previous) = (way.0, way.1, here as u32);
                    frontier.push(Reverse(reckoning.rank(next, there)));
                } else if way == (next.millis, next.legs) {
                    next.previous = next.previous.min(here as u32);
                }
            }
        }
        Search::CutOff
    }
}

impl Reckoning {
    fn legs(self, distance: u64) -> u32 {
        let legs =
            if self.rounds_up { distance.div_ceil(self.stride) } else { distance / self.stride };
        legs.min(MOST.into()) as u32
    }

    /// A visit's place in the frontier, as one number: by the time and then the legs of the whole
    /// journey, by the legs so far, and by the province. Fewer legs come first, so that all the best
    /// ways into a province are seen before it settles.
    fn rank(self, visit: &Visit, province: usize) -> u128 {
        let millis =
            visit.millis.saturating_add(self.leg_millis.saturating_mul(visit.ahead.into()));
        let legs = u64::from(visit.legs + visit.ahead) << BITS | u64::from(visit.legs);
        u128::from(millis) << u64::BITS | u128::from(legs << BITS | province as u64)
    }
}

fn footing(terrain: Terrain, ground: Ground) -> u8 {
    terrain as u8 * 4 + u8::from(ground.enemy) * 2 + u8::from(ground.snow)
}

fn retrace(visits: &[Visit], from: usize, to: usize) -> Vec<ProvinceId> {
    let backwards = std::iter::successors(Some(to), |here| Some(visits[*here].previous as usize));
    let backwards = backwards.take_while(|&here| here != from).map(|here| ProvinceId(here as u32));
    let mut route: Vec<_> = backwards.collect();
    route.reverse();
    route
}
