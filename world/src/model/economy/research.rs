//! What a lord has learned, for good, and in all their villages and armies.

use std::collections::BTreeSet;

use holdfast_battle::Improvement;
use holdfast_battle::castle::{Bonus, Bonuses};

use super::job::Queue;
use crate::model::World;
use crate::prelude::*;
use crate::ruleset::Topic;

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

    /// The topics that `lord` knows, of those that are `wanted`.
    fn topics(
        &self,
        lord: LordId,
        wanted: fn(&Topic) -> bool,
    ) -> impl Iterator<Item = (&Key, &Topic)> {
        self.rules
            .research
            .iter()
            .filter(move |(name, topic)| wanted(topic) && self.knows(lord, name))
    }

    /// What each topic that its lord knows adds to a day's production in `village`.
    pub(crate) fn research_yields(
        &self,
        village: VillageId,
    ) -> impl Iterator<Item = (&Key, Counts)> {
        let topics = self.topics(self.villages[village].lord, |topic| !topic.production.is_empty());
        topics.map(move |(name, topic)| {
            let mut made = Counts::default();
            self.plain_producers(village).for_each(|(goods, n)| made.add_all(&goods.times(n)));
            (name, made.map(|good, amount| topic.raises_production(good).floor_of(amount)))
        })
    }

    /// How long `lord` takes over one `unit`, whose price says `listed`.
    pub(crate) fn training_time(&self, lord: LordId, unit: &Key, listed: Span) -> Span {
        let topics = self.topics(lord, |topic| !topic.training.is_empty());
        let pace = Fixed::ONE + topics.map(|(_, topic)| topic.speeds_training(unit)).sum::<Fixed>();
        let millis = u128::from(listed.millis()) * Fixed::SCALE as u128;
        Span::from_millis(millis.div_ceil(pace.millionths() as u128) as u64)
    }

    /// What all of `lord`'s research does for `unit`.
    pub(crate) fn improvement(&self, lord: LordId, unit: &Key) -> Improvement {
        let topics = self.topics(lord, |topic| !topic.units.is_empty());
        topics.fold(Improvement::default(), |sum, (_, topic)| sum + topic.improves(unit))
    }

    /// The sum of `lord`'s research and of the cards that they have in play at `now`.
    pub(crate) fn bonuses(&self, lord: LordId, now: WorldTime) -> Bonuses {
        let mut sum = Bonuses::default();
        for topic in self.known(lord).map(|topic| &self.rules.research[topic]) {
            sum += &topic.bonuses;
            if !topic.units.is_empty() {
                self.rules
                    .castle
                    .units()
                    .keys()
                    .for_each(|unit| sum.improve(unit, topic.improves(unit)));
            }
        }
        self.cards_in_play(lord, now).for_each(|(card, _)| sum += &self.rules.cards[card].bonuses);
        sum.clamped()
    }

    /// Those of `lord`'s bonuses that can help that side.
    pub(crate) fn battle_bonuses(&self, lord: LordId, side: Side, now: WorldTime) -> Bonuses {
        use Bonus::{MoatSlow, OilDamage, TowerArcherAttack, WallStrength};
        let mut bonuses = self.bonuses(lord, now);
        if side == Side::Attacker {
            for needs_a_castle in [WallStrength, MoatSlow, OilDamage, TowerArcherAttack] {
                bonuses[needs_a_castle] = Fixed::ZERO;
            }
        }
        bonuses
    }
}
