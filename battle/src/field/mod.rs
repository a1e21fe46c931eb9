//! Field battles: companies in regiments trade blows by initiative until one side breaks.
//!
//! `docs/rules/field.md` states the rules. Their numbers are in [`DEFAULT_RULES`].

mod attack;
mod battle;
mod bonus;
mod host;
mod leaders;
mod limits;
mod outcome;
mod replay;
mod report;
mod rules;
mod setup;
mod tuning;
mod words;

pub use leaders::Standing;
pub use outcome::{CompanyOutcome, Ending, Outcome, SideOutcome};
pub use replay::{Attack, Cause, Check, Event, Lineup, Modifier, Muster, Replay};
pub use rules::{Hierarchy, Level, Rules};
pub use setup::{Army, Company, Leader, MOST_COMPANIES, Setup};
pub use tuning::{Tuning, Unit};
pub use words::{Class, Condition, Terrain, Weather};

use crate::{Invalid, Silent};
use battle::Battle;

/// The default `[field]` table.
pub const DEFAULT_RULES: &str = include_str!("../../rules/field.toml");

/// Fights a battle.
pub fn fight(rules: &Rules, setup: &Setup, seed: u64) -> Result<Outcome, Invalid> {
    Ok(Battle::new(rules, setup, seed)?.run(&mut Silent))
}

/// Fights the same battle as [`fight`], keeping every modifier and roll.
pub fn replay(rules: &Rules, setup: &Setup, seed: u64) -> Result<Replay, Invalid> {
    let battle = Battle::new(rules, setup, seed)?;
    let [attacker, defender] = battle.lineups();
    let mut events = Vec::new();
    let outcome = battle.run(&mut events);
    let Setup { terrain, weather, river, .. } = *setup;
    Ok(Replay { terrain, weather, river, attacker, defender, events, outcome })
}
