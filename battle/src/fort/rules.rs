//! The rule data of fort battles, and its checks.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Fixed, Invalid, Key, within};

/// The most Strength or Toughness that anything has, however many its men.
pub(super) const GREATEST: Fixed = Fixed::whole(1_000_000);
/// The least Toughness that anything starts with.
pub(super) const LEAST: Fixed = Fixed::from_millionths(1);
/// The limit of every whole number in the rules and of Speed, Morale and Range.
pub(super) const MOST: u32 = 1000;

/// The ruleset's `[fort]` table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[schema(as = FortTuning)]
pub struct Tuning {
    /// The most rounds that a battle lasts.
    pub rounds: u32,
    /// The most units on one side.
    pub unit_limit: u32,
    /// An attack hits when its modified roll is over this.
    pub hit_over: u32,
    /// Morale that a hit costs its target.
    pub morale_per_hit: u32,
    /// A body under this share of its target's size costs it no Morale and cannot rout it.
    pub daunting_share: Fixed,
    /// Added to the roll for each point by which the striker outranges its target.
    pub range_bonus: u32,
    /// Taken from the roll for each point by which the striker is outranged.
    pub range_penalty: u32,
    /// Rounds that a spent unit needs to recuperate.
    pub rest_rounds: u32,
    /// Taken from the roll for each round that a spent unit has been pressed on.
    pub pressed_penalty: u32,
    /// Morale that each such round costs.
    pub pressed_morale: u32,
    /// Morale that a unit must have lost before it can be forced to rout.
    pub rout_after_loss: u32,
    /// A forced rout needs a roll over this times the target's Morale.
    pub rout_per_morale: u32,
    /// Morale that a garrison loses for each month cut off.
    pub morale_per_month: u32,
    /// The Speed from which a unit counts as fast.
    pub fast_speed: u32,
    /// The men in a unit given by its stats alone.
    pub stated_men: u32,
    /// The formations that units may take.
    pub formations: BTreeMap<Key, Formation>,
    /// The kinds of fort.
    pub kinds: BTreeMap<Key, FortKind>,
    /// What a fort can be fitted with.
    pub artillery: BTreeMap<Key, Artillery>,
}

/// What a formation adds to and takes from attack rolls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
#[schema(as = FortFormation)]
pub struct Formation {
    /// Added to its own rolls.
    pub attack: i32,
    /// Taken from rolls against it.
    pub defence: i32,
    /// Added to `defence` when the striker is fast.
    pub against_fast: i32,
    /// Added to `defence` when the striker has Range.
    pub against_ranged: i32,
}

/// The walls of one kind of fort.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct FortKind {
    /// Its own Strength, before garrison and artillery.
    pub strength: Fixed,
    /// Its Toughness when whole.
    pub toughness: Fixed,
}

/// One piece of a fort's artillery.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[schema(as = FortArtillery)]
pub struct Artillery {
    /// Added to the fort's Strength.
    pub strength: Fixed,
    /// The Range that it gives the fort.
    pub range: u32,
}

/// A unit's `fort = {…}` block: the stats of a standard body of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[schema(as = FortUnit)]
pub struct Unit {
    /// The men in a standard body. Strength and Toughness grow and shrink with their number.
    pub men: u32,
    /// Toughness that a hit takes from its target.
    pub strength: Fixed,
    /// Damage that destroys it, and the rounds that it can fight without rest.
    pub toughness: Fixed,
    /// Range that it closes in a round.
    pub speed: u32,
    /// Hits that it takes before it runs.
    pub morale: u32,
    /// How far it strikes.
    pub range: u32,
}

impl Unit {
    /// The stats of a body of `men`.
    pub fn stats(&self, men: u32) -> Stats {
        let scaled = |stat| share(stat, men, self.men);
        Stats {
            strength: scaled(self.strength),
            toughness: scaled(self.toughness).max(LEAST),
            speed: self.speed,
            morale: self.morale,
            range: self.range,
        }
    }
}

/// `amount` times `part` over `whole`, at most [`GREATEST`].
pub(super) fn share(amount: Fixed, part: u32, whole: u32) -> Fixed {
    let millionths = i128::from(amount.millionths()) * i128::from(part) / i128::from(whole.max(1));
    Fixed::from_millionths(millionths.min(GREATEST.millionths().into()) as i64)
}

/// The five stats of a unit or a fort.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = FortStats)]
pub struct Stats {
    /// Toughness that a hit takes from its target.
    pub strength: Fixed,
    /// Damage that destroys it.
    pub toughness: Fixed,
    /// Range that it closes in a round.
    pub speed: u32,
    /// At 0 it runs or surrenders.
    pub morale: u32,
    /// How far it strikes.
    pub range: u32,
}

impl Stats {
    pub(super) fn check(&self) -> Result<(), Invalid> {
        within("strength", self.strength, Fixed::ZERO..=GREATEST)?;
        toughness("toughness", self.toughness, GREATEST)?;
        within("speed", self.speed, 0..=MOST)?;
        within("morale", self.morale, 1..=MOST)?;
        within("range", self.range, 0..=MOST)
    }
}

/// Checked rule data, ready to fight with.
#[derive(Clone, Debug)]
pub struct Rules {
    tuning: Tuning,
    units: BTreeMap<Key, Unit>,
}

impl Rules {
    /// Checks the `[fort]` table and the units' blocks. A fault's key is its place in the ruleset.
    pub fn new(tuning: Tuning, units: BTreeMap<Key, Unit>) -> Result<Rules, Invalid> {
        tuning.check().map_err(|fault| fault.under("fort"))?;
        for (name, unit) in &units {
            let Unit { men, strength, toughness, speed, morale, range } = *unit;
            within("men", men, 1..=u32::MAX)
                .and_then(|()| Stats { strength, toughness, speed, morale, range }.check())
                .map_err(|fault| fault.under(format_args!("units.{name}.fort")))?;
        }
        Ok(Rules { tuning, units })
    }

    /// The `[fort]` table.
    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    /// The units that fight in fort battles.
    pub fn units(&self) -> &BTreeMap<Key, Unit> {
        &self.units
    }

    /// What is left of `morale` after `months` cut off.
    pub fn starved(&self, morale: u32, months: u32) -> u32 {
        morale.saturating_sub(months.saturating_mul(self.tuning.morale_per_month))
    }
}

impl Tuning {
    fn check(&self) -> Result<(), Invalid> {
        for (key, value, least, most) in [
            ("rounds", self.rounds, 1, MOST),
            ("unit_limit", self.unit_limit, 1, 200),
            ("hit_over", self.hit_over, 0, 100),
            ("morale_per_hit", self.morale_per_hit, 0, MOST),
            ("range_bonus", self.range_bonus, 0, MOST),
            ("range_penalty", self.range_penalty, 0, MOST),
            ("rest_rounds", self.rest_rounds, 1, MOST),
            ("pressed_penalty", self.pressed_penalty, 0, MOST),
            ("pressed_morale", self.pressed_morale, 0, MOST),
            ("rout_after_loss", self.rout_after_loss, 0, MOST),
            ("rout_per_morale", self.rout_per_morale, 0, MOST),
            ("morale_per_month", self.morale_per_month, 0, MOST),
            ("fast_speed", self.fast_speed, 0, MOST),
            ("stated_men", self.stated_men, 1, u32::MAX),
        ] {
            within(key, value, least..=most)?;
        }
        within("daunting_share", self.daunting_share, Fixed::ZERO..=Fixed::ONE)?;
        for (name, formation) in &self.formations {
            for (key, value) in [
                ("attack", formation.attack),
                ("defence", formation.defence),
                ("against_fast", formation.against_fast),
                ("against_ranged", formation.against_ranged),
            ] {
                within(format_args!("formations.{name}.{key}"), value, -100..=100)?;
            }
        }
        for (name, kind) in &self.kinds {
            within(format_args!("kinds.{name}.strength"), kind.strength, Fixed::ZERO..=GREATEST)?;
            toughness(format_args!("kinds.{name}.toughness"), kind.toughness, GREATEST)?;
        }
        for (name, piece) in &self.artillery {
            let strength = piece.strength;
            within(format_args!("artillery.{name}.strength"), strength, Fixed::ZERO..=GREATEST)?;
            within(format_args!("artillery.{name}.range"), piece.range, 0..=MOST)?;
        }
        Ok(())
    }
}

pub(super) fn toughness(key: impl Display, value: Fixed, most: Fixed) -> Result<(), Invalid> {
    if value < LEAST || value > most {
        let message = format!("{value} is out of range: give more than 0 and at most {most}");
        return Err(Invalid::new(key.to_string(), message));
    }
    Ok(())
}
