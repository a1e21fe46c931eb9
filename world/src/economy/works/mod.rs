//! A village's queues of work: training, building, its castle and research.
//!
//! A soldier or a piece counts from the moment it is done, but has no record of its own. What is
//! done follows from the job and the time, and is booked by the next decision that touches it, or
//! when the queue runs dry.

mod cancel;
mod job;

pub(crate) use self::cancel::{Cancel, cancel};
pub(crate) use self::job::{Job, Queue, Task};
use super::{buildings, research, training};
use crate::castles;
use crate::prelude::*;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Works {
    /// Those of one queue stand in the order they are done.
    jobs: Vec<Job>,
    last_number: u64,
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
                        let begins = later.begins.millis().saturating_sub(sooner.millis());
                        later.begins = WorldTime::from_millis(begins);
                    }
                })
            }
        }
    }

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        match self {
            Event::Queued { village, job } => {
                let (name, number, ends) = (cast.name(village), job.number, job.ends());
                Some(format!("{name} will {job} by {ends} (job {number})"))
            }
            Event::Progressed { .. } => None,
            Event::Cancelled { village, job, refund, .. } => {
                Some(format!("{} gives up job {job}, and gets back {refund}", cast.name(village)))
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    Done(VillageId, Queue),
}

impl Timer {
    pub fn fire(&self, d: &mut Decision) {
        let Timer::Done(village, queue) = *self;
        collect(d, village, queue);
        set_timer(d, village, queue, d.world.under_way(village, queue, d.now));
    }

    pub fn tell(&self, cast: &Cast) -> String {
        let Timer::Done(village, queue) = self;
        format!("{}'s {queue} work is due", cast.name(village))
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

/// Books all that one queue has done by now. A second call in one decision does nothing.
pub(crate) fn collect(d: &mut Decision, village: VillageId, queue: Queue) {
    let (world, now) = (d.world, d.now);
    let advanced = || world.jobs(village, queue).filter(|job| job.fresh(now) > 0);
    if advanced().next().is_none() || !d.collected.insert((village, queue)) {
        return;
    }
    let mut done = Counts::default();
    for job in advanced() {
        d.book(Event::Progressed { village, job: job.number, booked: job.done_by(now) });
        done.add(&job.kind, job.fresh(now));
    }
    match queue {
        Queue::Training => training::finish(d, village, done),
        Queue::Building => buildings::finish(d, village, done),
        Queue::Castle => castles::finish(d, village),
        Queue::Research => research::finish(d, village, &done),
    }
}

/// Puts paid jobs of one queue behind those that it has, and says in the reply when they are done.
pub(crate) fn enqueue(d: &mut Decision, village: VillageId, jobs: Vec<Job>) -> Result<(), Refusal> {
    let Some(queue) = jobs.first().map(|job| job.task.queue()) else { return Ok(()) };
    let (world, most) = (d.world, d.rules.village.jobs);
    if world.under_way(village, queue, d.now).count() as u64 >= most {
        let message = format!("the {queue} queue has its {most} jobs: wait, or cancel one");
        return Err(Refusal::new("queue_full", message));
    }
    collect(d, village, queue);
    let first = world.works.get(village).map_or(0, |works| works.last_number) + 1;
    let ends = line_up(d, village, jobs, first, world.idle_from(village, queue, d.now));
    if ends.since(d.now) > Span::LONGEST {
        return Err(Refusal::invalid(format!("that would take more than {}", Span::LONGEST)));
    }
    d.reply("job", first);
    d.reply("done", ends);
    Ok(())
}

/// Numbers jobs of one queue from `first`, and has the first begin at `begins`. Returns their end.
pub(super) fn line_up(
    d: &mut Decision,
    village: VillageId,
    mut jobs: Vec<Job>,
    first: u64,
    mut begins: WorldTime,
) -> WorldTime {
    for (job, number) in jobs.iter_mut().zip(first..) {
        (job.number, job.begins) = (number, begins);
        begins = job.ends();
        d.emit(d.world.villages[village].lord, Event::Queued { village, job: job.clone() });
    }
    if let Some(queue) = jobs.first().map(|job| job.task.queue()) {
        set_timer(d, village, queue, d.world.under_way(village, queue, d.now).chain(&jobs));
    }
    begins
}

/// Wakes a queue when it runs dry, or sooner for what needs a record as soon as it is done.
fn set_timer<'a>(
    d: &mut Decision,
    village: VillageId,
    queue: Queue,
    jobs: impl Iterator<Item = &'a Job>,
) {
    let mut due = None;
    for job in jobs {
        let needs_record = match job.task {
            Task::Recruit => d.rules.is_commander(&job.kind),
            Task::Build | Task::Research => true,
            Task::Place | Task::Repair => false,
        };
        due = Some(if needs_record { job.next(d.now) } else { job.ends() });
        if needs_record {
            break;
        }
    }
    let timer = Timer::Done(village, queue);
    match due {
        Some(due) if d.world.timers.due(timer.clone()) == Some(due) => {}
        Some(due) => d.after(due.since(d.now), timer),
        None => d.cancel(timer),
    }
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
