//! Ids, names, time, counts and tables. Nothing here knows the game.

mod collections;
mod counts;
mod ids;
mod name;
mod short_map;
pub(crate) mod spelling;
mod table;
mod time;
pub(crate) mod trace;
mod variants;

pub(crate) use self::collections::listed;
pub(crate) use self::counts::{Amount, Counts, MOST};
pub use self::ids::*;
pub use self::name::{Name, quoted};
pub(crate) use self::short_map::ShortMap;
pub(crate) use self::table::{Numbered, Table, of_variant};
pub use self::time::{Span, WorldTime};
pub(crate) use self::variants::variants;
