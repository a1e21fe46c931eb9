//! The timers that follow from the rest of the state. A scenario need not state them, and a world
//! that ran under older rules may lack them.

use crate::model::economy::job::Queue;
use crate::model::forts::{self, Stronghold, besieger};
use crate::model::march::{self, Army, Errand};
use crate::model::{AnyTimer, economy, leave, lords, siege};
use crate::prelude::*;
use crate::rules::economy::works;
use crate::rules::{Decision, season, supply, war};

/// Sets the missing timers that the invariants ask for. The world need not be sound yet.
pub(crate) fn restore_timers(d: &mut Decision) {
    let world = d.world;
    for (id, army) in world.armies.iter() {
        restore_army(d, id, army);
    }
    for village in world.villages.keys() {
        if let Some(soonest) = world.damaged_buildings(village).iter().map(|(_, at)| *at).min() {
            restore(d, economy::buildings::Timer::Restored(village), soonest);
        }
        for queue in Queue::ALL {
            let is_missing =
                world.timers.due(economy::works::Timer::Done(village, queue)).is_none();
            if is_missing && world.jobs(village, queue).all(|job| job.is_sound(d.rules)) {
                works::set_timer(d, village, queue, world.under_way(village, queue, d.now));
            }
        }
    }
    for (id, lord) in world.lords.iter() {
        for cart in world.carts_of(id) {
            restore(d, economy::carts::Timer::Arrives(id, cart.number), cart.arrives);
        }
        let (ends, until) = (lords::Timer::ProtectionEnds(id), lord.protected_until);
        if until > d.now && world.timers.due(ends.clone()) != Some(until) {
            d.after(until.since(d.now), ends);
        }
    }
    for (lord, absence) in world.leaves.iter() {
        match absence.away {
            true => restore(d, leave::Timer::Ends(lord), absence.until),
            false => restore(d, leave::Timer::Begins(lord), absence.begins),
        }
    }
    season::begin(d);
}

/// Has the armies of a sound world go hungry and take land, as any that had marched there would.
pub(crate) fn watch_armies(d: &mut Decision) {
    let world = d.world;
    for (id, province) in world.provinces.iter().filter(|(_, it)| !it.armies.is_empty()) {
        supply::watch(d, id);
        province.armies.iter().for_each(|army| war::resume_occupation(d, *army));
    }
}

fn restore_army(d: &mut Decision, id: ArmyId, army: &Army) {
    let world = d.world;
    if let Some(leg) = army.leg {
        return restore(d, march::Timer::LegEnds(id), leg.ends);
    }
    if let Some(rested) = d.end_of_rest(id) {
        restore(d, march::Timer::Rested(id), rested);
    }
    let place = match army.errand {
        Errand::Siege { village, hold, .. } => {
            if let Some(due) = world.earliest_assault(id).filter(|_| !hold) {
                restore(d, siege::Timer::Assault(id), due);
            }
            Stronghold::Village(village)
        }
        Errand::Invest { fort, storm: false } if army.route.is_empty() => {
            if army.camp.is_none() {
                d.book(forts::Event::Encamped { army: id, since: army.since });
            }
            Stronghold::Fort(fort)
        }
        _ => return,
    };
    if besieger(world, place) == Some(id) {
        let (since, month) =
            (army.camp.as_ref().map_or(army.since, |it| it.since), d.rules.time.month);
        let months = d.now.since(since).millis() / month.millis();
        restore(d, forts::Timer::MonthEnds(place), since + month.times(months + 1));
    }
}

fn restore(d: &mut Decision, timer: impl Into<AnyTimer>, due: WorldTime) {
    let timer = timer.into();
    if d.world.timers.due(timer.clone()).is_none() {
        d.after(due.since(d.now), timer);
    }
}
