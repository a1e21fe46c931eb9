//! Where a lord stands in the realm: Renown, protection, absence and bans.

use std::collections::BTreeSet;

use crate::model::lords::{Event, Timer};
use crate::model::march::{self, Errand};
use crate::model::war;
use crate::model::{Audience, Force, Refusal, World};
use crate::prelude::*;
use crate::rules::Decision;

pub(crate) fn fire(d: &mut Decision, timer: &Timer) {
    let Timer::ProtectionEnds(lord) = *timer;
    if d.world.lords[lord].protected_until == d.now {
        d.change_sides(&[lord]);
    }
}

impl World {
    /// Refuses what [`World::may_attack`] does not allow, and says why.
    pub(crate) fn check_may_attack(
        &self,
        by: Option<LordId>,
        victim: LordId,
        now: WorldTime,
    ) -> Result<(), Refusal> {
        if self.may_attack(by, victim, now) {
            return Ok(());
        }
        if !self.are_hostile(by, Some(victim)) {
            return Err(Refusal::invalid("you cannot attack what is your own or a friend's"));
        }
        self.check_not_away(victim)?;
        let victim = &self.lords[victim];
        let message =
            format!("{} is protected until {}", victim.name, victim.protected_until.spoken());
        Err(Refusal::new("protected", message))
    }

    /// Refuses any dealings with a lord on leave. Friends could otherwise store their goods and
    /// men where nothing is spent or taken.
    pub(crate) fn check_not_away(&self, lord: LordId) -> Result<(), Refusal> {
        match self.leaves.get(lord).filter(|leave| leave.away) {
            Some(leave) => {
                let message =
                    format!("{} is on leave until {}", self.lords[lord].name, leave.until.spoken());
                Err(Refusal::new("on_leave", message))
            }
            None => Ok(()),
        }
    }
}

impl Decision<'_> {
    /// Starts a newcomer's protection.
    pub fn protect(&mut self, lord: LordId, span: Span) {
        if self.has(Force::Protection) && span > Span::ZERO {
            self.book(Event::Protected { lord, until: self.now + span });
            self.after(span, Timer::ProtectionEnds(lord));
        }
    }

    /// A lord who attacks another is protected no longer.
    pub fn forfeit_protection(&mut self, lord: LordId) {
        if self.now < self.world.lords[lord].protected_until {
            self.emit(Audience::Everyone, Event::ProtectionForfeited { lord });
            self.cancel(Timer::ProtectionEnds(lord));
            self.change_sides(&[lord]);
        }
    }

    /// The friends and foes of `lords` change. Their armies take stock, in that order, and then any
    /// others that are in their land or coming against it.
    pub fn change_sides(&mut self, lords: &[LordId]) {
        let world = self.world;
        let mut armies = Vec::from_iter(lords.iter().flat_map(|lord| &world.lords[*lord].armies));
        for lord in lords.iter().map(|lord| &world.lords[*lord]) {
            let villages = || lord.villages.iter().map(|village| &world.villages[*village]);
            let forts = lord.forts.iter().map(|fort| world.forts[*fort].province);
            let land =
                lord.provinces.iter().copied().chain(forts).chain(villages().map(|v| v.province));
            armies.extend(land.flat_map(|province| &world.provinces[province].armies));
            armies.extend(villages().flat_map(|village| &village.threats));
        }
        let mut told = BTreeSet::new();
        for &id in armies {
            let army = &world.armies[id];
            if (army.leg.is_none() || army.errand.target().is_some()) && told.insert(id) {
                self.then(march::Timer::SidesChange(id));
            }
        }
    }

    /// A province or its fort changes hands. The armies that stand there take stock.
    pub fn stir(&mut self, province: ProvinceId) {
        let world = self.world;
        for &id in &world.provinces[province].armies {
            let army = &world.armies[id];
            let has_taken_it = self.firing == Some(&war::Timer::Occupies(id).into());
            if army.errand == Errand::Stand && army.leg.is_none() && !has_taken_it {
                self.then(march::Timer::Reconsiders(id));
            }
        }
    }

    pub fn check_not_banned(&self, lord: LordId) -> Result<(), Refusal> {
        match &self.world.lords[lord].ban {
            None => Ok(()),
            Some(reason) if reason.is_empty() => Err(Refusal::new("banned", "you are banned")),
            Some(reason) => Err(Refusal::new("banned", format!("you are banned: {reason}"))),
        }
    }

    pub fn change_renown(&mut self, lord: LordId, change: i64, reason: &str) {
        if change != 0 {
            self.emit(lord, Event::Renown { lord, change, reason: Key::new(reason) });
        }
    }
}
