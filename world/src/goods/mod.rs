//! Gold and goods. Every change is a movement from one purse to another, so all can be accounted for.

mod stock;

use std::collections::BTreeMap;

pub(crate) use self::stock::{BOUNDLESS, Flow, Stores};
use crate::prelude::*;
use crate::table::{Numbered, of_variant};

/// The good that is kept in a lord's treasury, and never in a village.
pub(crate) const GOLD: Key = Key::known("gold");

/// A good, as the ruleset has it.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Good {
    /// What sort of thing it is, such as `food`.
    pub class: Key,
}

/// The `[goods]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(transparent)]
pub(crate) struct Goods(BTreeMap<Key, Good>);

impl std::ops::Deref for Goods {
    type Target = BTreeMap<Key, Good>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Goods {
    pub fn check(&self, _: &Ruleset) -> Result<(), Invalid> {
        within("(kinds)", self.len(), 1..=1000)
    }
}

impl Ruleset {
    /// Refuses the table at `key` if it names a good that there is not, or too much of one.
    pub(crate) fn check_goods(&self, key: &str, goods: &Counts) -> Result<(), Invalid> {
        goods.check(key, "good", &self.goods)
    }

    /// Refuses the `class` at `key` if no good is of it.
    pub(crate) fn check_class(&self, key: &str, class: &Key) -> Result<(), Invalid> {
        let classes = || self.goods.values().map(|good| &good.class);
        let unknown = || Invalid::unknown(key, "class of goods", class, classes());
        classes().find(|known| *known == class).map(drop).ok_or_else(unknown)
    }
}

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

impl Purse {
    fn tell(self, cast: &Cast) -> String {
        match self {
            Purse::Outside => "outside".into(),
            Purse::Treasury(lord) => format!("{}'s treasury", cast.name(lord)),
            Purse::Village(village) => cast.name(village).into(),
            Purse::Army(army) => cast.name(army).into(),
            Purse::Cart(lord, _) => format!("{}'s cart", cast.name(lord)),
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

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        let Event::Moved { from, to, goods, reason } = self else { return None };
        let reason = reason.replace('_', " ");
        Some(match (from, to) {
            (Purse::Outside, to) => format!("{} gains {goods} ({reason})", to.tell(cast)),
            (from, Purse::Outside) => format!("{} parts with {goods} ({reason})", from.tell(cast)),
            (from, to) => {
                format!("{goods} from {} to {} ({reason})", from.tell(cast), to.tell(cast))
            }
        })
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
        stores.map_or(Flow { per_day: 0, room: BOUNDLESS }, |stores| stores.flow(good))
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

    fn purse_for(&self, purse: Purse, good: &Key) -> Purse {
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

impl Decision<'_> {
    /// How much of `good` is in `purse`, after this decision's movements so far.
    pub fn held(&self, purse: Purse, good: &Key) -> u64 {
        let purse = self.world.purse_for(purse, good);
        let moved = self.moved.get(&(purse, good.clone())).copied().unwrap_or(0);
        (i128::from(self.world.held(purse, good, self.now)) + moved).max(0) as u64
    }

    /// All that can be taken from `purse`: for a village, its lord's gold too.
    pub fn contents(&self, purse: Purse) -> Counts {
        self.rules.goods.keys().map(|good| (good.clone(), self.held(purse, good))).collect()
    }

    /// Moves goods that `from` holds, and returns what arrived. What finds no room is lost.
    pub fn move_goods(&mut self, from: Purse, to: Purse, goods: &Counts, reason: &str) -> Counts {
        let fitting = self.fitting(to, goods);
        self.transfer(from, to, fitting.clone(), reason);
        if from != Purse::Outside && fitting != *goods {
            self.transfer(from, Purse::Outside, goods.less(&fitting), "no_room");
        }
        fitting
    }

    /// As much of `goods` as there is room for in `purse`.
    pub fn fitting(&self, purse: Purse, goods: &Counts) -> Counts {
        let room =
            |good: &Key| self.world.flow(purse, good).room.saturating_sub(self.held(purse, good));
        goods.map(
            |good, amount| if purse == Purse::Outside { amount } else { amount.min(room(good)) },
        )
    }

    /// Refuses `goods` unless they are all in `purse`.
    pub fn check_holds(&self, purse: Purse, goods: &Counts) -> Result<(), Refusal> {
        match goods.map(|good, amount| amount.saturating_sub(self.held(purse, good))) {
            lacking if lacking.is_empty() => Ok(()),
            lacking => Err(Refusal::new(
                "cannot_afford",
                format!("that takes {goods}, and you are short of {lacking}"),
            )),
        }
    }

    /// Pays `cost` out of `purse`, or refuses with what is lacking.
    pub fn pay(&mut self, purse: Purse, cost: &Counts, reason: &str) -> Result<(), Refusal> {
        self.check_holds(purse, cost)?;
        self.transfer(purse, Purse::Outside, cost.clone(), reason);
        self.reply("cost", cost.clone());
        Ok(())
    }

    /// Books a movement whatever room there is.
    pub fn transfer(&mut self, from: Purse, to: Purse, mut goods: Counts, reason: &str) {
        let gold_route = (self.world.purse_for(from, &GOLD), self.world.purse_for(to, &GOLD));
        let gold = if gold_route == (from, to) { 0 } else { goods.remove(&GOLD) };
        for ((from, to), goods) in [((from, to), goods), (gold_route, Counts::one(GOLD, gold))] {
            if goods.is_empty() || from == to {
                continue;
            }
            for (good, amount) in goods.iter() {
                for (purse, sign) in [(from, -1), (to, 1)] {
                    if purse != Purse::Outside {
                        let moved = self.moved.or_default(&(purse, good.clone()));
                        *moved += sign * i128::from(amount);
                    }
                }
            }
            self.book(Event::Moved { from, to, goods, reason: Key::new(reason) });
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
