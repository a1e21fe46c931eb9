//! Giving an army an errand, and finding its way.

use super::mustering::Marcher;
use crate::model::march::{Errand, Event, Leg, Timer, duration};
use crate::model::names::untagged;
use crate::model::{Post, Refusal, siege, war};
use crate::prelude::*;
use crate::rules::Decision;
use crate::rules::reply::{Army, Arrives, Route, Sent};

/// How an army gets somewhere: the leg that it is on, perhaps turned round, and then a route.
pub(crate) struct Way {
    pub leg: Option<Leg>,
    pub route: Vec<ProvinceId>,
    pub arrives: WorldTime,
    pub sneaking: bool,
}

pub(super) fn no_route(army: &str) -> Refusal {
    Refusal::new("no_route", format!("{army} has no way to get there"))
}

impl Decision<'_> {
    /// Sends an army on the errand that its order gives it.
    pub fn set_out(
        &mut self,
        by: Marcher,
        errand: Errand,
        to: ProvinceId,
    ) -> Result<Sent, Refusal> {
        let name = self.name_of(by.army).expect("it was gathered").clone();
        let mut way = self.way(&by, to).ok_or_else(|| no_route(untagged(&name)))?;
        let is_a_blow = matches!(errand, Errand::Raid(_) | Errand::Invest { storm: true, .. });
        if let Some(target) =
            errand.target().filter(|_| is_a_blow && way.route.is_empty() && to == by.province)
        {
            way.arrives = way.arrives.max(self.ready_for(by.army, target));
        }
        let sent = (Army(untagged(&name).to_owned()), self.route_of(&way), Arrives(way.arrives));
        self.send(&by, errand, way, None);
        if let Some(lord) = by.lord.filter(|_| errand.is_an_attack_on_a_lord()) {
            self.forfeit_protection(lord);
        }
        let foe = by.lord.and_then(|lord| self.known_foe(lord, errand, to));
        Ok(self.demand(by.army, foe, sent))
    }

    pub(super) fn route_of(&self, way: &Way) -> Route {
        let ahead = way.leg.filter(|leg| !leg.turned).map(|leg| leg.towards);
        let names = ahead.iter().chain(&way.route).map(|id| self.world.map.land(*id).name.clone());
        Route(names.collect())
    }

    /// The way to `to`. An army on a leg finishes it or turns round, whichever is quicker.
    pub fn way(&self, marcher: &Marcher, to: ProvinceId) -> Option<Way> {
        let onward = marcher.leg.filter(|leg| !leg.turned);
        let onward = onward.and_then(|leg| self.way_after(marcher, Some(leg), to));
        let back = self.way_after(marcher, self.turned(marcher.leg), to);
        onward.into_iter().chain(back).min_by_key(|way| way.arrives)
    }

    /// `leg` turned round: it takes as long to get back as it took to get so far.
    pub fn turned(&self, leg: Option<Leg>) -> Option<Leg> {
        let turned = leg.map(|leg| Leg { ends: self.now + leg.out(self.now), turned: true, ..leg });
        turned.filter(|leg| leg.ends > self.now)
    }

    /// The way to `to` that follows `leg`. A retreating army must finish the leg that it is on.
    pub fn way_after(&self, by: &Marcher, leg: Option<Leg>, to: ProvinceId) -> Option<Way> {
        let retreating = self.world.armies.get(by.army).is_some_and(|army| army.stance.retreating);
        let leg = if retreating { by.leg } else { leg };
        let start = leg.filter(|leg| !leg.turned).map_or(by.province, |leg| leg.towards);
        let gait = self.rules.gait(self.troops(Post::Army(by.army)));
        self.world.travel(by.lord, gait, self.now, |traveller| {
            let route = match &by.route {
                None => traveller.route(start, to)?,
                Some(named) => {
                    // It may name where the army starts, and leave out where it ends.
                    let mut route = named.strip_prefix(&[start]).unwrap_or(named).to_vec();
                    route.extend((*route.last().unwrap_or(&start) != to).then_some(to));
                    route
                }
            };
            let next = leg.map_or(self.now, |leg| leg.ends);
            let arrives =
                next + duration(traveller, self.world.haste(by.army, next), start, &route)?;
            Some(Way { leg, route, arrives, sneaking: by.sneaking })
        })
    }

    /// [`Decision::send`] for an army that was out when this decision began.
    pub fn direct(&mut self, army: ArmyId, errand: Errand, way: Way, reason: Option<&str>) {
        self.send(&self.marcher(army), errand, way, reason);
    }

    /// Gives an army its errand and its way. `reason` says why, if nobody ordered it.
    pub fn send(&mut self, marcher: &Marcher, errand: Errand, way: Way, reason: Option<&str>) {
        let (army, Way { leg, route, arrives, sneaking }) = (marcher.army, way);
        let reason = reason.map(Key::new);
        // Told to hold or attack something where it is, it first meets whoever else is there.
        let takes_the_field = reason.is_none()
            && route.is_empty()
            && !matches!(errand, Errand::Enter(_) | Errand::Home { .. });
        let stands_on = errand == Errand::Stand && leg.is_none() && route.is_empty() && !sneaking;
        self.emit(marcher.lord, Event::Ordered { army, errand, leg, route, sneaking, reason });
        if let Some(village) = errand.threatens().filter(|_| !sneaking) {
            self.emit(self.world.villages[village].lord, Event::Sighted { army, village, arrives });
        }
        self.cancel(siege::Timer::Assault(army));
        self.cancel(Timer::Rested(army));
        if !stands_on {
            self.cancel(war::Timer::Occupies(army));
        }
        match leg {
            Some(_) if leg == marcher.leg => {}
            Some(leg) => self.after(leg.ends.since(self.now), Timer::LegEnds(army)),
            None => {
                self.cancel(Timer::LegEnds(army));
                self.then(if takes_the_field {
                    Timer::Arrives(army)
                } else {
                    Timer::CarriesOn(army)
                });
            }
        }
    }

    /// Stops an army in its province, to stand there.
    pub fn halt(&mut self, army: ArmyId, reason: &str) {
        let (errand, reason) = (Errand::Stand, Some(Key::new(reason)));
        let Marcher { lord, sneaking, .. } = self.marcher(army);
        self.emit(
            lord,
            Event::Ordered { army, errand, leg: None, route: vec![], sneaking, reason },
        );
        self.cancel(siege::Timer::Assault(army));
        self.cancel(Timer::LegEnds(army));
    }

    /// The leg that an army would begin now, if it can move.
    pub fn leg_towards(&self, id: ArmyId, towards: ProvinceId) -> Option<Leg> {
        let (army, gait) = (&self.world.armies[id], self.rules.gait(self.troops(Post::Army(id))));
        let mut haste = self.world.haste(id, self.now);
        let length = self
            .world
            .travel(army.lord, gait, self.now, |by| haste.leg(by, army.province, towards))?;
        Some(Leg { towards, length, ends: self.now + length, turned: false })
    }
}
