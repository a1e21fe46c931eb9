//! The habits of running a village: its troops, its works and its stores.

mod army;
mod returns;
mod stores;
mod troops;
mod works;

pub(super) use self::stores::{cart, play_cards, provision, trade};
pub(super) use self::troops::{dismiss, economise, levy, recruit, station};
pub(super) use self::works::{build, down_tools, fortify, repair, research};
use super::Bot;
use super::known::OwnVillage;
use crate::prelude::*;
use crate::ruleset::{GOLD, StewardRules};

impl<'w> Bot<'w> {
    fn steward(&self) -> &'w StewardRules {
        &self.style.steward
    }

    /// The villages to look over now, for a chore that is done once in `period`.
    fn rounds(&self, period: Span) -> Vec<OwnVillage<'w>> {
        let is_due = self.now.millis() % period.millis() < self.style.every.millis();
        if is_due { self.known.villages().collect() } else { Vec::new() }
    }

    /// The gold that it will part with, beyond `reserves` times its reserve.
    fn spare_gold(&self, reserves: u64) -> u64 {
        self.known.gold().saturating_sub(self.steward().reserve.0 * reserves)
    }

    /// What an `amount` of a good costs at market. One with no price counts as gold.
    fn price_of(&self, good: &Key, amount: u64) -> u64 {
        let price = self.rules.market.prices.get(good).filter(|_| *good != GOLD);
        price.map_or(amount, |price| price.ceil_of(amount))
    }

    fn price_of_all(&self, goods: &Counts) -> u64 {
        goods.map(|good, amount| self.price_of(good, amount)).total()
    }

    fn order_in(&mut self, village: OwnVillage, command: &str, mut order: Value) {
        order["command"] = command.into();
        order["village"] = json!(village.name());
        self.order(order);
    }
}

/// Whether a village can pay `cost` out of `gold`, which is then that much less.
fn spends(village: OwnVillage, cost: &Counts, gold: &mut u64) -> bool {
    let can = cost.get(&GOLD) <= *gold && village.can_pay(cost);
    *gold -= if can { cost.get(&GOLD) } else { 0 };
    can
}
