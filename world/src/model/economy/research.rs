//! What a lord has learned, for good, and in all their villages and armies.

use std::collections::BTreeSet;

use holdfast_battle::castle::{Bonus, Bonuses};

use super::job::Queue;
use crate::model::World;
use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Learned { lord: LordId, topic: Key },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        let Event::Learned { lord, topic } = self;
        world.research.or_default(*lord).insert(topic.clone());
    }
}

pub(crate) type Known = BTreeSet<Key>;

impl World {
    pub(crate) fn known(&self, lord: LordId) -> impl Iterator<Item = &Key> {
        self.research.get(lord).into_iter().flatten()
    }

    pub(crate) fn knows(&self, lord: LordId, topic: &str) -> bool {
        self.research.get(lord).is_some_and(|known| known.contains(topic))
    }

    /// Whether `lord` neither knows `topic` nor has a village at work on it.
    pub(crate) fn has_yet_to_study(&self, lord: LordId, topic: &Key) -> bool {
        let mut jobs =
            self.lords[lord].villages.iter().flat_map(|v| self.jobs(*v, Queue::Research));
        !self.knows(lord, topic) && jobs.all(|job| job.kind != *topic)
    }

    /// The sum of `lord`'s research and of the cards that they have in play at `now`.
    pub(crate) fn bonuses(&self, lord: LordId, now: WorldTime) -> Bonuses {
        let learned = self.known(lord).map(|topic| self.rules.research[topic].bonuses);
        let played = self.cards_in_play(lord, now).map(|(card, _)| self.rules.cards[card].bonuses);
        learned.chain(played).fold(Bonuses::default(), |sum, more| sum + more).clamped()
    }

    /// Those of `lord`'s bonuses that can help that side.
    pub(crate) fn battle_bonuses(&self, lord: LordId, side: Side, now: WorldTime) -> Bonuses {
        use Bonus::{MoatSlow, OilDamage, TowerArcherAttack, WallStrength};
        let needs_a_castle =
            |bonus| matches!(bonus, WallStrength | MoatSlow | OilDamage | TowerArcherAttack);
        let all = self.bonuses(lord, now);
        all.iter().filter(|(bonus, _)| side == Side::Defender || !needs_a_castle(*bonus)).collect()
    }
}
