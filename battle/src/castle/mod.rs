//! Castle battles: an army storms a grid of walls, towers, moats and traps, tick by tick, until a
//! commander holds the keep or none is left.
//!
//! [`fight`] gives the [`Outcome`]; `replay` gives the same battle with every [`Event`].
//! `docs/rules/castle.md` states the rules.

mod bonuses;
mod engine;
mod layout;
mod limits;
mod outcome;
mod plan;
mod replay;
mod report;
mod rules;
mod setup;
mod stats;
mod tile;
mod tuning;

pub use bonuses::{Bonus, Bonuses};
pub use engine::post_inside;
#[doc(hidden)]
pub use engine::{Start, starts};
pub use layout::{Layout, Post, Zone, check_deployment, check_layout, deployment_zone, lay_out};
pub use limits::{MAX_COUNT, MAX_GROUPS, MAX_SIZE};
pub use outcome::{Ending, Losses, Outcome, PieceDamage};
pub use replay::{Cause, Event, Replay, ReplayPiece, ReplaySoldier, Thing};
pub use rules::Rules;
pub use setup::{Attacker, Defender, Placement, Setup, Troops};
pub use stats::{Piece, PieceAttack, PieceKind, Role, Unit};
pub use tile::{Edge, Point, Tile};
pub use tuning::Tuning;

use crate::{Invalid, Silent};
use engine::Battle;

/// The default `[castle]`, `[pieces]` and `[layouts]` tables, as TOML.
pub const DEFAULT_RULES: &str = include_str!("../../rules/castle.toml");

/// Fights one battle. The same rules, set-up and seed always give the same outcome.
pub fn fight(rules: &Rules, setup: &Setup, seed: u64) -> Result<Outcome, Invalid> {
    let plan = setup.plan(rules)?;
    let mut battle = Battle::new(rules, setup, &plan, seed, Silent);
    let ending = battle.run();
    Ok(battle.outcome(ending))
}

/// Fights the same battle as [`fight`], and keeps all that happened.
pub fn replay(rules: &Rules, setup: &Setup, seed: u64) -> Result<Replay, Invalid> {
    let plan = setup.plan(rules)?;
    let mut battle = Battle::new(rules, setup, &plan, seed, Vec::new());
    let ending = battle.run();
    Ok(battle.into_replay(&plan, ending))
}
