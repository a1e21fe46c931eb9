//! The `[market]`, `[carts]` and `[cards]` tables.

use std::collections::BTreeMap;

use holdfast_battle::castle::Bonuses;

use super::catalogue::{Catalogue, Entry};
use super::{GOLD, Ruleset};
use crate::base::MOST;
use crate::prelude::*;

/// A card, which gives its `bonuses` in castle battles for as long as it `lasts`.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = CardRules)]
pub(crate) struct Card {
    #[serde(default)]
    pub cost: Counts,
    pub lasts: Span,
    pub bonuses: Bonuses,
}

/// The `[cards]` table.
pub(crate) type Cards = Catalogue<Card>;

impl Entry for Card {
    const WHAT: &str = "card";

    fn check(&self, _: &Key, rules: &Ruleset) -> Result<(), Invalid> {
        rules.check_goods("cost", &self.cost)?;
        within("lasts", self.lasts, Span::SECOND..=Span::LONGEST)?;
        self.bonuses.check(&rules.castle).map_err(|fault| fault.under("bonuses"))
    }
}

/// The `[carts]` table.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CartRules {
    /// Of all goods together, on one cart.
    pub load: u64,
    /// On the road at once, for each village that a lord holds.
    pub most: u64,
    pub map_move: u32,
}

/// The `[market]` table.
#[derive(Clone, Debug, Deserialize, ToSchema)]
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

impl CartRules {
    pub fn check(&self, _: &Ruleset) -> Result<(), Invalid> {
        within("load", self.load, 0..=MOST).and(within("most", self.most, 0..=1000))?;
        within("map_move", self.map_move, 0..=1_000_000)
    }
}

impl Ruleset {
    /// What `goods` are worth at the market's prices. The error is a good that has none.
    pub(crate) fn in_gold(&self, goods: &Counts) -> Result<Fixed, Key> {
        let worth = goods.iter().try_fold(0_i64, |sum, (good, amount)| {
            let price =
                if *good == GOLD { Some(&Fixed::ONE) } else { self.market.prices.get(good) };
            let each = price.ok_or_else(|| good.clone())?.millionths();
            Ok(sum.saturating_add(each.saturating_mul(amount.try_into().unwrap_or(i64::MAX))))
        });
        worth.map(Fixed::from_millionths)
    }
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
    pub fn pays(&self, goods: &Counts) -> u64 {
        goods
            .map(|good, amount| self.sells_for.floor_of(self.prices[good].floor_of(amount)))
            .total()
    }
}
