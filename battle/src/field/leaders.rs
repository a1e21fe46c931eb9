//! Leaders: their levels, attributes, promotions, titles and loyalty.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::bonus::{Bonus, check_shared};
use super::limits::{amount, each, ladder, points};
use super::rules::{check_earned, check_names, rung};
use super::tuning::PerClass;
use super::{Leader, Rules};
use crate::{Dice, Fixed, Invalid, Key, within};

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = FieldLeadership)]
pub(super) struct Leadership {
    pub leaderless_command: u32,
    pub rally_die: u32,
    loyalty: u32,
    most_virtues: u32,
    most_flaws: u32,
    levels: BTreeMap<Key, LeaderLevel>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = FieldLeaderLevel)]
struct LeaderLevel {
    xp: u32,
    command: u32,
    rally: u32,
}

/// A kind of commander, an attribute, a leader's promotion or a title.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = FieldTrait)]
pub(super) struct Trait {
    flaw: bool,
    command: i32,
    rally: i32,
    loyalty: i32,
    balks_always: bool,
    balks_above: Option<Fixed>,
    balks_below: Option<Fixed>,
    pub all: Bonus,
    pub only: PerClass<Bonus>,
}

/// What a leader's level and traits add up to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = FieldStanding)]
pub struct Standing {
    /// The level's name, such as `novice`.
    pub level: Key,
    /// Its place among the levels, from 1. Each level past the first brings a promotion.
    pub rank: u32,
    /// How many companies the leader can control.
    pub command: u32,
    /// Rally attempts in each round.
    pub rally: u32,
    /// The chance in 100 of obeying an order that goes against the grain.
    pub loyalty: u32,
}

impl Leadership {
    pub fn check(&self) -> Result<(), Invalid> {
        within("rally_die", self.rally_die, 1..=100)?;
        within("loyalty", self.loyalty, 0..=100)?;
        amount("most_virtues", self.most_virtues)?;
        amount("most_flaws", self.most_flaws)?;
        each("levels", &self.levels, |level| amount("rally", level.rally))?;
        ladder("levels", self.levels.iter().map(|(name, level)| (name, level.xp)))
    }
}

impl Trait {
    pub fn check(&self) -> Result<(), Invalid> {
        points("command", self.command)?;
        points("rally", self.rally)?;
        points("loyalty", self.loyalty)?;
        for (key, ratio) in [("balks_above", self.balks_above), ("balks_below", self.balks_below)] {
            within(key, ratio.unwrap_or_default(), Fixed::ZERO..=Fixed::whole(100))?;
        }
        check_shared(&self.all, &self.only)
    }

    fn balks(&self, own: u64, foe: Option<u64>) -> bool {
        let against = |foe| {
            self.balks_above.is_some_and(|ratio| foe > ratio.floor_of(own))
                || self.balks_below.is_some_and(|ratio| foe < ratio.ceil_of(own))
        };
        self.balks_always || foe.is_some_and(against)
    }
}

impl Rules {
    /// What a leader's level and traits add up to. Names that these rules lack count for nothing.
    pub fn standing(&self, leader: &Leader) -> Standing {
        let leaders = &self.tuning.leaders;
        let (name, level, rank) = rung(&leaders.levels, leader.xp, |level| level.xp);
        let total = |base: u32, part: fn(&Trait) -> i32| {
            let sum: i64 = self.traits(leader).map(|(_, held)| i64::from(part(held))).sum();
            (i64::from(base) + sum).clamp(0, u32::MAX.into()) as u32
        };
        Standing {
            level: name.clone(),
            rank,
            command: total(level.command, |held| held.command),
            rally: total(level.rally, |held| held.rally),
            loyalty: total(leaders.loyalty, |held| held.loyalty).min(100),
        }
    }

    /// The trait that calls for a loyalty check when a leader of `own` men is given an order,
    /// against `foe` men if it leads to a fight.
    pub fn scruple<'a>(
        &'a self,
        leader: &'a Leader,
        own: u64,
        foe: Option<u64>,
    ) -> Option<&'a Key> {
        self.traits(leader).find(|(_, held)| held.balks(own, foe)).map(|(name, _)| name)
    }

    /// The attributes of a new leader: some virtues, then some flaws.
    pub fn roll_attributes(&self, dice: &mut Dice) -> Vec<Key> {
        let leaders = &self.tuning.leaders;
        let mut rolled = Vec::new();
        for (flaw, most) in [(false, leaders.most_virtues), (true, leaders.most_flaws)] {
            let of_kind = self.tuning.attributes.iter().filter(|(_, held)| held.flaw == flaw);
            let mut names: Vec<&Key> = of_kind.map(|(name, _)| name).collect();
            dice.shuffle(&mut names);
            let count = dice.between(0, most.into()) as usize;
            rolled.extend(names.into_iter().take(count).cloned());
        }
        rolled
    }

    /// The units that `field.commanders` describes.
    pub fn commanders(&self) -> impl Iterator<Item = &Key> {
        self.tuning.commanders.keys()
    }

    /// Every attribute that a leader can have.
    pub fn attributes(&self) -> impl Iterator<Item = &Key> {
        self.tuning.attributes.keys()
    }

    /// Every promotion that a leader can take.
    pub fn leader_promotions(&self) -> impl Iterator<Item = &Key> {
        self.tuning.leader_promotions.keys()
    }

    /// Every title that a lord can grant.
    pub fn titles(&self) -> impl Iterator<Item = &Key> {
        self.tuning.titles.keys()
    }

    /// Checks that these rules know all of a leader's traits, and that its promotions are earned.
    pub fn check_leader(&self, leader: &Leader) -> Result<(), Invalid> {
        if let Some(unit) = &leader.unit
            && !self.tuning.commanders.contains_key(unit)
        {
            return Err(Invalid::unknown("unit", "commander", unit, self.commanders()));
        }
        check_names("attributes", "attribute", &leader.attributes, || self.attributes())?;
        check_names("titles", "title", &leader.titles, || self.titles())?;
        let promotions = &leader.promotions;
        check_names("promotions", "leader's promotion", promotions, || self.leader_promotions())?;
        let standing = self.standing(leader);
        check_earned(promotions, &standing.level, standing.rank)
    }

    pub(super) fn traits<'a>(
        &'a self,
        leader: &'a Leader,
    ) -> impl Iterator<Item = (&'a Key, &'a Trait)> {
        let tuning = &self.tuning;
        [
            (leader.unit.as_slice(), &tuning.commanders),
            (&leader.attributes[..], &tuning.attributes),
            (&leader.promotions[..], &tuning.leader_promotions),
            (&leader.titles[..], &tuning.titles),
        ]
        .into_iter()
        .flat_map(|(names, table)| names.iter().filter_map(|name| table.get_key_value(name)))
    }
}
