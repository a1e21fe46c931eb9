//! Recruits, who join a garrison as each is trained.

use std::borrow::Cow;

use super::job::Queue;
use crate::model::{Post, Troops, World};
use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    /// All who have finished their training since the last such event.
    Trained {
        village: VillageId,
        men: Counts,
    },
    Dismissed {
        village: VillageId,
        men: Counts,
    },
}

impl Event {
    pub fn apply(&self, _: &mut World) {}
}

impl World {
    /// The troops in a village at `now`, with the recruits who are trained by then.
    pub(crate) fn garrison(&self, village: VillageId, now: WorldTime) -> Cow<'_, Troops> {
        let jobs = self.jobs(village, Queue::Training);
        // A commander has a record of his own as soon as he is trained.
        let soldiers = jobs.filter(|job| job.fresh(now) > 0 && !self.rules.is_commander(&job.kind));
        let trained: Counts = soldiers.map(|job| (job.kind.clone(), job.fresh(now))).collect();
        let mut garrison = Cow::Borrowed(self.troops_at(Post::Village(village)));
        for (unit, count) in trained.iter() {
            let size = self.rules.field.company_size();
            garrison.to_mut().absorb(Troops::raw(unit, count, size), size, &|_| 0);
        }
        garrison
    }
}
