//! A lord's accounts: what each village makes and has room for, and what the troops eat and are
//! paid. Stocks follow their rates without any record, until one of these changes.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::job::Queue;
use crate::model::goods::{BOUNDLESS, Flow};
use crate::model::march::Home;
use crate::model::{Force, Post, Purse, World};
use crate::prelude::*;
use crate::ruleset::GOLD;

/// Who keeps some troops: the lord who pays their gold, and the village that supplies the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Keeper {
    pub lord: LordId,
    pub village: Option<VillageId>,
}

/// What comes into and goes out of one purse in a day.
#[derive(Clone, Debug, Default)]
pub(crate) struct Budget {
    pub production: Counts,
    pub upkeep: Counts,
}

pub(crate) fn home_village(home: Option<Home>) -> Option<VillageId> {
    if let Some(Home::Village(village)) = home { Some(village) } else { None }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    Review(LordId),
}

/// Every rate is what the buildings and the troops make it.
pub(super) fn check(world: &World) -> Result<(), String> {
    for (id, lord) in world.lords.iter().filter(|_| !world.is_in_cascade()) {
        for (purse, budget) in world.budgets(id) {
            if let Some((good, flow)) = world.changed_flows(purse, &budget).first() {
                return Err(format!("{}'s {good} in {purse:?} should be {flow:?}", lord.name));
            }
        }
    }
    Ok(())
}

impl Keeper {
    /// Where `good` comes from. Troops with no village behind them live off the land.
    pub fn purse(self, good: &Key) -> Option<Purse> {
        if *good == GOLD {
            Some(Purse::Treasury(self.lord))
        } else {
            self.village.map(Purse::Village)
        }
    }
}

impl Budget {
    pub fn net(&self, good: &Key) -> i64 {
        self.production.get(good).min(BOUNDLESS) as i64
            - self.upkeep.get(good).min(BOUNDLESS) as i64
    }
}

impl World {
    /// Each post at which `lord` has troops to keep. Prisoners cost nobody anything.
    pub(crate) fn payroll(&self, lord: LordId) -> impl Iterator<Item = (Post, Keeper)> {
        let posts = self.posts_of(lord).filter(|post| !matches!(post, Post::Prison { .. }));
        posts.filter_map(|post| Some((post, self.keeper(post)?)))
    }

    pub(crate) fn keeper(&self, post: Post) -> Option<Keeper> {
        let lord = self.owner_of(post.subject())?;
        let village = match post {
            Post::Village(village) => Some(village),
            Post::Army(army) => home_village(self.armies[army].home),
            _ => self.lords[lord].villages.first().copied(),
        };
        Some(Keeper { lord, village: village.filter(|v| self.villages[*v].lord == lord) })
    }

    /// What `village` itself and each kind of its working buildings make in a day, with how many
    /// there are.
    pub(super) fn plain_producers(
        &self,
        village: VillageId,
    ) -> impl Iterator<Item = (&Counts, u64)> {
        let buildings = self.working(village).iter();
        let buildings =
            buildings.map(|(kind, count)| (&self.rules.buildings[kind].produces, count));
        let all = [(&self.rules.village.produces, 1)].into_iter().chain(buildings);
        let is_at_work =
            self.forces.contains(&Force::Production) && !self.is_away(self.villages[village].lord);
        all.filter(move |_| is_at_work)
    }

    /// The same, and then what research adds to them.
    fn producers(&self, village: VillageId) -> impl Iterator<Item = (Cow<'_, Counts>, u64)> {
        let plain =
            self.plain_producers(village).map(|(goods, count)| (Cow::Borrowed(goods), count));
        plain.chain(self.research_yields(village).map(|(_, goods)| (Cow::Owned(goods), 1)))
    }

    /// The `production` of the budget of `purse`, without working out the rest.
    pub(crate) fn production(&self, purse: Purse) -> Counts {
        let (villages, is_treasury) = match &purse {
            Purse::Treasury(lord) => (self.lords.get(*lord).map(|lord| &lord.villages[..]), true),
            Purse::Village(id) => (self.villages.get(*id).map(|_| std::slice::from_ref(id)), false),
            _ => (None, false),
        };
        let mut made = Counts::default();
        for (goods, count) in villages.into_iter().flatten().flat_map(|id| self.producers(*id)) {
            let kept_here = goods.iter().filter(|(good, _)| (**good == GOLD) == is_treasury);
            kept_here.for_each(|(good, amount)| made.add(good, amount.saturating_mul(count)));
        }
        if let Purse::Treasury(lord) = purse {
            self.deduct_corruption(lord, &mut made);
        }
        made
    }

    /// How much of the `gold` that `lord`'s villages make in a day never reaches the treasury.
    pub(crate) fn corruption(&self, lord: LordId, gold: u64) -> u64 {
        let further = self.lords.get(lord).map_or(0, |lord| lord.villages.len().saturating_sub(1));
        let excess = self.rules.village.corruption.millionths() as u128 * further as u128;
        (u128::from(gold) * excess / (Fixed::SCALE as u128 + excess)) as u64
    }

    fn deduct_corruption(&self, lord: LordId, production: &mut Counts) {
        let gold = production.remove(&GOLD);
        production.add(&GOLD, gold - self.corruption(lord, gold));
    }

    /// The budget of `lord`'s treasury and of each of their villages.
    pub(crate) fn budgets(&self, lord: LordId) -> BTreeMap<Purse, Budget> {
        let villages = &self.lords[lord].villages;
        let purses = villages.iter().map(|v| Purse::Village(*v)).chain([Purse::Treasury(lord)]);
        let mut budgets: BTreeMap<_, _> = purses.map(|purse| (purse, Budget::default())).collect();
        let mut enter = |keeper: Keeper, goods: &Counts, times: u64, spent: bool| {
            for (good, amount) in goods.iter() {
                if let Some(budget) = keeper.purse(good).and_then(|purse| budgets.get_mut(&purse)) {
                    let side = if spent { &mut budget.upkeep } else { &mut budget.production };
                    side.add(good, amount.saturating_mul(times));
                }
            }
        };
        for &village in villages {
            let keeper = Keeper { lord, village: Some(village) };
            self.producers(village).for_each(|(goods, count)| enter(keeper, &goods, count, false));
        }
        let mut kept: ShortMap<Keeper, Counts> = ShortMap::default();
        for (post, keeper) in self.paying(lord) {
            let roll = kept.or_default(&keeper);
            self.kept_at(post).for_each(|(unit, men)| roll.add(unit, men));
        }
        for (keeper, roll) in kept {
            roll.iter()
                .for_each(|(unit, men)| enter(keeper, &self.rules.units[unit].upkeep, men, true));
        }
        if let Some(treasury) = budgets.get_mut(&Purse::Treasury(lord)) {
            self.deduct_corruption(lord, &mut treasury.production);
        }
        budgets
    }

    /// One of the [`budgets`](World::budgets) of `lord`. A village's is found without the others.
    pub(crate) fn budget(&self, lord: LordId, purse: Purse) -> Budget {
        let Purse::Village(village) = purse else {
            return self.budgets(lord).remove(&purse).unwrap_or_default();
        };
        let fed = self.paying(lord).filter(|(_, keeper)| keeper.village == Some(village));
        let mut upkeep = Counts::default();
        for (unit, men) in fed.flat_map(|(post, _)| self.kept_at(post)) {
            upkeep.add_all(&self.rules.units[unit].upkeep.times(men));
        }
        upkeep.remove(&GOLD);
        Budget { production: self.production(purse), upkeep }
    }

    /// The [payroll](World::payroll) of `lord`, unless their troops cost nothing now.
    fn paying(&self, lord: LordId) -> impl Iterator<Item = (Post, Keeper)> {
        let pays_upkeep = self.forces.contains(&Force::Upkeep) && !self.is_away(lord);
        self.payroll(lord).filter(move |_| pays_upkeep)
    }

    fn kept_at(&self, post: Post) -> impl Iterator<Item = (&Key, u64)> {
        self.troops_at(post).bodies().chain(self.in_training(post))
    }

    /// Recruits are kept from the day they are enlisted.
    pub(crate) fn in_training(&self, post: Post) -> impl Iterator<Item = (&Key, u64)> {
        let village = if let Post::Village(village) = post { Some(village) } else { None };
        let jobs = village.into_iter().flat_map(|village| self.jobs(village, Queue::Training));
        jobs.map(|job| (&job.kind, job.count - job.booked))
    }

    /// The flows of `purse` that are not what its budget and its buildings make them.
    pub(crate) fn changed_flows(&self, purse: Purse, budget: &Budget) -> Vec<(Key, Flow)> {
        let Purse::Village(village) = purse else {
            let flow = Flow { per_day: budget.net(&GOLD), room: BOUNDLESS };
            return Vec::from_iter((flow != self.flow(purse, &GOLD)).then_some((GOLD, flow)));
        };
        let mut added = Counts::default();
        for (kind, count) in self.working(village).iter() {
            added.add_all(&self.rules.buildings[kind].stores.times(count));
        }
        let stores = self.stores.get(purse);
        let stored = self.rules.goods.iter().filter(|(good, _)| **good != GOLD);
        let flows = stored.filter_map(|(good, kind)| {
            let room = self.rules.start.room.saturating_add(added.get(&kind.class)).min(BOUNDLESS);
            let flow = Flow { per_day: budget.net(good), room };
            (flow != stores.map_or(Flow::NONE, |stores| stores.flow(good)))
                .then(|| (good.clone(), flow))
        });
        flows.collect()
    }
}
