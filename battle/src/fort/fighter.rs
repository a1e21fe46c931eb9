//! One unit while it fights.

use super::{Condition, Formation, Modifiers, Stats, Tuning, UnitOutcome};
use crate::{Fixed, Key, Side};

pub(super) struct Fighter {
    pub side: Side,
    pub unit: Option<Key>,
    pub start_men: u32,
    /// Its men as a number of standard bodies.
    pub size: Fixed,
    /// Its own stats as they began.
    pub start: Stats,
    pub formation: Option<(Key, Formation)>,
    /// The fort that shelters it, with the garrison's Strength added and the Toughness now left.
    pub fort: Option<Stats>,
    pub toughness: Fixed,
    pub morale: u32,
    pub condition: Condition,
    /// Set by a forced rout, which takes effect when the round ends.
    pub fleeing: bool,
    /// Rounds fought since it was last fresh.
    pub fought: u32,
    /// Rounds of the present rest.
    pub rested: u32,
    /// How much of its Range each other fighter has closed.
    pub closed_by: Vec<u32>,
}

impl Fighter {
    pub fn stands(&self) -> bool {
        self.condition == Condition::Standing
    }

    /// The stats that it strikes and moves with.
    pub fn stats(&self) -> &Stats {
        self.fort.as_ref().unwrap_or(&self.start)
    }

    pub fn range_against(&self, other: usize) -> u32 {
        self.stats().range.saturating_sub(self.closed_by[other])
    }

    /// Rounds that it can fight without rest.
    pub fn endurance(&self) -> u32 {
        self.start.toughness.ceil_of(1) as u32
    }

    /// How many rounds past its endurance it would be if it fought now.
    pub fn overstrain(&self) -> u32 {
        (self.fought + 1).saturating_sub(self.endurance())
    }

    /// Whether it is large enough to shake `target`.
    pub fn daunts(&self, target: &Fighter, tuning: &Tuning) -> bool {
        let needed = tuning.daunting_share.ceil_of(target.size.millionths() as u64);
        self.size.millionths() as u64 >= needed
    }

    /// Men fall in proportion to Toughness, and the last with the last of it.
    pub fn men(&self) -> u32 {
        let left = u128::from(self.start_men) * self.toughness.millionths() as u128;
        left.div_ceil(self.start.toughness.millionths() as u128) as u32
    }

    /// What it has become, now that a round's blows have all landed.
    pub fn fate(&self) -> Condition {
        if self.toughness == Fixed::ZERO {
            Condition::Destroyed
        } else if self.morale == 0 && self.fort.is_some() {
            Condition::Surrendered
        } else if self.morale == 0 || self.fleeing {
            Condition::Routed
        } else {
            Condition::Standing
        }
    }

    pub fn outcome(&self) -> UnitOutcome {
        let alive = self.men();
        let captured = if self.condition == Condition::Surrendered { alive } else { 0 };
        UnitOutcome {
            unit: self.unit.clone(),
            men: alive - captured,
            killed: self.start_men - alive,
            captured,
            toughness: self.toughness,
            morale: self.morale,
            condition: self.condition,
        }
    }
}

/// What is added to the roll when fighter `unit` attacks fighter `target`.
pub(super) fn modifiers(all: &[Fighter], unit: usize, target: usize, tuning: &Tuning) -> Modifiers {
    let (striker, struck) = (&all[unit], &all[target]);
    let reach = striker.range_against(target) as i32 - struck.range_against(unit) as i32;
    let per_point = if reach > 0 { tuning.range_bonus } else { tuning.range_penalty };
    let defence = struck.formation.as_ref().map_or(0, |(_, formation)| {
        let fast = striker.stats().speed >= tuning.fast_speed;
        let ranged = striker.stats().range > 0;
        formation.defence
            + i32::from(fast) * formation.against_fast
            + i32::from(ranged) * formation.against_ranged
    });
    Modifiers {
        range: reach * per_point as i32,
        fatigue: -((striker.overstrain() * tuning.pressed_penalty) as i32),
        formation: striker.formation.as_ref().map_or(0, |(_, formation)| formation.attack),
        target_formation: -defence,
    }
}
