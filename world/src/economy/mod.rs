//! The life of a village: what it makes, stores, builds and trains, and what its troops cost.

pub(crate) mod accounts;
pub(crate) mod buildings;
pub(crate) mod cards;
pub(crate) mod carts;
mod catalogue;
pub(crate) mod desertion;
pub(crate) mod market;
mod price;
pub(crate) mod research;
mod stated;
pub(crate) mod training;
mod view;
pub(crate) mod works;

pub(crate) use self::price::Price;
pub(crate) use self::stated::{StatedCart, StatedDamage, StatedJob, place_stated};
pub(crate) use self::view::{describe_lord, describe_village};
use crate::prelude::*;

/// Winds up the affairs of a village that is passing to `conqueror`.
pub(crate) fn hand_over(d: &mut Decision, village: VillageId, conqueror: LordId) {
    for queue in works::Queue::ALL {
        works::cancel(d, village, queue, |_| true);
    }
    d.review_accounts(d.world.villages[village].lord);
    d.review_accounts(conqueror);
}

/// All that is under way will come to an end, and the books agree with the world.
pub(crate) fn check(world: &World) -> Result<(), String> {
    check_names(world).map_err(|fault| fault.to_string())?;
    works::check(world)?;
    crate::castles::check(world)?;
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
