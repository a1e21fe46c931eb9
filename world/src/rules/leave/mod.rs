//! Leave: a lord's absence, in which all that is theirs stands still.
//!
//! It must be no shield. So it is announced to all, begins only at peace, has a least length, and
//! cannot come again soon or reach into the close of the season.

mod orders;
mod peace;

pub(crate) use self::orders::{EndLeave, TakeLeave};
use crate::model::economy::job::Queue;
use crate::model::leave::{Event, Leave, Timer};
use crate::model::waits::Wait;
use crate::model::{self, AnyTimer, Audience, World, economy};
use crate::prelude::*;
use crate::rules::economy::works;
use crate::rules::{Decision, matches, supply, war};

pub(crate) fn fire(d: &mut Decision, timer: &Timer) {
    let (Timer::Begins(lord) | Timer::Ends(lord)) = *timer;
    match (timer, d.world.leaves.get(lord)) {
        (Timer::Begins(_), Some(leave)) => try_to_begin(d, lord, leave),
        (Timer::Ends(_), Some(leave)) => come_back(d, lord, leave),
        (_, None) => {}
    }
}

/// A leave that is put off keeps its length, as far as the season allows.
fn try_to_begin(d: &mut Decision, lord: LordId, leave: &Leave) {
    let (world, wanted) = (d.world, d.now + leave.length());
    let until = world.season_closes().map_or(wanted, |closes| closes.min(wanted));
    if world.lords[lord].villages.is_empty() {
        call_off(d, lord, "they_have_no_village");
    } else if until < wanted && until < world.earliest_return(d.now) {
        call_off(d, lord, "the_season_is_closing");
    } else if peace::check(d, lord, world.armies.keys()).is_ok() {
        begin(d, lord, until);
    } else {
        if leave.begins == d.now {
            d.emit(Audience::Everyone, Event::PutOff { lord });
        }
        d.after(d.rules.time.turn, Timer::Begins(lord));
    }
}

/// Withdraws a lord's notice.
pub(crate) fn call_off(d: &mut Decision, lord: LordId, reason: &str) {
    d.cancel(Timer::Begins(lord));
    d.emit(Audience::Everyone, Event::CalledOff { lord, reason: Key::new(reason) });
}

fn begin(d: &mut Decision, id: LordId, until: WorldTime) {
    let (lord, length) = (&d.world.lords[id], until.since(d.now));
    lord.matches.iter().for_each(|challenge| matches::call_off(d, *challenge, "called_off"));
    lord.captivity.offers.keys().for_each(|to| war::call_off(d, id, *to, "lapsed"));
    lord.captivity.offered_by.iter().for_each(|by| war::call_off(d, *by, id, "lapsed"));
    for village in &lord.villages {
        Queue::ALL.into_iter().for_each(|queue| works::collect(d, *village, queue));
    }
    d.emit(Audience::Everyone, Event::Begun { lord: id, villages: lord.villages.clone(), until });
    move_timers(d, id, |due| due + length);
    d.after(length, Timer::Ends(id));
    take_stock(d, id);
}

fn come_back(d: &mut Decision, lord: LordId, leave: &Leave) {
    let (villages, sooner) = (d.world.lords[lord].villages.clone(), leave.until.since(d.now));
    d.emit(Audience::Everyone, Event::Ended { lord, villages, sooner });
    d.cancel(Timer::Ends(lord));
    if sooner > Span::ZERO {
        move_timers(d, lord, |due| due.less(sooner));
    }
    d.wait_until(lord, Wait::Leave, d.now + d.rules.leave.between);
    take_stock(d, lord);
}

/// Moves the timers of a lord's work and income.
fn move_timers(d: &mut Decision, lord: LordId, to: impl Fn(WorldTime) -> WorldTime) {
    let world = d.world;
    for timer in timers_of(world, lord) {
        if let Some(due) = world.timers.due(timer.clone()) {
            d.after(to(due).since(d.now), timer);
        }
    }
}

fn timers_of(world: &World, id: LordId) -> impl Iterator<Item = AnyTimer> {
    let lord = &world.lords[id];
    let villages = lord.villages.iter().flat_map(|&village| {
        let queues: [AnyTimer; 4] =
            Queue::ALL.map(|queue| economy::works::Timer::Done(village, queue).into());
        queues.into_iter().chain([AnyTimer::from(economy::buildings::Timer::Restored(village))])
    });
    let forts = lord.forts.iter().map(|fort| model::forts::Timer::WorkDone(*fort).into());
    let mines = world.mines.iter().filter(move |(_, holding)| holding.holder == Some(id));
    villages.chain(forts).chain(mines.map(|(mine, _)| model::matches::Timer::MinePays(mine).into()))
}

/// Rates, errands and the supply of the lord's house all depend on whether they are away.
fn take_stock(d: &mut Decision, lord: LordId) {
    let world = d.world;
    d.review_accounts(lord);
    d.change_sides(&[lord]);
    let house = world.lords[lord].house.into_iter().flat_map(|house| &world.houses[house].members);
    let armies = house.flat_map(|member| &world.lords[*member].armies);
    supply::look_again(d, armies.map(|army| world.armies[*army].province));
}
