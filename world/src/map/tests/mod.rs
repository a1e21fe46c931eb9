//! Movement over small hand-written maps, under the default rules.

mod collisions;
mod costs;
mod geography;
mod routes;

use serde::Deserialize;

use super::*;
use crate::base::Name;
use crate::base::ProvinceId;

const MINUTE: u64 = 60_000;
const TURN: u64 = 60 * MINUTE;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Defaults {
    pub movement: MovementRules,
    pub generator: GeneratorRules,
}

pub(super) fn defaults() -> Defaults {
    toml::from_str(DEFAULT_RULES).unwrap()
}

/// The gait of units with these `march` blocks, less the chassis.
fn gait(blocks: &[&str]) -> Gait {
    let read =
        |block| toml::from_str(&format!("chassis = 1\n{block}").replace("; ", "\n")).unwrap();
    Gait::of(&blocks.iter().map(read).collect::<Vec<Marching>>())
}

fn lands(terrains: &[Terrain], links: &[(u32, u32)], roads: &[(u32, u32)]) -> Vec<Land> {
    let land = |(index, &terrain)| Land {
        name: Name::new(&format!("P{index}")).unwrap(),
        terrain,
        x: 0,
        y: 0,
        links: Vec::new(),
    };
    let mut lands: Vec<Land> = terrains.iter().enumerate().map(land).collect();
    for (pairs, road) in [(links, false), (roads, true)] {
        for &(from, to) in pairs {
            lands[from as usize].links.push(Link { to: ProvinceId(to), road, river: false });
        }
    }
    lands
}

/// A map, and how its provinces stand.
struct Country {
    map: Map,
    rules: MovementRules,
    enemy: Vec<u32>,
    snow: Vec<u32>,
}

impl Country {
    fn new(map: Map) -> Country {
        Country { map, rules: defaults().movement, enemy: Vec::new(), snow: Vec::new() }
    }

    fn ask<T>(&self, gait: Gait, question: impl FnOnce(&Traveller) -> T) -> T {
        let ground = |id: ProvinceId| Ground {
            enemy: self.enemy.contains(&id.0),
            snow: self.snow.contains(&id.0),
        };
        question(&Traveller {
            map: &self.map,
            rules: &self.rules,
            gait,
            turn_millis: TURN,
            ground: &ground,
        })
    }

    fn route(&self, gait: Gait, from: u32, to: u32) -> Option<Vec<u32>> {
        let route = self.ask(gait, |army| army.route(ProvinceId(from), ProvinceId(to)))?;
        Some(route.into_iter().map(|id| id.0).collect())
    }

    /// The time to march through these provinces in turn.
    fn millis(&self, gait: Gait, way: &[u32]) -> Option<u64> {
        self.ask(gait, |army| {
            way.windows(2).map(|leg| army.leg_millis(ProvinceId(leg[0]), ProvinceId(leg[1]))).sum()
        })
    }
}

#[test]
fn the_default_rules_pass_their_checks() {
    assert_eq!(defaults().movement.check(), Ok(()));
    assert_eq!(defaults().generator.check(), Ok(()));
}

#[test]
fn rules_that_would_make_a_leg_free_or_overflow_are_refused() {
    for (good, bad, key) in [
        ("least_cost = 2", "least_cost = 0", "movement.least_cost"),
        ("swamp = 7", "swamp = 4000000000", "movement.cost.swamp"),
        ("snow_surcharge = 1", "snow_surcharge = 4294967295", "movement.snow_surcharge"),
        ("push_divisor = 10", "push_divisor = 0", "movement.push_divisor"),
    ] {
        let rules: Defaults = toml::from_str(&DEFAULT_RULES.replace(good, bad)).unwrap();
        assert_eq!(rules.movement.check().unwrap_err().key, key);
    }
}
