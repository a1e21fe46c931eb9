//! Deciding: each order, and what each timer does. Nothing here changes the world or is stored, so
//! any of it may be mended.
//!
//! The modules stand on floors, and each calls only those below it: see `docs/architecture.md`.

pub(crate) mod battles;
pub(crate) mod castles;
pub(crate) mod closing;
pub(crate) mod decision;
pub(crate) mod derived;
pub(crate) mod economy;
pub(crate) mod errands;
pub(crate) mod forts;
pub(crate) mod goods;
pub(crate) mod houses;
pub(crate) mod hunger;
pub(crate) mod leave;
pub(crate) mod lords;
pub(crate) mod march;
pub(crate) mod matches;
pub(crate) mod naming;
pub(crate) mod operator;
pub(crate) mod raid;
pub(crate) mod realm;
pub(crate) mod reply;
pub(crate) mod scouting;
pub(crate) mod season;
pub(crate) mod siege;
pub(crate) mod sites;
pub(crate) mod standing;
pub(crate) mod supply;
pub(crate) mod troops;
pub(crate) mod villages;
pub(crate) mod waits;
pub(crate) mod war;

pub(crate) use self::decision::{Decision, LordOrder, OperatorOrder};

/// Raised whenever deciding an input can give another answer than it did in the last release.
pub const RULES_REVISION: u32 = 2;
