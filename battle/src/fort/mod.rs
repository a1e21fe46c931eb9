//! Fort battles: units of five stats fight each other in the open, or storm a garrisoned fort.
//!
//! `docs/rules/forts.md` states the rules.

mod battle;
mod fighter;
mod muster;
mod outcome;
mod replay;
mod report;
mod rules;
mod setup;
mod tactics;

pub use outcome::{Condition, Ending, FortOutcome, Outcome, SideOutcome, UnitOutcome};
pub use replay::{Combatant, Event, Modifiers, Replay};
pub use rules::{Artillery, Formation, FortKind, Rules, Stats, Tuning, Unit};
pub use setup::{Approach, Army, Body, ForceRout, Fort, Setup, Tactics, Upgrades, WhenSpent};

use crate::{Invalid, Silent};
use battle::Battle;

/// The default `[fort]` table of the ruleset.
pub const DEFAULT_RULES: &str = include_str!("../../rules/fort.toml");

/// Fights one battle.
pub fn fight(rules: &Rules, setup: &Setup, seed: u64) -> Result<Outcome, Invalid> {
    Ok(Battle::new(rules, setup, seed)?.fight(&mut Silent))
}

/// Fights the same battle as [`fight`], keeping every move and roll.
pub fn replay(rules: &Rules, setup: &Setup, seed: u64) -> Result<Replay, Invalid> {
    let battle = Battle::new(rules, setup, seed)?;
    let units = battle.combatants();
    let mut events = Vec::new();
    let outcome = battle.fight(&mut events);
    Ok(Replay { seed: Some(seed), units, events, outcome })
}
