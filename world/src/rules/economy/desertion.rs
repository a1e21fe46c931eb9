//! Running out: troops who go unpaid or unfed desert, until the rest can be kept.

use std::collections::BTreeMap;

use crate::model::economy::accounts::Budget;
use crate::model::economy::upkeep::{Event, Timer, dwindling};
use crate::model::{Post, Purse};
use crate::prelude::*;
use crate::rules::Decision;

pub(crate) fn fire(d: &mut Decision, timer: &Timer) {
    let (Timer::RunsOut(lord) | Timer::PatienceEnds(lord)) = *timer;
    let budgets = d.world.budgets(lord);
    let stocks = dwindling(d.world, &budgets, d.now);
    let gone: Vec<_> = stocks.filter(|(.., lasts)| *lasts == Span::ZERO).collect();
    if gone.is_empty() {
        return set_timer(d, lord, &budgets);
    }
    let mut leaving = BTreeMap::new();
    for (purse, good, _) in gone {
        for (post, men) in deserters(d, lord, purse, good) {
            leaving.entry(post).or_insert((men, good));
        }
    }
    for (post, (men, good)) in leaving {
        let men = d.kill(post, &men, "desertion");
        d.emit(lord, Event::Deserted { post, men, lacking: good.clone() });
        if let Post::Army(army) = post
            && d.troops(post).leaders.is_empty()
        {
            d.carry_on(army);
        }
    }
    d.after(d.rules.upkeep.every, Timer::PatienceEnds(lord));
}

/// Who leaves each post that gets its `good` from `purse`. Commanders are the last to go.
fn deserters(d: &Decision, lord: LordId, purse: Purse, good: &Key) -> Vec<(Post, Counts)> {
    let among = |commanders: bool| {
        let posts = d.world.payroll(lord).filter(|(_, keeper)| keeper.purse(good) == Some(purse));
        let share = |unit: &Key, men| {
            let goes_without = d.rules.units[unit].upkeep.get(good) > 0;
            let leaves = goes_without && d.rules.is_commander(unit) == commanders;
            if leaves { d.rules.upkeep.desert.ceil_of(men) } else { 0 }
        };
        let leaving = posts.map(|(post, _)| (post, d.troops(post).counts().map(share)));
        leaving.filter(|(_, men)| !men.is_empty()).collect::<Vec<_>>()
    };
    Some(among(false)).filter(|soldiers| !soldiers.is_empty()).unwrap_or_else(|| among(true))
}

/// Sees to it that a timer fires when `lord` runs out of something.
pub(super) fn watch(d: &mut Decision, lord: LordId, budgets: &BTreeMap<Purse, Budget>) {
    if d.world.timers.due(Timer::PatienceEnds(lord)).is_none() {
        set_timer(d, lord, budgets);
    }
}

fn set_timer(d: &mut Decision, lord: LordId, budgets: &BTreeMap<Purse, Budget>) {
    let soonest = dwindling(d.world, budgets, d.now).map(|(.., lasts)| lasts).min();
    match soonest {
        Some(lasts) => d.after(lasts, Timer::RunsOut(lord)),
        None => d.cancel(Timer::RunsOut(lord)),
    }
}
