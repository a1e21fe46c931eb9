//! The ruleset's `[castle]` table.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Role;
use super::limits::*;
use crate::{Fixed, Invalid, Key, within};

/// Every number of a castle battle that belongs to no unit or piece.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[schema(as = CastleTuning)]
pub struct Tuning {
    pub swordsmen: Vec<Key>,
    pub pikemen: Vec<Key>,
    pub clock: Clock,
    pub deployment: Deployment,
    pub path: Path,
    pub chase: Chase,
    pub front: Front,
    pub combat: Combat,
    pub hit_chance: HitChance,
    pub fire: Fire,
    pub projectiles: BTreeMap<Key, Fixed>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = CastleClock)]
pub struct Clock {
    pub tick_seconds: Fixed,
    pub limit_seconds: Fixed,
    pub capture_seconds: Fixed,
    pub fill_seconds: Fixed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = CastleDeployment)]
pub struct Deployment {
    pub depth: u32,
    pub per_tile: u32,
    pub spacing: u32,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = CastleRow)]
pub struct Row {
    pub roles: Vec<Role>,
    pub group: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = CastlePath)]
pub struct Path {
    pub ditch_cost: Fixed,
    pub shallow_moat_cost: Fixed,
    pub moat_cost: Fixed,
    pub piece_cost: Fixed,
    pub hp_per_cost: u32,
    pub ditch_speed: Fixed,
    pub moat_speed: Fixed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = CastleChase)]
pub struct Chase {
    pub commanders: u32,
    pub attackers: u32,
    pub defenders: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = CastleFront)]
pub struct Front {
    pub share: Fixed,
    pub near: Fixed,
    pub margin: Fixed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = CastleCombat)]
pub struct Combat {
    pub reach: Fixed,
    pub height_range: Fixed,
    pub cover: Fixed,
    pub pikeman_armour_cap: Fixed,
    pub armour_cap: Fixed,
    pub siege_splash: Fixed,
    pub shooter_weight: Fixed,
    pub scatter: Fixed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = CastleHitChance)]
pub struct HitChance {
    pub ground: Fixed,
    pub elevated: Fixed,
    pub tower: Fixed,
    pub siege: Fixed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = CastleFire)]
pub struct Fire {
    pub shot_seconds: Fixed,
    pub shot_share: Fixed,
    pub shot_radius: Fixed,
    pub trap_seconds: Fixed,
    pub trap_share: Fixed,
    pub trap_radius: Fixed,
}

impl Tuning {
    /// `seconds` as whole ticks: rounded half up, and at least one.
    pub(super) fn ticks(&self, seconds: Fixed) -> u32 {
        let tick = self.clock.tick_seconds.millionths();
        ((2 * seconds.millionths() + tick) / (2 * tick)).max(1) as u32
    }

    pub(super) fn check_projectile(&self, name: &Key) -> Result<(), Invalid> {
        if self.projectiles.contains_key(name) {
            return Ok(());
        }
        Err(Invalid::unknown("projectile", "projectile", name, self.projectiles.keys()))
    }

    pub(super) fn check(&self) -> Result<(), Invalid> {
        self.check_decimals()?;
        self.check_counts()?;
        if self.ticks(self.clock.limit_seconds) > MAX_TICKS {
            let message =
                format!("a battle has at most {MAX_TICKS} ticks: lower this, or lengthen the tick");
            return Err(Invalid::new("clock.limit_seconds", message));
        }
        for role in Role::ALL {
            let rows = self.deployment.rows.iter().filter(|row| row.roles.contains(&role)).count();
            if rows != 1 {
                let message =
                    format!("the role {:?} is in {rows} rows: put it in one", role.name());
                return Err(Invalid::new("deployment.rows", message));
            }
        }
        Ok(())
    }

    fn check_decimals(&self) -> Result<(), Invalid> {
        let Tuning { clock, path, front, combat, hit_chance, fire, .. } = self;
        let decimals = [
            ("clock.tick_seconds", clock.tick_seconds, RATE),
            ("clock.limit_seconds", clock.limit_seconds, SECONDS),
            ("clock.capture_seconds", clock.capture_seconds, SECONDS),
            ("clock.fill_seconds", clock.fill_seconds, SECONDS),
            ("path.ditch_cost", path.ditch_cost, RATE),
            ("path.shallow_moat_cost", path.shallow_moat_cost, RATE),
            ("path.moat_cost", path.moat_cost, RATE),
            ("path.piece_cost", path.piece_cost, RATE),
            ("path.ditch_speed", path.ditch_speed, RATE),
            ("path.moat_speed", path.moat_speed, RATE),
            ("front.share", front.share, SHARE),
            ("front.near", front.near, FACTOR),
            ("front.margin", front.margin, FACTOR),
            ("combat.reach", combat.reach, DISTANCE),
            ("combat.height_range", combat.height_range, DISTANCE),
            ("combat.cover", combat.cover, SHARE),
            ("combat.pikeman_armour_cap", combat.pikeman_armour_cap, SHARE),
            ("combat.armour_cap", combat.armour_cap, SHARE),
            ("combat.siege_splash", combat.siege_splash, FACTOR),
            ("combat.shooter_weight", combat.shooter_weight, SHARE),
            ("combat.scatter", combat.scatter, DISTANCE),
            ("hit_chance.ground", hit_chance.ground, SHARE),
            ("hit_chance.elevated", hit_chance.elevated, SHARE),
            ("hit_chance.tower", hit_chance.tower, SHARE),
            ("hit_chance.siege", hit_chance.siege, SHARE),
            ("fire.shot_seconds", fire.shot_seconds, SECONDS),
            ("fire.shot_share", fire.shot_share, FACTOR),
            ("fire.shot_radius", fire.shot_radius, DISTANCE),
            ("fire.trap_seconds", fire.trap_seconds, SECONDS),
            ("fire.trap_share", fire.trap_share, FACTOR),
            ("fire.trap_radius", fire.trap_radius, DISTANCE),
        ];
        decimals.into_iter().try_for_each(|(key, value, span)| within(key, value, span))?;
        let mut speeds = self.projectiles.iter();
        speeds
            .try_for_each(|(name, &speed)| within(format_args!("projectiles.{name}"), speed, RATE))
    }

    fn check_counts(&self) -> Result<(), Invalid> {
        let Tuning { deployment, chase, path, .. } = self;
        let counts = [
            ("deployment.depth", deployment.depth, 1..=MAX_SIZE),
            ("deployment.per_tile", deployment.per_tile, 1..=MAX_SLOTS_PER_TILE),
            ("deployment.spacing", deployment.spacing, 1..=MAX_SIZE),
            ("path.hp_per_cost", path.hp_per_cost, 1..=1000),
            ("chase.commanders", chase.commanders, 0..=MAX_SIZE),
            ("chase.attackers", chase.attackers, 0..=MAX_SIZE),
            ("chase.defenders", chase.defenders, 0..=MAX_SIZE),
        ];
        counts.into_iter().try_for_each(|(key, value, span)| within(key, value, span))?;
        within("deployment.rows", deployment.rows.len(), 1..=MAX_SIZE as usize)?;
        deployment.rows.iter().enumerate().try_for_each(|(n, row)| {
            within(format_args!("deployment.rows.{n}.group"), row.group, 1..=1000)
        })
    }
}
