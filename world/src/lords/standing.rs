//! Where a lord stands in the realm: rank, beginner protection and bans.

use std::collections::BTreeMap;

use super::Event;
use crate::prelude::*;

/// The `[lords]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LordRules {
    pub protection: Span,
    pub resettle_reach: u32,
    ranks: BTreeMap<Key, Amount>,
}

impl LordRules {
    pub fn check(&self, _: &Ruleset) -> Result<(), Invalid> {
        within("resettle_reach", self.resettle_reach, 0..=20)
    }

    pub fn rank(&self, renown: u64) -> Option<&Key> {
        let reached = self.ranks.iter().filter(|(_, from)| from.0 <= renown);
        reached.max_by_key(|(_, from)| from.0).map(|(rank, _)| rank)
    }
}

impl World {
    /// The one gate for every hostile act against a lord, by another lord or by raiders.
    pub(crate) fn check_may_attack(
        &self,
        by: Option<LordId>,
        victim: LordId,
        now: WorldTime,
    ) -> Result<(), Refusal> {
        if !self.are_hostile(by, Some(victim)) {
            return Err(Refusal::invalid("you cannot attack what is your own or a friend's"));
        }
        let victim = &self.lords[victim];
        if now < victim.protected_until {
            let message = format!("{} is protected until {}", victim.name, victim.protected_until);
            return Err(Refusal::new("protected", message));
        }
        Ok(())
    }
}

impl Decision<'_> {
    /// [`World::check_may_attack`], now.
    pub fn check_may_attack(&self, by: Option<LordId>, victim: LordId) -> Result<(), Refusal> {
        self.world.check_may_attack(by, victim, self.now)
    }

    /// Starts a newcomer's protection.
    pub(super) fn protect(&mut self, lord: LordId, span: Span) {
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
}

/// Refuses all of a lord's orders from now on. What they have under way carries on.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ban {
    lord: Name,
    /// Why. The lord is told with each refusal.
    #[serde(default)]
    reason: String,
}

impl OperatorOrder for Ban {
    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        let lord = d.world.lord_named(&self.lord)?;
        crate::operator::check_reason(&self.reason)?;
        d.emit(lord, Event::Banned { lord, reason: self.reason.clone() });
        Ok(())
    }
}

/// Lifts a ban.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Unban {
    lord: Name,
}

impl OperatorOrder for Unban {
    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        let lord = d.world.lord_named(&self.lord)?;
        if d.world.lords[lord].ban.is_none() {
            return Err(Refusal::invalid(format!("{} is not banned", self.lord)));
        }
        d.emit(lord, Event::Unbanned { lord });
        Ok(())
    }
}

/// Every lord, most Renown first; of equals, the one who joined first.
pub(crate) fn standings(view: &View) -> Value {
    json!(view.standings())
}
