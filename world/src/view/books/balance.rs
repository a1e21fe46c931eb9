//! What an account holds, and how time alone changes that.

use super::{Account, Holding, RENOWN, Selection, TRAINED, UNEXPLAINED};
use crate::model::goods::{Flow, Stock};
use crate::model::{Post, Purse, World};
use crate::prelude::*;

/// How a stock changes by itself. Its upkeep is what `production` has over `per_day`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Course {
    pub(super) production: u64,
    pub(super) per_day: i64,
    pub(super) room: u64,
    /// The part of a unit that it has besides, if it is taken over from another account.
    pub(super) remainder: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Balance {
    stock: Stock,
    production: u64,
    /// The recruits in the stock whom no record has booked yet.
    unbooked: u64,
}

impl Balance {
    pub fn steady(amount: u64, since: WorldTime) -> Balance {
        let flow = Flow { per_day: 0, room: 0 };
        let stock = Stock { settled: amount, remainder: 0, since, flow };
        Balance { stock, production: 0, unbooked: 0 }
    }

    pub fn amount(&self) -> u64 {
        self.stock.settled
    }

    pub fn since(&self) -> WorldTime {
        self.stock.since
    }

    /// Whether it is as good as no account at all.
    pub fn is_spent(&self) -> bool {
        let Stock { settled, remainder, flow, .. } = self.stock;
        (settled, remainder, flow.per_day, self.production, self.unbooked) == (0, 0, 0, 0, 0)
    }

    /// Brings it up to `time`, and says what was made, used and wasted on the way.
    ///
    /// The stock's own change is exact. The lesser rate and the waste are counted by the clock, so
    /// that no fraction is lost however the time is cut up, and the greater rate is the rest.
    pub fn run_to(&mut self, time: WorldTime) -> [(Key, i128); 3] {
        let (since, full_from) = (self.stock.since, self.stock.full_from());
        let (made, net) = (i128::from(self.production), i128::from(self.stock.flow.per_day));
        let grown = self.stock.settle(time);
        let counted = |per_day: i128, from: WorldTime| {
            let by = |time: WorldTime| {
                per_day * i128::from(time.millis()) / i128::from(Span::DAY.millis())
            };
            if per_day > 0 && from < time { by(time) - by(from) } else { 0 }
        };
        let wasted = full_from.map_or(0, |full_from| counted(net, full_from));
        let (production, upkeep) = if net < 0 {
            let production = counted(made, since);
            (production, production - grown)
        } else {
            let upkeep = counted(made - net, since);
            (grown + upkeep + wasted, upkeep)
        };
        [
            (Key::known("production"), production),
            (Key::known("upkeep"), -upkeep),
            (Key::known("wasted"), -wasted),
        ]
    }

    /// Takes in a movement, and says by how much that changed the amount.
    pub fn add(&mut self, amount: i64, reason: &Key) -> i128 {
        let counted = if *reason == TRAINED { self.unbooked.min(amount.unsigned_abs()) } else { 0 };
        self.unbooked -= counted;
        let before = self.stock.settled;
        self.stock.settled = (before - counted.min(before)).saturating_add_signed(amount);
        i128::from(self.stock.settled) - i128::from(before)
    }

    pub fn steer(&mut self, Course { production, per_day, room, remainder }: Course) {
        (self.production, self.stock.flow) = (production, Flow { per_day, room });
        self.stock.remainder = remainder.unwrap_or(self.stock.remainder);
    }

    /// What lies between this balance and the `actual` one of the same moment.
    pub fn short_of(&self, actual: &Balance) -> [(Key, i128); 2] {
        let trained = i128::from(actual.unbooked) - i128::from(self.unbooked);
        let gap = i128::from(actual.amount()) - i128::from(self.amount());
        [(TRAINED, trained), (UNEXPLAINED, gap - trained)]
    }

    /// Adds a second cart's load or prison's men.
    pub fn join(&mut self, other: &Balance) {
        self.stock.settled = self.stock.settled.saturating_add(other.amount());
    }
}

impl World {
    /// The selected accounts as they stand at `now`. Carts and prisons may come more than once.
    pub(super) fn balances(
        &self,
        selection: &Selection,
        now: WorldTime,
    ) -> Vec<(Account, Balance)> {
        let mut balances = Vec::new();
        let selected = |holding, subject| {
            let holder = selection.holdings().contains(&holding);
            holder.then(|| self.holder(holding, subject))?.filter(|it| selection.takes(it))
        };
        let mut enter = |holder: &super::Holder, item: &Key, balance: Balance| {
            if selection.takes_item(item) && !balance.is_spent() {
                balances.push((Account { holder: holder.clone(), item: item.clone() }, balance));
            }
        };
        // A treasury that was never touched has no row, though gold may be made and spent.
        let treasuries = self.lords.keys().map(Purse::Treasury);
        let others = self.stores.keys().filter(|purse| !matches!(purse, Purse::Treasury(_)));
        for purse in treasuries.chain(others) {
            let holder = Holding::of_purse(purse).and_then(|(kind, of)| selected(kind, of));
            let Some(holder) = holder else { continue };
            let production = self.production(purse);
            for good in self.rules.goods.keys() {
                let mut balance = Balance::steady(0, now);
                balance.stock = self.stock(purse, good, now).unwrap_or(balance.stock);
                enter(&holder, good, Balance { production: production.get(good), ..balance });
            }
        }
        let garrisons = self.villages.keys().map(Post::Village);
        let others = self.troops.keys().filter(|post| !matches!(post, Post::Village(_)));
        for post in garrisons.chain(others) {
            let Some(holder) = selected(Holding::of_post(post), post.subject()) else { continue };
            let (booked, present) = (self.troops_at(post).counts(), self.present(post, now));
            for (unit, men) in present.iter() {
                let unbooked = men - booked.get(unit);
                enter(&holder, unit, Balance { unbooked, ..Balance::steady(men, now) });
            }
        }
        for (id, lord) in self.lords.iter() {
            if let Some(holder) = selected(Holding::Renown, id.into()) {
                enter(&holder, &RENOWN, Balance::steady(lord.renown, now));
            }
        }
        balances
    }

    /// The stock of `good` in `purse` itself, settled at `now`.
    pub(super) fn stock(&self, purse: Purse, good: &Key, now: WorldTime) -> Option<Stock> {
        let mut stock = *self.stores.get(purse)?.stocks.get(good)?;
        stock.settle(now);
        Some(stock)
    }

    fn present(&self, post: Post, now: WorldTime) -> Counts {
        match post {
            Post::Village(village) => self.garrison(village, now).counts(),
            _ => self.troops_at(post).counts(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hours(hours: u64) -> WorldTime {
        WorldTime::ZERO + Span::HOUR.times(hours)
    }

    /// Production, upkeep and waste over `end` hours, taken an hour at a time.
    fn hourly(amount: u64, production: u64, upkeep: i64, end: u64) -> [i128; 3] {
        let mut balance = Balance::steady(amount, hours(0));
        let per_day = production as i64 - upkeep;
        balance.steer(Course { production, per_day, room: 100, remainder: None });
        (1..=end).fold([0; 3], |sums, hour| {
            let run = balance.run_to(hours(hour));
            [0, 1, 2].map(|place| sums[place] + run[place].1)
        })
    }

    #[test]
    fn no_fraction_is_lost_however_the_time_is_cut() {
        assert_eq!(hourly(0, 17, 10, 48), [34, -20, 0]);
        assert_eq!(hourly(50, 10, 17, 48), [20, -34, 0]);
        assert_eq!(hourly(0, 7, 7, 48), [14, -14, 0]);
    }

    #[test]
    fn a_full_store_wastes_what_is_left_after_upkeep() {
        // A net 10 a day fills the last 10 in one day of three.
        assert_eq!(hourly(90, 15, 5, 72), [45, -15, -20]);
        assert_eq!(hourly(150, 15, 5, 24), [15, -5, -10]);
    }

    #[test]
    fn upkeep_takes_no_more_than_there_is() {
        assert_eq!(hourly(30, 24, 240, 48), [48, -78, 0]);
    }
}
