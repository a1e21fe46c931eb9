//! Reaching the goal, and holding it.

use crate::model::season::{Contender, Event, Timer};
use crate::model::{AnyEvent, Audience, World, houses, leave, lords, villages};
use crate::prelude::*;
use crate::rules::Decision;
use crate::ruleset::Goal;

/// Those who meet the goal. A lord on leave cannot be attacked, and so holds nothing towards it.
fn at_the_goal(world: &World) -> impl Iterator<Item = Contender> {
    world.contenders(move |lord| !world.is_away(lord)).filter(move |it| match world.goal() {
        Some(Goal::Renown(renown)) => it.renown >= renown,
        // The first lords of a new world hold all its villages, and have won none.
        Some(Goal::Share(share)) => {
            it.villages >= share.ceil_of(world.villages.len() as u64)
                && it.villages > it.lords.len() as u64
        }
        None => false,
    })
}

pub(super) fn is_met(world: &World) -> bool {
    at_the_goal(world).next().is_some()
}

/// Whoever has the claim, if they still meet the goal.
pub(super) fn claimant(world: &World) -> Option<Contender> {
    let claim = world.season().claim?;
    at_the_goal(world).find(|contender| contender.who == claim)
}

/// The first to reach the goal has the claim for as long as they meet it.
pub(super) fn count(d: &mut Decision) {
    let world = d.world;
    let is_held = claimant(world).is_some() && world.timers.due(Timer::Held).is_some();
    if world.is_over() || is_held {
        return;
    }
    drop_claim(d);
    if let Some(Contender { who, .. }) = world.best_of(at_the_goal(world)) {
        let hold = d.rules.season.hold;
        d.emit(Audience::Everyone, Event::Claimed { who, wins_at: d.now + hold });
        d.after(hold, Timer::Held);
    }
}

fn drop_claim(d: &mut Decision) {
    if let Some(who) = d.world.season().claim {
        d.emit(Audience::Everyone, Event::ClaimLapsed { who });
        d.cancel(Timer::Held);
    }
}

/// There is a new goal, which nobody has held or won yet.
pub(super) fn start_afresh(d: &mut Decision) {
    drop_claim(d);
    if d.world.season().goal_waived {
        d.book(Event::GoalWaived { waived: false });
    }
    d.then(Timer::Count);
}

impl Decision<'_> {
    /// Has a count follow this record, if it may take anyone to the goal or from it. A count reads
    /// every lord, so the common records that cannot are told apart first.
    pub fn watch_goal(&mut self) {
        let world = self.world;
        let Some(goal) = world.goal() else { return };
        let events = || self.events.iter().map(|logged| &*logged.event);
        let gain = |event: &AnyEvent| match event {
            AnyEvent::Lords(lords::Event::Renown { change, .. }) => change.max(&0).unsigned_abs(),
            _ => 0,
        };
        let gained = events().map(gain).fold(0, u64::saturating_add);
        let is_newcomer = |lord: LordId| !world.lords.contains(lord);
        let matters = |event: &AnyEvent| match (event, goal) {
            (AnyEvent::Lords(lords::Event::Renown { lord, .. }), Goal::Renown(renown)) => {
                !is_newcomer(*lord)
                    && world.contender(*lord, |_| true).renown.saturating_add(gained) >= renown
            }
            (AnyEvent::Villages(villages::Event::Founded { lord, .. }), Goal::Share(_)) => {
                !is_newcomer(*lord) || world.season().claim.is_some()
            }
            (AnyEvent::Villages(_), Goal::Share(_))
            | (AnyEvent::Lords(lords::Event::Banned { .. } | lords::Event::Unbanned { .. }), _)
            | (AnyEvent::Houses(houses::Event::Joined { .. } | houses::Event::Left { .. }), _)
            | (AnyEvent::Leave(leave::Event::Begun { .. } | leave::Event::Ended { .. }), _) => true,
            _ => false,
        };
        if events().any(matters) {
            self.then(Timer::Count);
        }
    }
}
