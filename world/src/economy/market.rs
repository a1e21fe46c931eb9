//! Buying and selling goods for gold, at the ruleset's prices.

use std::collections::BTreeMap;

use crate::goods::GOLD;
use crate::prelude::*;

/// The `[market]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MarketRules {
    pub needs: Vec<Key>,
    /// The gold that one of each good costs.
    pub prices: BTreeMap<Key, Fixed>,
    /// The share of its price that a good sells for.
    sells_for: Fixed,
    /// The class of goods that `recruit` buys when the stores lack them, market or no market.
    pub bought_for_recruits: Key,
}

impl MarketRules {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        rules.check_needs(&self.needs)?;
        rules.check_class("bought_for_recruits", &self.bought_for_recruits)?;
        within("sells_for", self.sells_for, Fixed::ZERO..=Fixed::ONE)?;
        self.prices.iter().try_for_each(|(good, price)| {
            rules.check_goods("prices", &Counts::one(good.clone(), 1))?;
            within(format_args!("prices.{good}"), *price, Fixed::ZERO..=Fixed::whole(1_000_000))
        })
    }

    /// The gold that buys `goods`, which all have a price. Each good's is rounded up.
    pub fn asks(&self, goods: &Counts) -> u64 {
        goods.map(|good, amount| self.prices[good].ceil_of(amount)).total()
    }

    /// The gold that `goods` sell for. Each good's is rounded down.
    fn pays(&self, goods: &Counts) -> u64 {
        goods
            .map(|good, amount| self.sells_for.floor_of(self.prices[good].floor_of(amount)))
            .total()
    }
}

/// Sells goods from a village's stores, and then buys others, at once.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Trade {
    village: Name,
    #[serde(default)]
    sell: Counts,
    #[serde(default)]
    buy: Counts,
}

impl LordOrder for Trade {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let village = d.world.own_village(lord, &self.village)?;
        let (market, stores) = (&d.rules.market, Purse::Village(village));
        self.sell.check("sell", "good for sale", &market.prices)?;
        self.buy.check("buy", "good for sale", &market.prices)?;
        if self.sell.is_empty() && self.buy.is_empty() {
            return Err(Refusal::invalid("name some goods to sell or to buy"));
        }
        d.world.require(village, "trade", &market.needs)?;
        d.world.check_roads_open(village)?;
        d.check_holds(stores, &self.sell)?;
        d.transfer(stores, Purse::Outside, self.sell.clone(), "sold");
        let takings = Counts::one(GOLD, market.pays(&self.sell));
        let takings = d.move_goods(Purse::Outside, stores, &takings, "sold");
        d.reply("takings", takings);
        d.pay(stores, &Counts::one(GOLD, market.asks(&self.buy)), "bought")?;
        match self.buy.less(&d.move_goods(Purse::Outside, stores, &self.buy, "bought")) {
            over if over.is_empty() => Ok(()),
            over => Err(Refusal::new("no_room", format!("there is no room for {over} of that"))),
        }
    }
}

impl World {
    /// Refuses trade and carts to a village that is under siege.
    pub(crate) fn check_roads_open(&self, village: VillageId) -> Result<(), Refusal> {
        if self.besiegers(village).next().is_none() {
            return Ok(());
        }
        let message = format!("{} is under siege: no goods get out", self.villages[village].name);
        Err(Refusal::new("besieged", message))
    }
}
