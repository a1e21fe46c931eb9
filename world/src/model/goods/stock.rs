//! An amount that grows or dwindles with time, without any record.

use crate::prelude::*;

/// The room of a treasury or a baggage train. Below 2^53, so that any JSON reader holds it.
pub(crate) const BOUNDLESS: u64 = 1_000_000_000_000_000;

/// The parts that one unit of a good is counted in: a rate of 1 a day adds one each millisecond.
const PARTS: i128 = 24 * 60 * 60 * 1000;

/// How one good in one store changes by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Flow {
    pub per_day: i64,
    pub room: u64,
}

impl Flow {
    /// That of a purse which has never held anything.
    pub const NONE: Flow = Flow { per_day: 0, room: BOUNDLESS };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stock {
    /// The whole amount at `since`.
    pub settled: u64,
    /// And the parts of one more.
    pub remainder: u32,
    pub since: WorldTime,
    pub flow: Flow,
}

impl Stock {
    pub fn at(&self, now: WorldTime) -> u64 {
        if self.flow.per_day == 0 { self.settled } else { whole_and_rest(self.parts_at(now)).0 }
    }

    /// How long what there is at `now` would last, with `drain` of it going each day.
    pub fn lasts(&self, drain: u64, now: WorldTime) -> Span {
        let millis = (self.parts_at(now) as u128).div_ceil(drain.into());
        Span::from_millis(u64::try_from(millis).unwrap_or(u64::MAX)).min(Span::LONGEST)
    }

    /// When it has no more room, if it is growing. That is `since` if it had none then.
    pub fn full_from(&self) -> Option<WorldTime> {
        let growth = u128::try_from(self.flow.per_day).ok().filter(|growth| *growth > 0)?;
        let lacking = (i128::from(self.flow.room) * PARTS - self.parts_at(self.since)).max(0);
        let millis = u64::try_from((lacking as u128).div_ceil(growth)).unwrap_or(u64::MAX);
        Some(self.since + Span::from_millis(millis))
    }

    /// Brings `settled` up to `now`, and says by how much it changed.
    pub fn settle(&mut self, now: WorldTime) -> i128 {
        let before = self.settled;
        (self.settled, self.remainder) = whole_and_rest(self.parts_at(now));
        self.since = now;
        i128::from(self.settled) - i128::from(before)
    }

    /// Growth stops at the room there is, but what is already above it stays.
    fn parts_at(&self, now: WorldTime) -> i128 {
        let start = i128::from(self.settled) * PARTS + i128::from(self.remainder);
        let change = i128::from(self.flow.per_day) * i128::from(now.since(self.since).millis());
        (start + change).clamp(0, start.max(i128::from(self.flow.room) * PARTS))
    }
}

fn whole_and_rest(parts: i128) -> (u64, u32) {
    // Dividing 128 bits is many times slower, and seldom needed.
    match u64::try_from(parts) {
        Ok(parts) => (parts / PARTS as u64, (parts % PARTS as u64) as u32),
        Err(_) => ((parts / PARTS) as u64, (parts % PARTS) as u32),
    }
}

/// All that one purse holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stores {
    /// The room for a good that has no flow of its own.
    pub room: u64,
    pub stocks: ShortMap<Key, Stock>,
}

impl Default for Stores {
    fn default() -> Stores {
        Stores { room: BOUNDLESS, stocks: ShortMap::default() }
    }
}

impl Stores {
    pub fn flow(&self, good: &Key) -> Flow {
        self.stocks.get(good).map_or(Flow { per_day: 0, room: self.room }, |stock| stock.flow)
    }

    pub(super) fn stock_mut(&mut self, good: &Key) -> &mut Stock {
        let flow = Flow { per_day: 0, room: self.room };
        let empty = Stock { settled: 0, remainder: 0, since: WorldTime::ZERO, flow };
        self.stocks.or_insert_with(good, || empty)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stock(settled: u64, per_day: i64, room: u64) -> Stock {
        Stock { settled, remainder: 0, since: WorldTime::ZERO, flow: Flow { per_day, room } }
    }

    fn hours(hours: u64) -> WorldTime {
        WorldTime::ZERO + Span::HOUR.times(hours)
    }

    #[test]
    fn settling_often_loses_no_fraction() {
        let mut wood = stock(0, 10, 100);
        for hour in 1..=24 {
            wood.settle(hours(hour));
        }
        assert_eq!(wood.at(hours(24)), 10);
    }

    #[test]
    fn growth_stops_at_the_room_and_keeps_a_surplus() {
        assert_eq!(stock(90, 240, 100).at(hours(5)), 100);
        assert_eq!(stock(150, 240, 100).at(hours(5)), 150);
    }

    #[test]
    fn a_dwindling_stock_runs_out_and_stays_at_nought() {
        let meat = stock(30, -240, 100);
        assert_eq!(meat.lasts(240, hours(1)), Span::HOUR.times(2));
        assert_eq!(meat.at(hours(9)), 0);
    }
}
