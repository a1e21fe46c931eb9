//! A village's queues of work: training, building, its castle and research.
//!
//! A soldier or a piece counts from the moment it is done, but has no record of its own. What is
//! done follows from the job and the time, and is booked by the next decision that touches it, or
//! when the queue runs dry.

use super::job::{Job, Queue};
use crate::model::World;
use crate::prelude::*;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Works {
    /// Those of one queue stand in the order they are done.
    pub jobs: Vec<Job>,
    pub last_number: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Queued {
        village: VillageId,
        job: Job,
    },
    /// This many of a job are booked in all. A job that is all booked is over.
    Progressed {
        village: VillageId,
        job: u64,
        booked: u64,
    },
    /// The jobs behind it begin `sooner`.
    Cancelled {
        village: VillageId,
        job: u64,
        sooner: Span,
        refund: Counts,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    Done(VillageId, Queue),
}

/// The jobs of each queue follow one another, and a timer will see the last of them out.
pub(super) fn check(world: &World) -> Result<(), String> {
    for (village, queue) in world.works.keys().flat_map(|v| Queue::ALL.map(|queue| (v, queue))) {
        let jobs: Vec<&Job> = world.jobs(village, queue).collect();
        if let Some(job) = jobs.iter().find(|job| !job.is_sound(&world.rules)) {
            return Err(format!("the job to {job} cannot be done"));
        }
        let in_turn = jobs.windows(2).all(|pair| pair[0].ends() <= pair[1].begins);
        let due = world.timers.due(Timer::Done(village, queue));
        let watched = jobs.last().is_none_or(|last| due.is_some_and(|due| due <= last.ends()));
        if !in_turn || !watched {
            let name = &world.villages[village].name;
            return Err(format!("{name}'s {queue} jobs overlap, or will never be finished"));
        }
    }
    Ok(())
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        match self {
            Event::Queued { village, job } => {
                let works = world.works.or_default(*village);
                works.last_number = job.number;
                works.jobs.push(job.clone());
            }
            Event::Progressed { village, job, booked } => world.works.update(*village, |works| {
                works.jobs.iter_mut().filter(|j| j.number == *job).for_each(|j| j.booked = *booked);
                works.jobs.retain(|job| job.booked < job.count);
            }),
            Event::Cancelled { village, job, sooner, .. } => {
                world.works.update(*village, |works| {
                    let Some(place) = works.jobs.iter().position(|j| j.number == *job) else {
                        return;
                    };
                    let queue = works.jobs.remove(place).task.queue();
                    for later in works.jobs[place..].iter_mut().filter(|j| j.task.queue() == queue)
                    {
                        later.begins = later.begins.less(*sooner);
                    }
                })
            }
        }
    }
}

impl World {
    /// The jobs of one queue that are not all booked.
    pub(crate) fn jobs(&self, village: VillageId, queue: Queue) -> impl Iterator<Item = &Job> {
        let jobs = self.works.get(village).into_iter().flat_map(|works| &works.jobs);
        jobs.filter(move |job| job.task.queue() == queue)
    }

    /// The jobs of one queue that are not done by `now`.
    pub(crate) fn under_way(
        &self,
        village: VillageId,
        queue: Queue,
        now: WorldTime,
    ) -> impl Iterator<Item = &Job> {
        self.jobs(village, queue).filter(move |job| job.ends() > now)
    }

    /// How many of each kind one queue has still to do after `now`.
    pub(crate) fn to_come(&self, village: VillageId, queue: Queue, now: WorldTime) -> Counts {
        let left = |job: &Job| (job.kind.clone(), job.count - job.done_by(now));
        self.jobs(village, queue).map(left).collect()
    }

    /// When one queue will have nothing more to do.
    pub(crate) fn idle_from(&self, village: VillageId, queue: Queue, now: WorldTime) -> WorldTime {
        self.jobs(village, queue).map(Job::ends).fold(now, WorldTime::max)
    }
}
