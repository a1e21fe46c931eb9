//! The quickest way between two provinces.
//!
//! This is A*. It remembers only the provinces that it reaches, so its cost follows the length of
//! the march and not the size of the map.

use std::cmp::Reverse;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BinaryHeap};

use super::point::SPACING;
use super::{Ground, Terrain, Traveller};
use crate::base::ProvinceId;

/// The length of a journey. Of two that take equally long, the one with fewer legs is shorter.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Length {
    millis: u64,
    legs: u64,
}

impl Length {
    fn plus(self, other: Length) -> Length {
        Length { millis: self.millis.saturating_add(other.millis), legs: self.legs + other.legs }
    }

    fn of_legs(legs: u64, millis_each: u64) -> Length {
        Length { millis: legs.saturating_mul(millis_each), legs }
    }
}

/// What a search knows of a province that it has reached.
#[derive(Clone, Copy)]
struct Visit {
    /// The best way here so far.
    length: Length,
    previous: ProvinceId,
    ground: Ground,
    /// Its neighbours have been examined, and the way here is final.
    settled: bool,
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
        let at_best = |here| Length::of_legs(self.map.fewest_steps(here, to), quickest);
        let at_worst =
            |here| Length::of_legs(self.map.distance(here, to) / SPACING as u64, slowest);
        let search = match self.search(from, to, &at_best, self.rules.search_limit) {
            Search::TooFar => self.search(from, to, &at_worst, u32::MAX),
            finished => finished,
        };
        match search {
            Search::Found(route) => Some(route),
            Search::CutOff | Search::TooFar => None,
        }
    }

    /// The times of the quickest leg there could be, and of the slowest that is free of snow.
    fn leg_millis_range(&self) -> (u64, u64) {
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

    /// Finds the quickest route if `remaining` never overestimates what is left of the journey.
    fn search(
        &self,
        from: ProvinceId,
        to: ProvinceId,
        remaining: &dyn Fn(ProvinceId) -> Length,
        mut limit: u32,
    ) -> Search {
        let reach = |province, length, previous| Visit {
            length,
            previous,
            ground: (self.ground)(province),
            settled: false,
        };
        let mut visits = BTreeMap::from([(from, reach(from, Length::default(), from))]);
        // Fewer legs break ties, so that all the best ways into a province are seen before it settles.
        let mut frontier = BinaryHeap::from([Reverse((Length::default(), 0, from))]);
        while let Some(Reverse((_, _, here))) = frontier.pop() {
            let Some(visit) = visits.get_mut(&here).filter(|visit| !visit.settled) else {
                continue;
            };
            visit.settled = true;
            let Visit { length: so_far, ground, .. } = *visit;
            if here == to {
                return Search::Found(retrace(&visits, from, to));
            }
            if limit == 0 {
                return Search::TooFar;
            }
            limit -= 1;
            for link in &self.map.land(here).links {
                let unreached = Length { millis: u64::MAX, legs: u64::MAX };
                let next = match visits.entry(link.to) {
                    Entry::Occupied(known) if known.get().settled => continue,
                    entry => entry.or_insert_with(|| reach(link.to, unreached, here)),
                };
                let cost = self.half_cost(here, ground, link.road)
                    + self.half_cost(link.to, next.ground, link.road);
                let length = so_far.plus(Length::of_legs(1, self.millis_for(cost)));
                if (length, here) < (next.length, next.previous) {
                    (next.length, next.previous) = (length, here);
                    frontier.push(Reverse((length.plus(remaining(link.to)), length.legs, link.to)));
                }
            }
        }
        Search::CutOff
    }
}

fn retrace(
    visits: &BTreeMap<ProvinceId, Visit>,
    from: ProvinceId,
    to: ProvinceId,
) -> Vec<ProvinceId> {
    let backwards = std::iter::successors(Some(to), |here| Some(visits[here].previous));
    let mut route: Vec<_> = backwards.take_while(|&here| here != from).collect();
    route.reverse();
    route
}
