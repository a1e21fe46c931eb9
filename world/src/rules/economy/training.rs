//! Raising troops, and letting them go.

use super::works;
use crate::model::economy::job::{Job, Queue, Task};
use crate::model::economy::training::Event;
use crate::model::{Post, Purse, Refusal, World};
use crate::prelude::*;
use crate::rules::reply::Queued;
use crate::rules::{Decision, LordOrder};
use crate::ruleset::{GOLD, Price};

/// Pays for soldiers, who are trained one by one and join the garrison as each is done. Weapons
/// that the armoury lacks are bought with gold.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recruit {
    village: Name,
    /// Each unit is one job. They are trained in alphabetical order.
    troops: Counts,
}

impl LordOrder<Queued> for Recruit {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<Queued, Refusal> {
        let village = d.world.own_village(lord, &self.village)?;
        d.rules.check_units("troops", &self.troops)?;
        if self.troops.is_empty() {
            return Err(Refusal::invalid("troops: name at least one soldier"));
        }
        let jobs = jobs_for(d.world, village, &self.troops, d.now)?;
        let paid = d.pay(Purse::Village(village), &Job::cost_of(&jobs), "recruits")?;
        let mut coming = d.world.to_come(village, Queue::Training, d.now);
        coming.add_all(&self.troops);
        d.check_raising(Post::Village(village), &coming)?;
        d.review_upkeep(lord);
        works::enqueue(d, village, paid, jobs)
    }
}

/// The jobs that would train `men`, who are of known units, with what each would cost now.
pub(crate) fn jobs_for(
    world: &World,
    village: VillageId,
    men: &Counts,
    now: WorldTime,
) -> Result<Vec<Job>, Refusal> {
    let mut stores = world.contents(Purse::Village(village), now);
    let job = |(unit, count): (&Key, u64)| {
        let Some(Price { cost, time, needs }) = &world.rules.units[unit].recruit else {
            let message = format!("no lord can recruit a {}", unit.words());
            return Err(Refusal::new("not_available", message));
        };
        world.require(village, unit, needs)?;
        let wanted = cost.times(count);
        let market = &world.rules.market;
        let bought = wanted.less(&stores).map(|good, lacking| {
            let is_sold = world.rules.goods[good].class == market.bought_for_recruits;
            if is_sold && market.prices.contains_key(good) { lacking } else { 0 }
        });
        let mut paid = wanted.less(&bought);
        paid.add(&GOLD, market.asks(&bought));
        stores = stores.less(&paid);
        let each = world.training_time(world.villages[village].lord, unit, *time);
        Ok(Job::new(Task::Recruit, unit, count, each, paid))
    };
    men.iter().map(job).collect()
}

/// Sends soldiers of a garrison away for good, the last companies first. Nothing is refunded.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Dismiss {
    village: Name,
    troops: Counts,
}

impl LordOrder for Dismiss {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let village = d.world.own_village(lord, &self.village)?;
        d.check_present(Post::Village(village), &self.troops)?;
        let men = d.kill(Post::Village(village), &self.troops, "dismissed");
        d.emit(lord, Event::Dismissed { village, men });
        Ok(())
    }
}
