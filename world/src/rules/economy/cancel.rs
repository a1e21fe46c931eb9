//! Giving up work, for the share of its cost that is still unspent.

use super::works::{collect, set_timer};
use crate::model::economy::job::{Job, Queue, Task};
use crate::model::economy::works::Event;
use crate::model::{Purse, Refusal, castles};
use crate::prelude::*;
use crate::rules::reply::Refund;
use crate::rules::{Decision, LordOrder};

/// Gives up a job, or a whole queue. What is done stays, and the rest is refunded.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Cancel {
    village: Name,
    /// The number of one of the village's `jobs`.
    job: Option<u64>,
    /// Instead of `job`: every job in this queue.
    queue: Option<Queue>,
}

impl LordOrder<Refund> for Cancel {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<Refund, Refusal> {
        let village = d.world.own_village(lord, &self.village)?;
        if self.job.is_some() == self.queue.is_some() {
            return Err(Refusal::invalid("give either \"job\" or \"queue\""));
        }
        let is_meant =
            |job: &Job| self.job == Some(job.number) || self.queue == Some(job.task.queue());
        let has_it = |queue: &Queue| d.world.under_way(village, *queue, d.now).any(is_meant);
        let Some(queue) = Queue::ALL.into_iter().find(has_it) else {
            let message = format!("{} has no such work under way", self.village);
            return Err(Refusal::new("nothing_to_do", message));
        };
        Ok(Refund(cancel(d, village, queue, is_meant)))
    }
}

/// Gives up the jobs of one queue that `is_meant` picks, and returns the refund that found room.
pub(super) fn cancel(
    d: &mut Decision,
    village: VillageId,
    queue: Queue,
    is_meant: impl Fn(&Job) -> bool,
) -> Counts {
    collect(d, village, queue);
    let (world, now) = (d.world, d.now);
    let lord = world.villages[village].lord;
    let (mut kept, mut refunded, mut saved) = (Vec::new(), Counts::default(), Span::ZERO);
    for job in world.under_way(village, queue, now) {
        if !is_meant(job) {
            let begins = WorldTime::from_millis(job.begins.millis() - saved.millis());
            kept.push(Job { begins, ..job.clone() });
            continue;
        }
        let sooner = job.time_left(now);
        let owed = job.refund(now);
        let refund = d.move_goods(Purse::Outside, Purse::Village(village), &owed, "refund");
        saved = saved + sooner;
        refunded.add_all(&refund);
        d.emit(lord, Event::Cancelled { village, job: job.number, sooner, refund });
        match job.task {
            Task::Recruit => d.review_upkeep(lord),
            Task::Place => {
                let tiles = job.tiles_left(now).to_vec();
                d.book(castles::Event::Removed { village, tiles });
            }
            Task::Build | Task::Repair | Task::Research => {}
        }
    }
    set_timer(d, village, queue, kept.iter());
    refunded
}
