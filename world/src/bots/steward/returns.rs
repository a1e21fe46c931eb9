//! What a building or a topic of research would give a bot for its cost, by its numbers.

use std::collections::BTreeSet;

use holdfast_battle::castle::Bonus;

use crate::bots::Bot;
use crate::bots::known::OwnVillage;
use crate::bots::reckoning::scaled;
use crate::prelude::*;
use crate::ruleset::{GOLD, Price, Topic};

/// A bonus for one kind of soldier or piece is taken to help one part in this many of an army,
/// and so is quicker training.
const NARROW: u64 = 4;

/// What one village will need over the bot's horizon.
pub(super) struct Outlook<'b, 'w> {
    bot: &'b Bot<'w>,
    village: OwnVillage<'w>,
    /// The troops that it would have, if it could raise any unit.
    army: Counts,
    /// The goods that it will not have enough of.
    short: Counts,
    /// What its troops would eat in a day beyond what it makes.
    hungry: Counts,
    /// The buildings and topics that stand between it and something that it wants.
    keys: BTreeSet<&'w Key>,
}

impl<'b, 'w> Outlook<'b, 'w> {
    /// None, for a bot that goes only by its lists.
    pub fn of(bot: &'b Bot<'w>, village: OwnVillage<'w>) -> Option<Self> {
        let (rules, steward) = (bot.rules, bot.steward());
        if steward.payback == 0 {
            return None;
        }
        let army = bot.wanted(&Vec::from_iter(rules.units.keys()));
        let (roll, days) = (village.roll(), steward.horizon.into());
        let recruits = army.less(&roll);
        let recruits =
            recruits.iter().filter_map(|(u, n)| Some((rules.units[u].recruit.as_ref()?, n)));
        let pieces = rules.castle.layout(&steward.castle).into_iter().flat_map(|it| &it.pieces);
        let pieces = pieces.filter_map(|part| rules.masonry.pieces.get(&part.kind));
        let wishes = Vec::from_iter(recruits.chain(pieces.map(|price| (price, 1))));

        let mut eaten = Counts::default();
        for (unit, men) in roll.iter().chain(army.less(&roll).iter()) {
            eaten.add_all(&rules.units[unit].upkeep.times(men));
        }
        let mut demand = eaten.times(days);
        wishes.iter().for_each(|(price, count)| demand.add_all(&price.cost.times(*count)));
        let unbuilt = rules.buildings.iter().filter(|(kind, _)| !village.has(alone(kind)));
        let unstudied = rules.research.iter().filter(|(name, _)| bot.known.has_yet_to_study(name));
        let works = unbuilt.filter_map(|(_, building)| building.build.as_ref());
        let works = works.chain(unstudied.map(|(_, topic)| &topic.study));
        works
            .filter(|price| village.has(&price.needs))
            .for_each(|price| demand.add_all(&price.cost));

        let made = village.production();
        let short = demand.less(&village.stores()).less(&made.times(days));
        let mut outlook =
            Outlook { bot, village, army, short, hungry: eaten.less(&made), keys: BTreeSet::new() };
        wishes.iter().for_each(|(price, _)| outlook.want(&price.needs));
        outlook.want(&rules.market.needs);
        for building in rules.buildings.values() {
            let gain = outlook.gain(&building.produces);
            if let Some(price) = &building.build
                && outlook.hours_to_repay(price, gain) <= outlook.patience() / 2
            {
                outlook.want(&price.needs);
            }
        }
        Some(outlook)
    }

    /// The buildings that are worth their cost, the quickest to repay it first.
    pub fn buildings(&self, planned: &Counts) -> Vec<(&'w Key, &'w Price)> {
        let worthwhile = self.bot.rules.buildings.iter().filter_map(|(kind, building)| {
            let price = building.build.as_ref().filter(|price| self.village.has(&price.needs))?;
            let is_a_key = planned.get(kind) == 0 && self.keys.contains(kind);
            let gain = self.gain(&building.produces).saturating_add(self.saved(&building.stores));
            let hours =
                self.hours(price, gain, is_a_key).filter(|_| planned.get(kind) < building.most);
            Some((hours?, kind, price))
        });
        let mut worthwhile = Vec::from_iter(worthwhile);
        worthwhile.sort_by_key(|(hours, ..)| *hours);
        worthwhile.into_iter().map(|(_, kind, price)| (kind, price)).collect()
    }

    /// The hours in which a topic would repay its price, if it is of any use. Research lasts and
    /// serves every village, so with gold to spare no wait is too long.
    pub fn study(&self, name: &Key, topic: &Topic) -> Option<u64> {
        let bot = self.bot;
        let army = bot.steward().army_share.floor_of(bot.known.income());
        let bonuses = topic.bonuses.iter().map(|(bonus, share)| match bonus {
            Bonus::AllAttack | Bonus::AllArmour => share.floor_of(army),
            _ => share.floor_of(army).div_ceil(NARROW),
        });
        let prices = self.army.map(|unit, men| {
            let price = bot.rules.units[unit].recruit.as_ref();
            price.map_or(0, |price| bot.price_of_all(&price.cost.times(men)))
        });
        let units = prices.iter().map(|(unit, price)| {
            let (spent, better) = (scaled(army, price, prices.total()), topic.improves(unit));
            let sooner = topic.speeds_training(unit).floor_of(spent).div_ceil(NARROW);
            (better.attack + better.defence).ceil_of(spent).saturating_add(sooner)
        });
        let mut made = self.village.production().times(bot.lord.villages.len() as u64);
        made.add(&GOLD, bot.known.income());
        let more = self.gain(&made.map(|good, made| topic.raises_production(good).floor_of(made)));
        let gain = bonuses.chain(units).fold(more, u64::saturating_add);
        let hours = self.hours(&topic.study, gain, self.keys.contains(name));
        hours.or((gain > 0).then(|| self.hours_to_repay(&topic.study, gain)))
    }

    /// The hours in which something would repay its price, if that is soon enough. One that is a
    /// key to what the bot wants always is.
    fn hours(&self, price: &Price, gain: u64, is_a_key: bool) -> Option<u64> {
        let hours = self.hours_to_repay(price, gain);
        let hours = if is_a_key { hours.min(self.patience() / 2) } else { hours };
        (hours <= self.patience()).then_some(hours)
    }

    fn hours_to_repay(&self, price: &Price, gain: u64) -> u64 {
        if gain == 0 { u64::MAX } else { scaled(self.outlay(&price.cost), 24, gain) }
    }

    fn patience(&self) -> u64 {
        u64::from(self.bot.steward().payback) * 24
    }

    /// Goods are worth half their price to it, since only gold buys men.
    fn outlay(&self, goods: &Counts) -> u64 {
        let gold = goods.get(&GOLD);
        gold + (self.bot.price_of_all(goods) - gold) / 2
    }

    /// What making `goods` each day is worth to it, in gold.
    fn gain(&self, goods: &Counts) -> u64 {
        let market = &self.bot.rules.market;
        let worth = goods.map(|good, amount| match self.bot.price_of(good, amount) {
            price if *good == GOLD || self.hungry.get(good) > 0 => price,
            price if self.short.get(good) > 0 => price / 2,
            _ if market.prices.contains_key(good) && self.village.has(&market.needs) => {
                market.pays(&Counts::one(good.clone(), amount)) / 2
            }
            _ => 0,
        });
        worth.total()
    }

    /// What more `room` for these classes is worth each day: all that is made for a store that
    /// would fill before the next sale.
    fn saved(&self, room: &Counts) -> u64 {
        let goods = self.bot.rules.goods.iter().filter(|(_, kind)| room.get(&kind.class) > 0);
        let spilt = goods.map(|(good, _)| {
            let flow = self.village.flow(good);
            let made = flow.per_day.max(0) as u64;
            let spills = self.village.held(good).saturating_add(made) >= flow.room;
            (good.clone(), if spills { made } else { 0 })
        });
        self.outlay(&spilt.collect())
    }

    /// Notes those of `needs` that are not met, and what they need in turn.
    fn want(&mut self, needs: &'w [Key]) {
        let rules = self.bot.rules;
        for need in needs {
            if !self.village.has(alone(need)) && self.keys.insert(need) {
                let built = rules.buildings.get(need).and_then(|building| building.build.as_ref());
                let price = built.or(rules.research.get(need).map(|topic| &topic.study));
                self.want(price.map_or(&[], |price| &price.needs));
            }
        }
    }
}

fn alone(need: &Key) -> &[Key] {
    std::slice::from_ref(need)
}
