//! Where a lord stands in the realm: Renown, protection and bans.

use crate::model::lords::Event;
use crate::model::{Audience, Force, Refusal, World};
use crate::prelude::*;
use crate::rules::Decision;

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
        let victim = &self.lords[victim];
        let message = format!("{} is protected until {}", victim.name, victim.protected_until);
        Err(Refusal::new("protected", message))
    }
}

impl Decision<'_> {
    /// Starts a newcomer's protection.
    pub fn protect(&mut self, lord: LordId, span: Span) {
        if self.has(Force::Protection) && span > Span::ZERO {
            self.book(Event::Protected { lord, until: self.now + span });
        }
    }

    /// A lord who attacks another is protected no longer.
    pub fn forfeit_protection(&mut self, lord: LordId) {
        if self.now < self.world.lords[lord].protected_until {
            self.emit(Audience::Everyone, Event::ProtectionForfeited { lord });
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
