//! Raising troops, and letting them go.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::Price;
use super::works::{self, Job, Queue, Task};
use crate::goods::GOLD;
use crate::prelude::*;

/// Pays for soldiers, who are trained one by one and join the garrison as each is done. Weapons
/// that the armoury lacks are bought with gold.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recruit {
    village: Name,
    /// Each unit is one job. They are trained in alphabetical order.
    troops: Counts,
}

impl LordOrder for Recruit {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let village = d.world.own_village(lord, &self.village)?;
        d.rules.check_units("troops", &self.troops)?;
        if self.troops.is_empty() {
            return Err(Refusal::invalid("troops: name at least one soldier"));
        }
        let jobs = jobs_for(d.world, village, &self.troops, d.now)?;
        d.pay(Purse::Village(village), &Job::cost_of(&jobs), "recruits")?;
        let mut coming = d.world.to_come(village, Queue::Training, d.now);
        coming.add_all(&self.troops);
        d.check_raising(Post::Village(village), &coming)?;
        d.review_upkeep(lord);
        works::enqueue(d, village, jobs)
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
            return Err(Refusal::new("not_available", format!("no lord can recruit a {unit}")));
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
        Ok(Job::new(Task::Recruit, unit, count, *time, paid))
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    /// All who have finished their training since the last such event.
    Trained {
        village: VillageId,
        men: Counts,
    },
    Dismissed {
        village: VillageId,
        men: Counts,
    },
}

impl Event {
    pub fn apply(&self, _: &mut World) {}

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Event::Trained { village, men } => format!("{} has trained {men}", cast.name(village)),
            Event::Dismissed { village, men } => format!("{} dismisses {men}", cast.name(village)),
        })
    }
}

pub(super) fn finish(d: &mut Decision, village: VillageId, men: Counts) {
    d.raise(Post::Village(village), &men);
    d.emit(d.world.villages[village].lord, Event::Trained { village, men });
}

impl World {
    /// The troops in a village at `now`, with the recruits who are trained by then.
    pub(crate) fn garrison(&self, village: VillageId, now: WorldTime) -> Cow<'_, Troops> {
        let jobs = self.jobs(village, Queue::Training);
        // A commander has a record of his own as soon as he is trained.
        let soldiers = jobs.filter(|job| job.fresh(now) > 0 && !self.rules.is_commander(&job.kind));
        let trained: Counts = soldiers.map(|job| (job.kind.clone(), job.fresh(now))).collect();
        let mut garrison = Cow::Borrowed(self.troops_at(Post::Village(village)));
        for (unit, count) in trained.iter() {
            let size = self.rules.field.company_size();
            garrison.to_mut().absorb(Troops::raw(unit, count, size), size);
        }
        garrison
    }
}

/// The garrisons with unbooked recruits that a decision has read. It only grows, so that it can
/// lend them out while the decision is shared.
#[derive(Default)]
pub(crate) struct Garrisons(OnceCell<Box<(VillageId, Troops, Garrisons)>>);

impl Garrisons {
    pub fn get<'a>(&'a self, world: &'a World, village: VillageId, now: WorldTime) -> &'a Troops {
        if world.jobs(village, Queue::Training).all(|job| job.fresh(now) == 0) {
            return world.troops_at(Post::Village(village));
        }
        let read = || (village, world.garrison(village, now).into_owned(), Garrisons::default());
        match &**self.0.get_or_init(|| Box::new(read())) {
            (held, troops, _) if *held == village => troops,
            (.., others) => others.get(world, village, now),
        }
    }
}
