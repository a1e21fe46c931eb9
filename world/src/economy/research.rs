//! What a lord has learned, for good, and in all their villages and armies.

use std::collections::BTreeSet;

use holdfast_battle::castle::Bonuses;

use super::Price;
use super::catalogue::{Catalogue, Entry};
use super::works::{self, Job, Queue, Task};
use crate::prelude::*;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Topic {
    pub study: Price,
    #[serde(default)]
    pub bonuses: Bonuses,
}

/// The `[research]` table.
pub(crate) type Topics = Catalogue<Topic>;

impl Entry for Topic {
    const WHAT: &str = "research";

    fn check(&self, name: &Key, rules: &Ruleset) -> Result<(), Invalid> {
        if rules.buildings.contains_key(name) {
            return Err(Invalid::new("", "a building has that name: choose another"));
        }
        self.study.check(rules).map_err(|fault| fault.under("study"))?;
        check_bonuses(&self.bonuses)
    }
}

pub(super) fn check_bonuses(bonuses: &Bonuses) -> Result<(), Invalid> {
    let mut each = bonuses.iter();
    let checked = each.try_for_each(|(bonus, value)| Bonuses::default().set(bonus.name(), value));
    checked.map_err(|fault| fault.under("bonuses"))
}

/// Pays for a topic to be studied in one of your villages. It then counts wherever you fight.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Research {
    /// Who pays and studies; your capital if absent.
    village: Option<Name>,
    /// One of the ruleset's `research`.
    #[schema(value_type = String)]
    topic: Key,
}

impl LordOrder for Research {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let village = d.world.village_or_capital(lord, self.village.as_ref())?;
        let (topic, price) = (&self.topic, &d.rules.research.named("topic", &self.topic)?.study);
        if !d.world.has_yet_to_study(lord, topic) {
            let message = format!("you know {topic}, or are studying it already");
            return Err(Refusal::new("nothing_to_do", message));
        }
        d.world.require(village, topic, &price.needs)?;
        d.pay(Purse::Village(village), &price.cost, "research")?;
        let job = Job::new(Task::Research, topic, 1, price.time, price.cost.clone());
        works::enqueue(d, village, vec![job])
    }
}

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

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        let Event::Learned { lord, topic } = self;
        Some(format!("{} has researched {topic}", cast.name(lord)))
    }
}

pub(crate) type Known = BTreeSet<Key>;

pub(super) fn finish(d: &mut Decision, village: VillageId, topics: &Counts) {
    let lord = d.world.villages[village].lord;
    for topic in topics.keys() {
        d.emit(lord, Event::Learned { lord, topic: topic.clone() });
    }
}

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

    /// The village of `lord`'s that an order names or, if it names none, their capital.
    pub(crate) fn village_or_capital(
        &self,
        lord: LordId,
        name: Option<&Name>,
    ) -> Result<VillageId, Refusal> {
        let homeless = || Refusal::invalid(format!("{} has no village", self.lords[lord].name));
        match name {
            Some(name) => self.own_village(lord, name),
            None => self.lords[lord].villages.first().copied().ok_or_else(homeless),
        }
    }
}
