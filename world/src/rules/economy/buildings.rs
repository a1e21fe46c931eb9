//! Putting up buildings, razing them, and making good the damage.

use super::works;
use crate::model::battles::Battle;
use crate::model::economy::buildings::{Event, Timer, free_plots, kinds};
use crate::model::economy::job::{Job, Task};
use crate::model::{Force, Purse, Refusal};
use crate::prelude::*;
use crate::rules::reply::Queued;
use crate::rules::{Decision, LordOrder};

pub(crate) fn fire(d: &mut Decision, timer: &Timer) {
    let Timer::Restored(village) = *timer;
    let (lord, now) = (d.world.villages[village].lord, d.now);
    let damaged = d.world.damaged_buildings(village);
    let buildings = kinds(damaged.iter().filter(|(_, until)| *until <= now));
    d.emit(lord, Event::Restored { village, buildings });
    await_restoring(d, village, damaged.iter().filter(|(_, until)| *until > now));
    d.review_accounts(lord);
}

fn await_restoring<'a>(
    d: &mut Decision,
    village: VillageId,
    damaged: impl Iterator<Item = &'a (Key, WorldTime)>,
) {
    if let Some(soonest) = damaged.map(|(_, until)| *until).min() {
        d.after(soonest.since(d.now), Timer::Restored(village));
    }
}

/// Gives a village, even one that this decision founds, buildings that work from now on.
pub(crate) fn erect(d: &mut Decision, village: VillageId, lord: LordId, buildings: &Counts) {
    if !buildings.is_empty() {
        d.book(Event::Built { village, buildings: buildings.clone() });
    }
    if !buildings.is_empty() || d.has(Force::Production) || d.has(Force::Upkeep) {
        d.review_accounts(lord);
    }
}

pub(super) fn finish(d: &mut Decision, village: VillageId, buildings: Counts) {
    let lord = d.world.villages[village].lord;
    d.emit(lord, Event::Built { village, buildings });
    d.review_accounts(lord);
}

/// Destroys and damages working buildings, picked at random, and notes them in `battle`.
pub(crate) fn raze(
    d: &mut Decision,
    village: VillageId,
    [destroy, damage]: [u32; 2],
    battle: &mut Battle,
) {
    let (world, rules) = (d.world, &d.rules.village);
    let mut standing = Vec::new();
    for (kind, count) in world.working(village).iter() {
        let Some(price) = &d.rules.buildings[kind].build else { continue };
        let out = Span::from_millis(rules.damaged_share.floor_of(price.time.millis()));
        let until = d.now + out.max(rules.damaged_least);
        standing.extend((0..count).map(|_| (kind.clone(), until)));
    }
    if standing.is_empty() || destroy + damage == 0 {
        return;
    }
    d.dice("razing", &[&world.villages[village].name]).shuffle(&mut standing);
    standing.truncate((destroy + damage) as usize);
    let damaged = standing.split_off(standing.len().min(destroy as usize));
    let names = |hit: &[(Key, WorldTime)]| hit.iter().map(|(kind, _)| kind.clone()).collect();
    (battle.razed, battle.damaged) = (names(&standing), names(&damaged));
    put_out(d, village, kinds(&standing), damaged);
}

/// Takes working buildings away: some for good, and some each until its own time.
pub(crate) fn put_out(
    d: &mut Decision,
    village: VillageId,
    destroyed: Counts,
    damaged: Vec<(Key, WorldTime)>,
) {
    let lord = d.world.villages[village].lord;
    await_restoring(d, village, d.world.damaged_buildings(village).iter().chain(&damaged));
    d.emit(lord, Event::Razed { village, destroyed, damaged });
    d.review_accounts(lord);
}

/// Pays for a building, which works from the moment it is done.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Build {
    village: Name,
    /// One of the ruleset's `buildings`.
    building: Key,
    /// How many; 1 if absent.
    count: Option<Amount>,
}

impl LordOrder<Queued> for Build {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<Queued, Refusal> {
        let village = d.world.own_village(lord, &self.village)?;
        let (kind, count) = (&self.building, at_least_one(self.count)?);
        let building = d.rules.buildings.named("building", kind)?;
        let Some(price) = &building.build else { return Err(founding(kind, "built")) };
        d.world.require(village, kind, &price.needs)?;
        let planned = d.world.planned_buildings(village, d.now);
        if planned.get(kind) + count > building.most {
            let (most, has) = (building.most, planned.get(kind));
            let message = format!("a village may have {most} {}, and this has {has}", kind.words());
            return Err(Refusal::new("no_room", message));
        }
        let free = free_plots(d.rules, &planned);
        if count > free {
            let message = format!("{} has {free} plots free: demolish something", self.village);
            return Err(Refusal::new("no_room", message));
        }
        let job = Job::new(Task::Build, kind, count, price.time, price.cost.times(count));
        let paid = d.pay(Purse::Village(village), &job.paid, "building")?;
        works::enqueue(d, village, paid, vec![job])
    }
}

fn at_least_one(count: Option<Amount>) -> Result<u64, Refusal> {
    match count {
        Some(Amount(0)) => Err(Refusal::invalid("count: give at least 1")),
        count => Ok(count.map_or(1, |count| count.0)),
    }
}

pub(crate) fn founding(kind: &Key, verb: &str) -> Refusal {
    let kind = kind.words();
    Refusal::new("not_available", format!("a {kind} comes with a village, and is never {verb}"))
}
