//! Buying and selling goods for gold, at the ruleset's prices.

use crate::model::{Purse, Refusal};
use crate::prelude::*;
use crate::rules::reply::{Cost, Takings};
use crate::rules::{Decision, LordOrder};
use crate::ruleset::GOLD;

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

impl LordOrder<(Takings, Cost)> for Trade {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(Takings, Cost), Refusal> {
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
        if takings.is_empty() && !self.sell.is_empty() {
            let message = format!("{} would fetch no gold: sell more at once", self.sell);
            return Err(Refusal::new("nothing_to_do", message));
        }
        let takings = d.move_goods(Purse::Outside, stores, &takings, "sold");
        let paid = d.pay(stores, &Counts::one(GOLD, market.asks(&self.buy)), "bought")?;
        match self.buy.less(&d.move_goods(Purse::Outside, stores, &self.buy, "bought")) {
            over if over.is_empty() => Ok((Takings(takings), paid)),
            over => Err(Refusal::new("no_room", format!("there is no room for {over} of that"))),
        }
    }
}
