//! The troops that a bot wants, chosen from the units' numbers.

use holdfast_battle::castle::Role;

use crate::bots::Bot;
use crate::bots::known::OwnVillage;
use crate::bots::reckoning::scaled;
use crate::prelude::*;
use crate::ruleset::{GOLD, Price, Unit};

/// It raises no unit that gives less for its cost than this share of the best in its role.
const TOLERATED: Fixed = Fixed::from_millionths(750_000);

/// Units are weighed this many at a time, so that nothing is rounded away.
const BATCH: u64 = 1000;

/// A unit that a bot could raise.
struct Choice<'w> {
    unit: &'w Key,
    role: Role,
    /// What a batch of them takes of the budget.
    burden: u64,
    /// What they give for their cost, over the bot's horizon.
    value: u64,
}

impl<'w> Bot<'w> {
    /// The commanders that it would have each village keep: those that its style lists, and the
    /// best of the `open` units.
    pub(super) fn commanders(&self, open: &[&'w Key]) -> Counts {
        let mut commanders = self.steward().commanders.clone();
        let choices =
            self.choices(open.iter().copied().filter(|unit| self.rules.is_commander(unit)));
        if let Some(best) = choices.iter().max_by_key(|choice| choice.value) {
            commanders.add(best.unit, self.steward().officers.into());
        }
        commanders
    }

    /// The troops that it would have each village keep: those that its style lists, and the best
    /// for its budget of the `open` units.
    pub(super) fn wanted(&self, open: &[&'w Key]) -> Counts {
        let steward = self.steward();
        let [least, most] = steward.ambition.map(|factor| factor.millionths() as u64);
        let mood = self.now.since(self.lord.joined).millis() / steward.mood.millis();
        let draw = self.known.ambition(mood);
        let ambition = Fixed::from_millionths((least + draw % (most - least + 1)) as i64);
        let mut wanted = steward.troops.map(|_, men| ambition.ceil_of(men));
        wanted.add(&self.rules.scouting.unit, steward.scouts.into());
        if steward.army_share > Fixed::ZERO {
            let means = self.known.income().saturating_add(self.savings());
            let income = means / self.lord.villages.len().max(1) as u64;
            let budget = ambition.floor_of(steward.army_share.floor_of(income));
            wanted.add_all(&self.mix(&self.choices(open.iter().copied()), budget));
        }
        wanted
    }

    /// The units that a village can train now, and for which it makes all that they eat. A bot
    /// that goes only by its lists is spared the question.
    pub(super) fn open_units(&self, village: OwnVillage) -> Vec<&'w Key> {
        let steward = self.steward();
        if steward.officers == 0 && steward.army_share == Fixed::ZERO && !steward.levies {
            return Vec::new();
        }
        let (stores, made) = (village.stores(), village.production());
        let is_to_be_had =
            |(good, each): (&Key, u64)| self.is_bought(good) || stores.get(good) >= each;
        let is_made = |(good, _): (&Key, u64)| *good == GOLD || made.get(good) > 0;
        let is_open = |unit: &Unit| {
            let can_meet =
                |price: &Price| village.has(&price.needs) && price.cost.iter().all(is_to_be_had);
            unit.recruit.as_ref().is_some_and(can_meet) && unit.upkeep.iter().all(is_made)
        };
        self.rules.units.iter().filter(|(_, unit)| is_open(unit)).map(|(key, _)| key).collect()
    }

    /// What it will draw on its treasury each day, to keep more men than its income would.
    pub(super) fn savings(&self) -> u64 {
        self.steward().savings_share.floor_of(self.known.gold())
    }

    /// Whether gold will do in place of this part of a recruit's price.
    pub(super) fn is_bought(&self, good: &Key) -> bool {
        *good == GOLD || self.rules.goods[good].class == self.rules.market.bought_for_recruits
    }

    /// Shares a day's `budget` among the roles, by their weights and the square of how well their
    /// best unit compares, and within a role among its better units.
    fn mix(&self, choices: &[Choice], budget: u64) -> Counts {
        let of = |role: Role| choices.iter().filter(move |choice| choice.role == role);
        let best_of = |role: Role| of(role).map(|choice| choice.value).max().unwrap_or(0);
        let roles = &self.steward().roles;
        let fighting = roles.keys().filter(|role| **role != Role::Siege);
        let best = fighting.map(|role| best_of(*role)).max().unwrap_or(0);
        let weights = Vec::from_iter(roles.iter().map(|(&role, weight)| {
            // Engines do another job, and are not compared with soldiers.
            let (own, weight) = (best_of(role), weight.millionths() as u64);
            let best = if role == Role::Siege { own } else { best };
            (role, scaled(scaled(weight, own, best), own, best))
        }));
        let all_weights = weights.iter().map(|(_, weight)| weight).sum();

        let mut men = Counts::default();
        for &(role, weight) in &weights {
            let floor = TOLERATED.floor_of(best_of(role));
            let merit = |choice: &Choice| choice.value.saturating_sub(floor);
            let all_merit = of(role).map(merit).fold(0, u64::saturating_add);
            let for_the_role = scaled(budget.saturating_mul(BATCH), weight, all_weights);
            for choice in of(role) {
                let share = scaled(for_the_role, merit(choice), all_merit);
                men.add(choice.unit, share.saturating_add(choice.burden / 2) / choice.burden);
            }
        }
        men
    }

    fn choices(&self, units: impl Iterator<Item = &'w Key>) -> Vec<Choice<'w>> {
        units.filter_map(|unit| self.weigh(unit)).collect()
    }

    fn weigh(&self, key: &'w Key) -> Option<Choice<'w>> {
        let unit = self.rules.units.get(key).filter(|unit| !unit.march.scout)?;
        let (stats, price) = (unit.castle.as_ref()?, unit.recruit.as_ref()?);
        let upkeep = self.price_of_all(&unit.upkeep.times(BATCH));
        let price = self.price_of_all(&price.cost.times(BATCH)) / u64::from(self.steward().horizon);
        let gives = match stats.role {
            Role::Siege => stats.vs_structures.floor_of(self.harm(stats)),
            _ => self.might(&Counts::one(key.clone(), BATCH)),
        };
        // One who cannot march serves only at home.
        let gives = if unit.march.map_move == 0 { gives / 2 } else { gives };
        let value = scaled(gives, BATCH, upkeep.saturating_add(price));
        Some(Choice { unit: key, role: stats.role, burden: upkeep.max(price).max(BATCH), value })
    }
}
