//! The end of a season, and who is winning it.
//!
//! World time stands still from the end until the season is extended. So no stock, march or timer
//! has a gap to account for.

use std::cmp::Reverse;

use crate::base::trace::{self, Access, Row};
use crate::model::{AnyEvent, Record, World};
use crate::prelude::*;
use crate::ruleset::{Contenders, Goal, Victory};

/// When it ends is when [`Timer::Ends`] is due.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Season {
    /// The lord or house that meets the goal, and wins when [`Timer::Held`] is due.
    pub claim: Option<Subject>,
    /// It has been extended since the goal was won, so now only time ends it.
    pub goal_waived: bool,
    /// Only while it is over.
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub reason: Ending,
    pub winner: Option<Contender>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ending {
    Time,
    Goal,
    Operator,
}

/// A lord or a house, with what it has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Contender {
    pub who: Subject,
    /// Those who count for it.
    pub lords: Vec<LordId>,
    pub renown: u64,
    pub villages: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    /// The rules give it this end, or none.
    Scheduled {
        ends: Option<WorldTime>,
    },
    Claimed {
        who: Subject,
        wins_at: WorldTime,
    },
    ClaimLapsed {
        who: Subject,
    },
    Ended(Outcome),
    Extended {
        ends: WorldTime,
    },
    GoalWaived {
        waived: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    Ends,
    /// Somebody may have reached the goal, or fallen short of it.
    Count,
    /// The goal has been held for long enough.
    Held,
}

fn row() -> [Row; 1] {
    [Row::at("season")]
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        trace::note(Access::Write, row);
        let season = &mut world.season;
        match self {
            Event::Scheduled { .. } => {}
            Event::Claimed { who, .. } => season.claim = Some(*who),
            Event::ClaimLapsed { .. } => season.claim = None,
            Event::Ended(outcome) => (season.claim, season.outcome) = (None, Some(outcome.clone())),
            Event::Extended { .. } => season.outcome = None,
            Event::GoalWaived { waived } => season.goal_waived = *waived,
        }
    }
}

impl Record {
    /// Whether it changes when the season ends, or who has won it or is about to.
    #[doc(hidden)]
    pub fn turns_the_season(&self) -> bool {
        self.events.iter().any(|logged| matches!(*logged.event, AnyEvent::Season(_)))
    }
}

impl World {
    pub(crate) fn season(&self) -> &Season {
        trace::note(Access::Read, row);
        &self.season
    }

    /// Whether the season has ended. World time then stands still, unless it is extended.
    pub fn is_over(&self) -> bool {
        self.season().outcome.is_some()
    }

    /// When the season ended or, at the latest, will. A world may have no end.
    pub fn season_end(&self) -> Option<WorldTime> {
        if self.is_over() { Some(self.time) } else { self.timers.due(Timer::Ends) }
    }

    /// When the last stretch of the season begins.
    pub(crate) fn season_closes(&self) -> Option<WorldTime> {
        let rules = &self.rules.season;
        let closing = Span::from_millis(rules.closing.floor_of(rules.length.millis()));
        Some(self.season_end()?.less(closing))
    }

    /// What would win before the season's time is up.
    pub(crate) fn goal(&self) -> Option<Goal> {
        self.rules.season.goal().filter(|_| !self.season().goal_waived)
    }

    /// The contender that `lord` is part of, made up of those of its lords who `count`. A banned
    /// lord never does.
    pub(crate) fn contender(&self, lord: LordId, count: impl Fn(LordId) -> bool) -> Contender {
        let (who, mut lords) = match (self.rules.season.contenders, self.lords[lord].house) {
            (Contenders::Houses, Some(house)) => (house.into(), self.houses[house].members.clone()),
            _ => (lord.into(), vec![lord]),
        };
        lords.retain(|lord| self.lords[*lord].ban.is_none() && count(*lord));
        let counted = || lords.iter().map(|lord| &self.lords[*lord]);
        let renown = counted().map(|lord| lord.renown).sum();
        let villages = counted().map(|lord| lord.villages.len() as u64).sum();
        Contender { who, lords, renown, villages }
    }

    /// Every contender that has a lord who counts.
    pub(crate) fn contenders(
        &self,
        count: impl Fn(LordId) -> bool + Copy,
    ) -> impl Iterator<Item = Contender> {
        let all = self.lords.keys().map(move |lord| (lord, self.contender(lord, count)));
        all.filter(|(lord, it)| it.lords.first() == Some(lord)).map(|(_, contender)| contender)
    }

    /// Whoever has the most of what is counted. Of equals it is the one with more of the other
    /// measure, and then the one with the lord who joined first.
    pub(crate) fn best_of(&self, among: impl Iterator<Item = Contender>) -> Option<Contender> {
        among.max_by_key(|it| {
            let scores = match self.rules.season.victory {
                Victory::Renown => [it.renown, it.villages],
                Victory::Villages => [it.villages, it.renown],
            };
            (scores, Reverse(it.lords.iter().min().copied()))
        })
    }

    /// Who would win if the season ended now.
    pub(crate) fn front_runner(&self) -> Option<Contender> {
        self.best_of(self.contenders(|_| true))
    }
}
