//! The life of a village: what it makes, stores, builds and trains, and what its troops cost.

pub(crate) mod accounts;
pub(crate) mod buildings;
pub(crate) mod cards;
pub(crate) mod carts;
pub(crate) mod job;
pub(crate) mod research;
pub(crate) mod training;
pub(crate) mod upkeep;
pub(crate) mod works;

use crate::model::{World, castles};
use crate::prelude::*;

/// All that is under way will come to an end, and the books agree with the world.
pub(crate) fn check(world: &World) -> Result<(), String> {
    check_names(world).map_err(|fault| fault.to_string())?;
    works::check(world)?;
    castles::check(world)?;
    buildings::check(world)?;
    carts::check(world)?;
    accounts::check(world)
}

/// All that lords have learned or played is in the rules.
fn check_names(world: &World) -> Result<(), Invalid> {
    let rules = &world.rules;
    let mut topics = world.research.iter().flat_map(|(_, known)| known);
    let mut cards = world.cards.iter().flat_map(|(_, played)| played.keys());
    topics.try_for_each(|topic| rules.research.named("research", topic).map(drop))?;
    cards.try_for_each(|card| rules.cards.named("cards", card).map(drop))
}
