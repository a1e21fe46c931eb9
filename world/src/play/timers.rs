//! Handing each timer to its rule.

use crate::founding::generated;
use crate::model::AnyTimer;
use crate::rules::economy::{accounts, buildings, carts, desertion, works};
use crate::rules::{
    Decision, errands, forts, leave, matches, operator, raid, realm, season, siege, sites,
    standing, supply,
};

/// Decides what comes of `timer`. What it was set for may be gone by now.
pub(super) fn fire(d: &mut Decision, timer: &AnyTimer) {
    if operator::skip_if_ordered(d, timer) {
        return;
    }
    match timer {
        AnyTimer::Founding(timer) => generated::fire(d, timer),
        AnyTimer::Works(timer) => works::fire(d, timer),
        AnyTimer::Buildings(timer) => buildings::fire(d, timer),
        AnyTimer::Accounts(timer) => accounts::fire(d, timer),
        AnyTimer::Upkeep(timer) => desertion::fire(d, timer),
        AnyTimer::Carts(timer) => carts::fire(d, timer),
        AnyTimer::Sites(timer) => sites::fire(d, timer),
        AnyTimer::March(timer) => errands::fire_march(d, timer),
        AnyTimer::Raid(timer) => raid::fire(d, timer),
        AnyTimer::Siege(timer) => siege::fire(d, timer),
        AnyTimer::Matches(timer) => matches::fire(d, timer),
        AnyTimer::Realm(timer) => realm::fire(d, timer),
        AnyTimer::Supply(timer) => supply::fire(d, timer),
        AnyTimer::Forts(timer) => forts::fire(d, timer),
        AnyTimer::War(timer) => errands::fire_war(d, timer),
        AnyTimer::Lords(timer) => standing::fire(d, timer),
        AnyTimer::Season(timer) => season::fire(d, timer),
        AnyTimer::Leave(timer) => leave::fire(d, timer),
    }
}
