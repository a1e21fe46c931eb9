//! Running out: troops who go unpaid or unfed desert, until the rest can be kept.

use std::collections::BTreeMap;

use crate::model::economy::accounts::Budget;
use crate::model::economy::upkeep::{Event, Timer, dwindling};
use crate::model::{Force, Post, Purse};
use crate::prelude::*;
use crate::rules::Decision;

pub(crate) fn fire(d: &mut Decision, timer: &Timer) {
    let lord = match *timer {
        Timer::RunsOut(lord) | Timer::PatienceEnds(lord) | Timer::Unpaid(lord) => lord,
        Timer::Unfed(village, _) => d.world.villages[village].lord,
    };
    let budgets = d.world.budgets(lord);
    let (gone, left): (Vec<_>, Vec<_>) =
        watched(d, &budgets).into_iter().partition(|(.., lasts)| *lasts == Span::ZERO);
    // A man who lacks two things at once deserts once.
    let mut leaving: BTreeMap<Post, Vec<(Counts, &Key)>> = BTreeMap::new();
    for &(purse, good, _) in &gone {
        for (post, men) in deserters(d, lord, purse, good) {
            let earlier = leaving.entry(post).or_default();
            let men = earlier.iter().fold(men, |men, (others, _)| men.less(others));
            earlier.push((men, good));
        }
    }
    for (post, groups) in leaving {
        groups.iter().for_each(|(men, good)| desert(d, lord, post, men, good));
        if let Post::Army(army) = post
            && (d.troops(post).leaders.is_empty() || !d.rules.can_give_battle(d.troops(post)))
        {
            d.carry_on(army);
        }
    }
    for timer in gone.into_iter().filter_map(|(purse, good, _)| patience(purse, good)) {
        d.after(d.rules.upkeep.every, timer);
    }
    set_timer(d, lord, &left);
}

fn desert(d: &mut Decision, lord: LordId, post: Post, men: &Counts, lacking: &Key) {
    let men = d.kill(post, men, "desertion");
    if !men.is_empty() {
        d.emit(lord, Event::Deserted { post, men, lacking: lacking.clone() });
    }
}

/// `men` have come to the post `to`. If others there are deserting for want of something, a share
/// of these go at once. Otherwise men could be moved from one empty store to another for ever.
pub(crate) fn join_the_hungry(d: &mut Decision, from: Post, to: Post, men: &Counts) {
    let (world, rules) = (d.world, d.rules);
    let Some(keeper) = world.keeper(to).filter(|_| d.has(Force::Upkeep)) else { return };
    let Some(last) = world.keeper(from).filter(|last| *last != keeper) else { return };
    let mut staying = men.map(|unit, men| if rules.is_commander(unit) { 0 } else { men });
    for good in rules.goods.keys() {
        let is_wanting = |purse: &Purse| {
            is_patient(d, *purse, good)
                && d.held(*purse, good) == 0
                && world.flow(*purse, good).per_day < 0
        };
        if keeper.purse(good) != last.purse(good)
            && keeper.purse(good).as_ref().is_some_and(is_wanting)
        {
            let wanting = staying
                .map(|unit, men| if rules.units[unit].upkeep.get(good) > 0 { men } else { 0 });
            desert(
                d,
                keeper.lord,
                to,
                &wanting.map(|_, men| rules.upkeep.desert.ceil_of(men)),
                good,
            );
            staying = staying.less(&wanting);
        }
    }
}

/// The timer that runs from one desertion for want of this stock to the next.
fn patience(purse: Purse, good: &Key) -> Option<Timer> {
    match purse {
        Purse::Treasury(lord) => Some(Timer::Unpaid(lord)),
        Purse::Village(village) => Some(Timer::Unfed(village, good.clone())),
        _ => None,
    }
}

fn is_patient(d: &Decision, purse: Purse, good: &Key) -> bool {
    patience(purse, good).and_then(|timer| d.world.timers.due(timer)).is_some_and(|due| due > d.now)
}

/// Each dwindling stock that has no timer of its own, with how long it will last.
fn watched<'a>(
    d: &Decision<'a>,
    budgets: &'a BTreeMap<Purse, Budget>,
) -> Vec<(Purse, &'a Key, Span)> {
    dwindling(d.world, budgets, d.now)
        .filter(|(purse, good, _)| !is_patient(d, *purse, good))
        .collect()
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
        let stocks = watched(d, budgets);
        set_timer(d, lord, &stocks);
    }
}

fn set_timer(d: &mut Decision, lord: LordId, stocks: &[(Purse, &Key, Span)]) {
    match stocks.iter().map(|(.., lasts)| *lasts).min() {
        Some(lasts) => d.after(lasts, Timer::RunsOut(lord)),
        None => d.cancel(Timer::RunsOut(lord)),
    }
}
