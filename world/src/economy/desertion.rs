//! Running out: troops who go unpaid or unfed desert, until the rest can be kept.

use std::collections::BTreeMap;

use super::accounts::Budget;
use crate::prelude::*;

/// The `[upkeep]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct UpkeepRules {
    /// The share of each unit at each post that deserts, rounded up.
    desert: Fixed,
    /// The least time between a lord's desertions.
    every: Span,
}

impl UpkeepRules {
    pub fn check(&self, _: &Ruleset) -> Result<(), Invalid> {
        within("desert", self.desert, Fixed::ZERO..=Fixed::ONE)?;
        within("every", self.every, Span::MINUTE..=Span::LONGEST)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Deserted { post: Post, men: Counts, lacking: Key },
}

impl Event {
    pub fn apply(&self, _: &mut World) {}

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        let Event::Deserted { post, men, lacking } = self;
        Some(format!("{men} desert {} for want of {lacking}", cast.name(post.subject())))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    /// The first of a lord's dwindling stocks is gone, unless more has come in since.
    RunsOut(LordId),
    /// Nobody else deserts until then.
    PatienceEnds(LordId),
}

impl Timer {
    pub fn fire(&self, d: &mut Decision) {
        let (Timer::RunsOut(lord) | Timer::PatienceEnds(lord)) = *self;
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

    pub fn tell(&self, cast: &Cast) -> String {
        let (Timer::RunsOut(lord) | Timer::PatienceEnds(lord)) = self;
        format!("{}'s troops look for their upkeep", cast.name(lord))
    }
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

/// Each stock of which more is spent than made, with how long it will last.
pub(crate) fn dwindling<'a>(
    world: &'a World,
    budgets: &'a BTreeMap<Purse, Budget>,
    now: WorldTime,
) -> impl Iterator<Item = (Purse, &'a Key, Span)> {
    budgets.iter().flat_map(move |(purse, budget)| {
        let lasts = move |good: &'a Key| {
            Some((*purse, good, world.lasts(*purse, good, budget.net(good), now)?))
        };
        budget.upkeep.keys().filter_map(lasts)
    })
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
