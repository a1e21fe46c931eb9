//! What is stored: the state, the events and timers that change it, and plain questions about it.
//!
//! Applying an event is bookkeeping. Nothing here rolls dice or refuses an order, and nothing that
//! is stored may change: see `docs/format.md`.

pub(crate) mod battles;
pub(crate) mod castles;
pub(crate) mod economy;
pub(crate) mod forts;
pub(crate) mod founding;
pub(crate) mod goods;
pub(crate) mod houses;
pub(crate) mod invariants;
pub(crate) mod leave;
pub(crate) mod log;
pub(crate) mod lords;
pub(crate) mod march;
pub(crate) mod matches;
pub(crate) mod names;
pub(crate) mod old;
pub(crate) mod operator;
pub(crate) mod provinces;
pub(crate) mod realm;
pub(crate) mod receipts;
pub(crate) mod renaming;
pub(crate) mod revocation;
pub(crate) mod rule_change;
pub(crate) mod scouting;
pub(crate) mod season;
pub(crate) mod siege;
pub(crate) mod sites;
pub(crate) mod supply;
pub(crate) mod timers;
pub(crate) mod troops;
pub(crate) mod villages;
pub(crate) mod waits;
pub(crate) mod war;
pub(crate) mod weather;
pub(crate) mod world;

pub(crate) use self::founding::Force;
pub(crate) use self::goods::Purse;
pub(crate) use self::log::cast::Cast;
pub(crate) use self::log::dispatch::{AnyEvent, AnyTimer};
pub(crate) use self::log::record::{Audience, Record};
pub(crate) use self::log::refusal::Refusal;
pub(crate) use self::troops::{Post, Troops};
pub(crate) use self::world::World;
