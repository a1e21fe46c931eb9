//! Gold and goods. Every change is a movement from one purse to another, so all can be accounted for.

mod stock;

use std::collections::BTreeMap;

pub(crate) use self::stock::{BOUNDLESS, Flow, Stock, Stores};
use crate::base::{Numbered, of_variant};
use crate::model::World;
use crate::prelude::*;
use crate::ruleset::GOLD;

/// Where goods can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Purse {
    /// Not in play: where grants come from, and where payments and spoiled loot go.
    Outside,
    Treasury(LordId),
    Village(VillageId),
    Army(ArmyId),
    /// One of a lord's carts, by its number.
    Cart(LordId, u64),
}

impl Numbered for Purse {
    fn number(self) -> u128 {
        match self {
            Purse::Outside => 0,
            Purse::Treasury(lord) => of_variant(1, lord.number()),
            Purse::Village(village) => of_variant(2, village.number()),
            Purse::Army(army) => of_variant(3, army.number()),
            Purse::Cart(lord, cart) => of_variant(4, lord.number() << 64 | u128::from(cart)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    /// A purse comes into being with `room` for each good.
    Opened {
        purse: Purse,
        room: u64,
    },
    /// An empty purse ceases to be.
    Closed {
        purse: Purse,
    },
    Moved {
        from: Purse,
        to: Purse,
        goods: Counts,
        reason: Key,
    },
    /// From now on these goods change at these rates.
    Flowing {
        purse: Purse,
        flows: Vec<(Key, Flow)>,
    },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        match self {
            Event::Opened { purse, room } => world.stores.or_default(*purse).room = *room,
            Event::Closed { purse } => drop(world.stores.remove(*purse)),
            Event::Moved { from, to, goods, .. } => {
                for (good, amount) in goods.iter() {
                    world.change_stock(*from, good, -i128::from(amount));
                    world.change_stock(*to, good, i128::from(amount));
                }
            }
            Event::Flowing { purse, flows } => {
                for (good, flow) in flows {
                    world.change_stock(*purse, good, 0);
                    world.stores.or_default(*purse).stock_mut(good).flow = *flow;
                }
            }
        }
    }
}

impl World {
    /// How much of `good` is in `purse` at `now`. A village's gold is its lord's treasury.
    pub(crate) fn held(&self, purse: Purse, good: &Key, now: WorldTime) -> u64 {
        let stores = self.stores.get(self.purse_for(purse, good));
        stores.and_then(|stores| stores.stocks.get(good)).map_or(0, |stock| stock.at(now))
    }

    /// All that is in `purse` itself at `now`.
    pub(crate) fn contents(&self, purse: Purse, now: WorldTime) -> Counts {
        let stocks = self.stores.get(purse).into_iter().flat_map(|stores| stores.stocks.iter());
        stocks.map(|(good, stock)| (good.clone(), stock.at(now))).collect()
    }

    pub(crate) fn flow(&self, purse: Purse, good: &Key) -> Flow {
        let stores = self.stores.get(self.purse_for(purse, good));
        stores.map_or(Flow::NONE, |stores| stores.flow(good))
    }

    /// How long `good` would last in `purse` from `now` at that rate, if the rate is a loss.
    pub(crate) fn lasts(
        &self,
        purse: Purse,
        good: &Key,
        per_day: i64,
        now: WorldTime,
    ) -> Option<Span> {
        let stock = self.stores.get(purse).and_then(|stores| stores.stocks.get(good));
        (per_day < 0).then(|| stock.map_or(Span::ZERO, |s| s.lasts(per_day.unsigned_abs(), now)))
    }

    pub(crate) fn purse_for(&self, purse: Purse, good: &Key) -> Purse {
        match purse {
            Purse::Village(id) if *good == GOLD => {
                self.villages.get(id).map_or(purse, |village| Purse::Treasury(village.lord))
            }
            _ => purse,
        }
    }

    /// Takes the goods that there are for all that there should be.
    pub(crate) fn recount_goods(&mut self) {
        self.ledger = ShortMap::default();
        for (good, stock) in self.stores.iter().flat_map(|(_, stores)| stores.stocks.iter()) {
            *self.ledger.or_default(good) += i128::from(stock.settled);
        }
    }

    /// Brings every stock up to the world's time, which changes no amount.
    pub(crate) fn settle_goods(&mut self) {
        for (purse, stores) in self.stores.clone().iter() {
            stores.stocks.keys().for_each(|good| self.change_stock(purse, good, 0));
        }
    }

    /// An overdraft stops at 0, which leaves the ledger wrong for the invariants to find.
    fn change_stock(&mut self, purse: Purse, good: &Key, change: i128) {
        let brought_in = if purse == Purse::Outside {
            -change
        } else {
            let stock = self.stores.or_default(purse).stock_mut(good);
            let accrued = stock.settle(self.time);
            stock.settled = (i128::from(stock.settled) + change).clamp(0, u64::MAX.into()) as u64;
            accrued
        };
        if brought_in != 0 {
            *self.ledger.or_default(good) += brought_in;
        }
    }
}

/// Every good is accounted for, and is somewhere that exists.
pub(crate) fn check(world: &World) -> Result<(), String> {
    let mut missing: BTreeMap<&Key, i128> = world.ledger.iter().map(|(k, n)| (k, *n)).collect();
    for (purse, stores) in world.stores.iter() {
        let exists = match purse {
            Purse::Outside => false,
            Purse::Treasury(lord) => world.lords.contains(lord),
            Purse::Village(village) => world.villages.contains(village),
            Purse::Army(army) => world.armies.contains(army),
            Purse::Cart(lord, number) => world.cart(lord, number).is_some(),
        };
        if !exists {
            return Err(format!("there are goods in {purse:?}, which does not exist"));
        }
        for (good, stock) in stores.stocks.iter() {
            *missing.entry(good).or_default() -= i128::from(stock.settled);
        }
    }
    match missing.into_iter().find(|(_, amount)| *amount != 0) {
        Some((good, amount)) => Err(format!("the stores are out by {} {good}", -amount)),
        None => Ok(()),
    }
}
