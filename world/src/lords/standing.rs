//! Where a lord stands in the realm: rank and beginner protection.

use std::collections::BTreeMap;

use super::Event;
use crate::prelude::*;

/// The `[lords]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LordRules {
    pub protection: Span,
    pub(super) resettle_reach: u32,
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
}

/// Every lord, most Renown first; of equals, the one who joined first.
pub(crate) fn standings(view: &View) -> Value {
    json!(view.standings())
}
