//! A lord's own villages, armies and forts. Only [`Known`] hands them out.

use std::borrow::Cow;
use std::ops::Deref;

use super::{Foe, Known};
use crate::model::castles::Castle;
use crate::model::economy::job::{Job, Queue};
use crate::model::forts::Fort;
use crate::model::goods::Flow;
use crate::model::march::Army;
use crate::model::troops::Leader;
use crate::model::waits::Wait;
use crate::model::{Post, Purse, Troops, war};
use crate::prelude::*;
use crate::rules::economy::training;
use crate::ruleset::Price;

#[derive(Clone, Copy)]
pub(crate) struct OwnVillage<'w>(Known<'w>, VillageId);

#[derive(Clone, Copy)]
pub(crate) struct OwnArmy<'w>(Known<'w>, ArmyId, &'w Army);

#[derive(Clone, Copy)]
pub(crate) struct OwnFort<'w>(Known<'w>, FortId, &'w Fort);

impl<'w> Known<'w> {
    /// The capital first.
    pub fn villages(self) -> impl Iterator<Item = OwnVillage<'w>> + Clone {
        self.lord().villages.iter().map(move |id| OwnVillage(self, *id))
    }

    pub fn nearest_village(self, province: ProvinceId) -> Option<OwnVillage<'w>> {
        self.world.nearest_village(self.id, province, None).map(|id| OwnVillage(self, id))
    }

    pub fn armies(self) -> impl Iterator<Item = OwnArmy<'w>> {
        self.lord().armies.iter().map(move |id| OwnArmy(self, *id, &self.world.armies[*id]))
    }

    pub fn forts(self) -> impl Iterator<Item = OwnFort<'w>> {
        self.lord().forts.iter().map(move |id| OwnFort(self, *id, &self.world.forts[*id]))
    }
}

impl<'w> OwnVillage<'w> {
    pub fn id(self) -> VillageId {
        self.1
    }

    pub fn purse(self) -> Purse {
        Purse::Village(self.1)
    }

    pub fn name(self) -> &'w Name {
        &self.0.world.villages[self.1].name
    }

    pub fn province(self) -> ProvinceId {
        self.0.world.villages[self.1].province
    }

    /// Whether its garrison must rest before it attacks again.
    pub fn is_beaten(self) -> bool {
        self.0.world.wait(self.1, Wait::Beaten) > self.0.now
    }

    pub fn is_besieged(self) -> bool {
        self.0.is_besieged(self.1)
    }

    /// Whether any army is seen to be coming against it.
    pub fn is_threatened(self) -> bool {
        self.0.world.villages[self.1].threats.iter().any(|army| self.0.view().sees_army(*army))
    }

    /// The foes who are coming against it, or are camped before it.
    pub fn foes(self) -> impl Iterator<Item = Foe<'w>> {
        self.0.world.villages[self.1].threats.iter().filter_map(move |id| self.0.foe(*id))
    }

    pub fn garrison(self) -> Cow<'w, Troops> {
        self.0.world.garrison(self.1, self.0.now)
    }

    pub fn leaders(self) -> &'w [Leader] {
        &self.0.world.troops_at(Post::Village(self.1)).leaders
    }

    /// Everyone on its books: at home, in training, or out in its armies.
    pub fn roll(self) -> Counts {
        let world = self.0.world;
        let kept = world.payroll(self.0.id).filter(|(_, keeper)| keeper.village == Some(self.1));
        let posts = kept.map(|(post, _)| post).filter(|post| !matches!(post, Post::Fort(_)));
        let bodies =
            posts.flat_map(|post| world.troops_at(post).bodies().chain(world.in_training(post)));
        bodies.map(|(unit, men)| (unit.clone(), men)).collect()
    }

    pub fn castle(self) -> &'w Castle {
        &self.0.world.castles[self.1]
    }

    /// The jobs that would mend the whole castle.
    pub fn repairs(self) -> Vec<Job> {
        self.0.world.repairs(self.1, None, self.0.now)
    }

    pub fn planned_buildings(self) -> Counts {
        self.0.world.planned_buildings(self.1, self.0.now)
    }

    pub fn is_idle(self, queue: Queue) -> bool {
        self.0.world.under_way(self.1, queue, self.0.now).next().is_none()
    }

    /// Whether it has these buildings at work, and its lord this research.
    pub fn has(self, needs: &[Key]) -> bool {
        self.0.world.unmet(self.1, needs).is_none()
    }

    pub fn can_pay(self, cost: &Counts) -> bool {
        cost.iter().all(|(good, amount)| self.held(good) >= amount)
    }

    pub fn can_meet(self, price: &Price) -> bool {
        self.has(&price.needs) && self.can_pay(&price.cost)
    }

    /// What recruiting `men` would cost, if it can train them.
    pub fn cost_of_training(self, men: &Counts) -> Option<Counts> {
        let jobs = training::jobs_for(self.0.world, self.1, men, self.0.now);
        jobs.ok().map(|jobs| Job::cost_of(&jobs))
    }

    pub fn stores(self) -> Counts {
        self.0.world.contents(self.purse(), self.0.now)
    }

    /// What it makes in a day, other than gold.
    pub fn production(self) -> Counts {
        self.0.world.production(self.purse())
    }

    pub fn held(self, good: &Key) -> u64 {
        self.0.world.held(self.purse(), good, self.0.now)
    }

    pub fn flow(self, good: &Key) -> Flow {
        self.0.world.flow(self.purse(), good)
    }

    pub fn can_send_a_cart(self, to: OwnVillage) -> bool {
        let Known { world, now, id } = self.0;
        world.free_carts(id) > 0
            && !self.is_besieged()
            && world.cart_journey(id, self.1, to.1, now).is_some()
    }
}

impl<'w> OwnArmy<'w> {
    pub fn troops(self) -> &'w Troops {
        self.0.world.troops_at(Post::Army(self.1))
    }

    pub fn fortification(self) -> u32 {
        self.0.world.fortification(self.1, self.0.now)
    }

    /// Whether it may make a forced march, and would arrive the sooner for it.
    pub fn can_hurry(self) -> bool {
        let (world, now, id) = (self.0.world, self.0.now, self.1);
        let is_sooner = |(_, arrives)| world.arrival(id, now) > arrives;
        world.next_forced_march(id) <= now && world.at_a_forced_pace(id, now).is_some_and(is_sooner)
    }

    pub fn is_taking_its_province(self) -> bool {
        self.0.world.timers.due(war::Timer::Occupies(self.1)).is_some()
    }

    pub fn home_province(self) -> Option<ProvinceId> {
        self.0.world.province_of(self.home?.into())
    }
}

impl Deref for OwnArmy<'_> {
    type Target = Army;

    fn deref(&self) -> &Army {
        self.2
    }
}

impl OwnFort<'_> {
    pub fn id(self) -> FortId {
        self.1
    }

    pub fn is_garrisoned(self) -> bool {
        self.0.world.troops.contains(Post::Fort(self.1))
    }

    pub fn is_cut_off(self) -> bool {
        self.0.is_cut_off(self.1)
    }
}

impl Deref for OwnFort<'_> {
    type Target = Fort;

    fn deref(&self) -> &Fort {
        self.2
    }
}
