//! Studying a topic.

use super::works;
use crate::model::economy::job::{Job, Task};
use crate::model::economy::research::Event;
use crate::model::{Purse, Refusal};
use crate::prelude::*;
use crate::rules::reply::Queued;
use crate::rules::{Decision, LordOrder};

/// Pays for a topic to be studied in one of your villages. It then counts in all your villages and armies.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Research {
    /// Who pays and studies; your capital if absent.
    village: Option<Name>,
    /// One of the ruleset's `research`.
    topic: Key,
}

impl LordOrder<Queued> for Research {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<Queued, Refusal> {
        let village = d.world.village_or_capital(lord, self.village.as_ref())?;
        let (topic, price) = (&self.topic, &d.rules.research.named("topic", &self.topic)?.study);
        if !d.world.has_yet_to_study(lord, topic) {
            let message = format!("you know {}, or are studying it already", topic.words());
            return Err(Refusal::new("nothing_to_do", message));
        }
        d.world.require(village, topic, &price.needs)?;
        let paid = d.pay(Purse::Village(village), &price.cost, "research")?;
        let job = Job::new(Task::Research, topic, 1, price.time, price.cost.clone());
        works::enqueue(d, village, paid, vec![job])
    }
}

pub(super) fn finish(d: &mut Decision, village: VillageId, topics: &Counts) {
    let lord = d.world.villages[village].lord;
    for topic in topics.keys() {
        d.emit(lord, Event::Learned { lord, topic: topic.clone() });
        if !d.rules.research[topic].production.is_empty() {
            d.review_accounts(lord);
        }
    }
}
