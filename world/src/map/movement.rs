//! What a leg between two provinces costs, and how long it takes.

use holdfast_battle::{Invalid, within};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Gait, Map, PerTerrain, Terrain};
use crate::base::ProvinceId;

/// The ruleset's `[movement]` table. Every cost is for half a leg: leaving or entering a province.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MovementRules {
    /// The cost of each terrain on foot.
    pub cost: PerTerrain<u32>,
    /// The cost of each terrain to flyers.
    pub flying_cost: PerTerrain<u32>,
    /// Added in an enemy's province.
    pub enemy_surcharge: u32,
    /// Added in an enemy's province instead, for stealthy troops.
    pub stealthy_enemy_surcharge: u32,
    /// Added under snow, for troops without snow move.
    pub snow_surcharge: u32,
    /// Taken off both halves of a leg by road.
    pub road_discount: u32,
    /// Taken off in a terrain for which the troops have survival.
    pub survival_discount: u32,
    /// No half costs less.
    pub least_cost: u32,
    /// Armies that meet head on slip past if each one's chassis is under its roll of 0 to this.
    pub slip_roll: u32,
    /// An army's push is its chassis divided by this, plus an open-ended roll of its chassis.
    pub push_divisor: u32,
    /// How many provinces the search for the quickest route examines before it settles for a direct one.
    pub search_limit: u32,
}

impl MovementRules {
    /// Refuses values that would make a leg free or overflow. Keys start with `movement.`.
    pub fn check(&self) -> Result<(), Invalid> {
        const DEAREST: u32 = 1_000_000;
        for terrain in Terrain::ALL {
            within(format_args!("movement.cost.{terrain}"), self.cost[terrain], 0..=DEAREST)?;
            within(
                format_args!("movement.flying_cost.{terrain}"),
                self.flying_cost[terrain],
                0..=DEAREST,
            )?;
        }
        within("movement.enemy_surcharge", self.enemy_surcharge, 0..=DEAREST)?;
        within("movement.stealthy_enemy_surcharge", self.stealthy_enemy_surcharge, 0..=DEAREST)?;
        within("movement.snow_surcharge", self.snow_surcharge, 0..=DEAREST)?;
        within("movement.road_discount", self.road_discount, 0..=DEAREST)?;
        within("movement.survival_discount", self.survival_discount, 0..=DEAREST)?;
        within("movement.least_cost", self.least_cost, 1..=DEAREST)?;
        within("movement.push_divisor", self.push_divisor, 1..=u32::MAX)?;
        within("movement.search_limit", self.search_limit, 100..=u32::MAX)
    }

    /// The cost of entering or leaving one province.
    pub(super) fn half_cost(
        &self,
        gait: Gait,
        terrain: Terrain,
        ground: Ground,
        road: bool,
    ) -> u32 {
        let when = |applies: bool, amount: u32| if applies { amount } else { 0 };
        let base = if gait.flying { self.flying_cost[terrain] } else { self.cost[terrain] };
        let enemy = if gait.stealth { self.stealthy_enemy_surcharge } else { self.enemy_surcharge };
        let surcharge =
            when(ground.enemy, enemy) + when(ground.snow && !gait.snow_move, self.snow_surcharge);
        let discount =
            when(road, self.road_discount) + when(gait.survives(terrain), self.survival_discount);
        (base + surcharge).saturating_sub(when(!gait.flying, discount)).max(self.least_cost)
    }
}

/// How a province stands just now, for one traveller.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ground {
    /// It is held by the traveller's enemy. Unowned land is not.
    pub enemy: bool,
    /// It lies under snow.
    pub snow: bool,
}

/// A body of troops looking at the map.
#[derive(Clone, Copy)]
pub struct Traveller<'a> {
    /// Where it travels.
    pub map: &'a Map,
    /// What travel costs.
    pub rules: &'a MovementRules,
    /// How it marches.
    pub gait: Gait,
    /// The length of a turn.
    pub turn_millis: u64,
    /// How each province stands for it.
    pub ground: &'a dyn Fn(ProvinceId) -> Ground,
}

impl Traveller<'_> {
    /// The cost of leaving `from` and entering `to`, if they are linked.
    pub fn leg_cost(&self, from: ProvinceId, to: ProvinceId) -> Option<u32> {
        let road = self.map.link(from, to)?.road;
        let half = |province| self.half_cost(province, (self.ground)(province), road);
        Some(half(from) + half(to))
    }

    /// How long that leg takes, if the provinces are linked and the troops can move.
    pub fn leg_millis(&self, from: ProvinceId, to: ProvinceId) -> Option<u64> {
        let cost = self.leg_cost(from, to)?;
        (self.gait.map_move > 0).then(|| self.millis_for(cost))
    }

    pub(super) fn half_cost(&self, province: ProvinceId, ground: Ground, road: bool) -> u32 {
        self.rules.half_cost(self.gait, self.map.land(province).terrain, ground, road)
    }

    /// The time that mobile troops take over a leg of that cost: never more than a turn.
    pub(super) fn millis_for(&self, cost: u32) -> u64 {
        self.pace()(cost)
    }

    /// [`millis_for`](Self::millis_for), for any number of legs.
    pub(super) fn pace(&self) -> impl Fn(u32) -> u64 + use<> {
        let map_move = u64::from(self.gait.map_move);
        // The turn is split so that no product can overflow.
        let (each, left) = (self.turn_millis / map_move, self.turn_millis % map_move);
        move |cost| {
            let cost = u64::from(cost).min(map_move);
            each * cost + if left == 0 { 0 } else { (left * cost).div_ceil(map_move) }
        }
    }
}
