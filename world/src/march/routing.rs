//! Giving an army an errand, and finding its way.

use super::{Errand, Event, Home, Leg, Timer};
use crate::map::{Gait, Traveller};
use crate::names::{Space, suffixed};
use crate::order::reply::Detail;
use crate::prelude::*;
use crate::siege;
use crate::war::{self, Haste};

/// The most provinces in a route that an order names.
const LONGEST_ROUTE: usize = 1000;

/// Who an order sends out, and how.
pub(crate) struct Departure<'a> {
    pub from: Option<&'a Name>,
    pub troops: Option<&'a Counts>,
    pub name: Option<&'a Name>,
    pub army: Option<&'a Name>,
    pub route: Option<&'a [Name]>,
    pub sneak: bool,
}

/// An army about to be given an errand. It may have been mustered by this very decision.
pub(crate) struct Marcher {
    pub army: ArmyId,
    pub lord: Option<LordId>,
    pub province: ProvinceId,
    pub leg: Option<Leg>,
    /// The way that its order names.
    pub route: Option<Vec<ProvinceId>>,
    pub sneaking: bool,
}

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

impl World {
    /// Asks `question` of the map as it is at `now` for `lord`'s troops with that gait.
    pub(crate) fn travel<T>(
        &self,
        lord: Option<LordId>,
        gait: Gait,
        now: WorldTime,
        question: impl FnOnce(&Traveller) -> T,
    ) -> T {
        let ground = &|province| self.ground(province, lord, now);
        let (rules, turn_millis) = (&self.rules.movement, self.rules.time.turn.millis());
        question(&Traveller { map: &self.map, rules, gait, turn_millis, ground })
    }

    /// When an army will end its march, if the ground stays as it is at `now`.
    pub(crate) fn arrival(&self, id: ArmyId, now: WorldTime) -> WorldTime {
        let army = &self.armies[id];
        let gait = self.rules.gait(self.troops_at(Post::Army(id)));
        let next = army.leg.map_or(now, |leg| leg.ends);
        let haste = self.haste(id, next);
        let rest = self
            .travel(army.lord, gait, now, |t| duration(t, haste, army.next_stop(), &army.route));
        next + rest.unwrap_or_default()
    }
}

/// How long `route` takes from `start`, if each of its provinces borders the last.
pub(crate) fn duration(
    traveller: &Traveller,
    mut haste: Haste,
    start: ProvinceId,
    route: &[ProvinceId],
) -> Option<Span> {
    let mut legs = std::iter::once(&start).chain(route).zip(route);
    legs.try_fold(Span::ZERO, |sum, (from, to)| Some(sum + haste.leg(traveller, *from, *to)?))
}

impl Decision<'_> {
    /// The army that an order sends out: one that it names, or one mustered now.
    pub fn gather(&mut self, lord: LordId, order: &Departure) -> Result<Marcher, Refusal> {
        let mut marcher = match *order {
            Departure { army: Some(name), from: None, troops: None, name: None, .. } => {
                self.marcher(self.world.own_army(lord, name)?)
            }
            Departure { army: None, from: Some(from), troops: Some(troops), name, .. } => {
                self.muster_from(lord, self.world.own_village(lord, from)?, troops, name)?
            }
            _ => return Err(Refusal::invalid("give either \"from\" and \"troops\", or \"army\"")),
        };
        let troops = self.troops(Post::Army(marcher.army));
        if troops.leaders.is_empty() && !self.rules.are_scouts(troops) {
            return Err(Refusal::new(
                "no_commander",
                "an army needs a commander, such as a captain",
            ));
        }
        if order.sneak && !self.rules.gait(troops).stealth {
            return Err(Refusal::invalid(
                "sneak: only an army in which all are stealthy can sneak",
            ));
        }
        if let Some(route) = order.route {
            within("route (provinces)", route.len(), 0..=LONGEST_ROUTE)?;
            let provinces = route.iter().map(|name| self.world.province_named(name));
            marcher.route = Some(provinces.collect::<Result<_, _>>()?);
        }
        Ok(Marcher { sneaking: order.sneak, ..marcher })
    }

    /// An army that was out when this decision began.
    pub fn marcher(&self, id: ArmyId) -> Marcher {
        let army = &self.world.armies[id];
        let (lord, province, leg, sneaking) = (army.lord, army.province, army.leg, army.sneaking);
        Marcher { army: id, lord, province, leg, route: None, sneaking }
    }

    fn muster_from(
        &mut self,
        lord: LordId,
        from: VillageId,
        men: &Counts,
        name: Option<&Name>,
    ) -> Result<Marcher, Refusal> {
        let village = &self.world.villages[from];
        let troops = self.detach(Post::Village(from), men)?;
        if self.world.besiegers(from).next().is_some() && !self.rules.are_scouts(&troops) {
            let message = format!("{} is under siege: sally to break it first", village.name);
            return Err(Refusal::new("besieged", message));
        }
        let name = self.name_army(lord, &village.name, name)?;
        Ok(self.muster(&name, Some(lord), Some(Home::Village(from)), village.province, troops))
    }

    /// The name that an order gives a new army of `lord`, or one made up from `origin`.
    pub fn name_army(
        &mut self,
        lord: LordId,
        origin: &str,
        given: Option<&Name>,
    ) -> Result<Name, Refusal> {
        let number = self.world.lords[lord].armies_raised + 1;
        self.name_anew(Space::Armies, given, || suffixed(origin, &format!("host {number}")))
    }

    /// Makes `troops` an army that stands in `province`. Its name must be free.
    pub fn muster(
        &mut self,
        name: &Name,
        lord: Option<LordId>,
        home: Option<Home>,
        province: ProvinceId,
        troops: Troops,
    ) -> Marcher {
        let army = self.introduce(ArmyId, name);
        let men = troops.counts();
        *self.troops_mut(Post::Army(army)) = troops;
        self.emit(lord, Event::Mustered { army, name: name.clone(), lord, home, province, men });
        Marcher { army, lord, province, leg: None, route: None, sneaking: false }
    }

    /// Sends an army on the errand that its order gives it, and says so in the reply.
    pub fn set_out(&mut self, by: Marcher, errand: Errand, to: ProvinceId) -> Result<(), Refusal> {
        let name = self.name_of(by.army).expect("it was gathered").clone();
        let way = self.way(&by, to).ok_or_else(|| no_route(&name))?;
        self.reply("army", &name);
        self.reply_way(&way);
        self.send(&by, errand, way, None);
        if let Some(lord) = by.lord.filter(|_| errand.is_an_attack_on_a_lord()) {
            self.forfeit_protection(lord);
        }
        if let Some(lord) = by.lord {
            self.demand_errand(by.army, lord, errand, to);
        }
        Ok(())
    }

    pub(super) fn reply_way(&mut self, way: &Way) {
        let ahead = way.leg.filter(|leg| !leg.turned).map(|leg| leg.towards);
        let names = ahead.iter().chain(&way.route).map(|id| self.world.map.land(*id).name.clone());
        self.reply("route", Detail::Names(names.collect()));
        self.reply("arrives", way.arrives);
    }

    /// The way to `to`. An army on a leg finishes it or turns round, whichever is quicker.
    pub fn way(&self, marcher: &Marcher, to: ProvinceId) -> Option<Way> {
        let onward = marcher.leg.filter(|leg| !leg.turned);
        let onward = onward.and_then(|leg| self.way_after(marcher, Some(leg), to));
        let back = self.way_after(marcher, self.turned(marcher.leg), to);
        onward.into_iter().chain(back).min_by_key(|way| way.arrives)
    }

    /// `leg` turned round: it takes as long to get back as it took to get so far.
    pub(super) fn turned(&self, leg: Option<Leg>) -> Option<Leg> {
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
        self.emit(marcher.lord, Event::Ordered { army, errand, leg, route, sneaking, reason });
        if let Some(village) = errand.threatens().filter(|_| !sneaking) {
            self.emit(self.world.villages[village].lord, Event::Sighted { army, village, arrives });
        }
        self.cancel(siege::Timer::Assault(army));
        self.cancel(war::Timer::Occupies(army));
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
}
