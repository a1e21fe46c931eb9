//! Moving gold and goods from purse to purse.

use crate::model::goods::Event;
use crate::model::{Purse, Refusal};
use crate::prelude::*;
use crate::rules::Decision;
use crate::rules::reply::Cost;
use crate::ruleset::GOLD;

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
    pub fn pay(&mut self, purse: Purse, cost: &Counts, reason: &str) -> Result<Cost, Refusal> {
        self.check_holds(purse, cost)?;
        self.transfer(purse, Purse::Outside, cost.clone(), reason);
        Ok(Cost(cost.clone()))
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
