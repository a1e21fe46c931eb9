//! Putting work in a village's queues, and booking what they have done.

use super::{buildings, research};
use crate::model::economy::job::{Job, Queue, Task};
use crate::model::economy::works::{self, Timer};
use crate::model::{Refusal, castles};
use crate::prelude::*;
use crate::rules::reply::{self, Cost, Done, Queued};
use crate::rules::{Decision, troops};

pub(crate) fn fire(d: &mut Decision, timer: &Timer) {
    let Timer::Done(village, queue) = *timer;
    collect(d, village, queue);
    set_timer(d, village, queue, d.world.under_way(village, queue, d.now));
}

/// Books all that one queue has done by now. A second call in one decision does nothing.
pub(crate) fn collect(d: &mut Decision, village: VillageId, queue: Queue) {
    let Some(done) = d.book_progress(village, queue) else { return };
    match queue {
        Queue::Training => troops::enlist(d, village, done),
        Queue::Building => buildings::finish(d, village, done),
        Queue::Castle => finish_masonry(d, village),
        Queue::Research => research::finish(d, village, &done),
    }
}

/// Books the work on a castle that is done by now.
fn finish_masonry(d: &mut Decision, village: VillageId) {
    let (before, after) = (&d.world.castles[village], d.world.castle(village, d.now));
    let changed = before.pieces.iter().zip(&after.pieces).filter(|(was, is)| was != is);
    let pieces: Vec<_> = changed.map(|(_, piece)| (piece.at, piece.hp)).collect();
    if !pieces.is_empty() {
        d.emit(d.world.villages[village].lord, castles::Event::Worked { village, pieces });
    }
}

/// Puts one or more jobs of one queue, which have been `paid` for, behind those that it has.
pub(crate) fn enqueue(
    d: &mut Decision,
    village: VillageId,
    paid: Cost,
    jobs: Vec<Job>,
) -> Result<Queued, Refusal> {
    let queue = jobs[0].task.queue();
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
    Ok((paid, reply::Job(first), Done(ends)))
}

/// Numbers jobs of one queue from `first`, and has the first begin at `begins`. Returns their end.
pub(crate) fn line_up(
    d: &mut Decision,
    village: VillageId,
    mut jobs: Vec<Job>,
    first: u64,
    mut begins: WorldTime,
) -> WorldTime {
    for (job, number) in jobs.iter_mut().zip(first..) {
        (job.number, job.begins) = (number, begins);
        begins = job.ends();
        d.emit(d.world.villages[village].lord, works::Event::Queued { village, job: job.clone() });
    }
    if let Some(queue) = jobs.first().map(|job| job.task.queue()) {
        set_timer(d, village, queue, d.world.under_way(village, queue, d.now).chain(&jobs));
    }
    begins
}

/// Wakes a queue when it runs dry, or sooner for what needs a record as soon as it is done.
pub(crate) fn set_timer<'a>(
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
