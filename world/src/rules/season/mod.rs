//! The end of a season: by time, by a goal, or by the operator's order.

mod goal;
mod orders;

pub(crate) use self::orders::{EndSeason, ExtendSeason};
use crate::model::season::{Contender, Ending, Event, Outcome, Timer};
use crate::model::{AnyTimer, Audience, Refusal};
use crate::prelude::*;
use crate::rules::Decision;
use crate::rules::reply::Ends;
use crate::ruleset::{Contenders, SeasonRules};

pub(crate) fn fire(d: &mut Decision, timer: &Timer) {
    match timer {
        Timer::Count => goal::count(d),
        // All else that is due in the last millisecond counts, and nothing comes after the end.
        _ if has_more_due(d) => d.after(Span::ZERO, timer.clone()),
        Timer::Ends => conclude(d, Ending::Time, d.world.front_runner()),
        Timer::Held => match goal::claimant(d.world) {
            Some(winner) => conclude(d, Ending::Goal, Some(winner)),
            None => goal::count(d),
        },
    }
}

fn has_more_due(d: &Decision) -> bool {
    let mut due = d.world.timers.iter().take_while(|(due, _)| *due <= d.now);
    due.any(|(_, timer)| !matches!(timer, AnyTimer::Season(_)))
}

fn conclude(d: &mut Decision, reason: Ending, winner: Option<Contender>) {
    d.cancel(Timer::Ends);
    d.cancel(Timer::Held);
    d.emit(Audience::Everyone, Event::Ended(Outcome { reason, winner }));
}

/// Starts the season of a world that has none under way, if the rules give it an end.
pub(crate) fn begin(d: &mut Decision) {
    let (world, length) = (d.world, d.rules.season.length);
    if length > Span::ZERO && world.season_end().is_none() {
        schedule(d, Some(d.now + length));
    }
    if world.goal().is_some() {
        d.then(Timer::Count);
    }
}

fn schedule(d: &mut Decision, ends: Option<WorldTime>) {
    d.emit(Audience::Everyone, Event::Scheduled { ends });
    match ends {
        Some(ends) => d.after(ends.since(d.now), Timer::Ends),
        None => d.cancel(Timer::Ends),
    }
}

/// Fits the season to `new` rules. Another length moves its end by the difference, and a world that
/// had no end gets the whole length from now, however old it is. Returns the end, if it has moved.
pub(crate) fn follow_rules(d: &mut Decision, new: &SeasonRules) -> Result<Option<Ends>, Invalid> {
    let (world, old) = (d.world, &d.rules.season);
    let mut moved = None;
    if new.length != old.length {
        let refuse = |why: String| Err(Invalid::new("season.length", why));
        let ends = match world.season_end() {
            _ if world.is_over() => {
                return refuse("the season is over: order extend_season first".into());
            }
            _ if new.length == Span::ZERO => None,
            Some(ends) if old.length > Span::ZERO => Some((ends + new.length).less(old.length)),
            _ => Some(d.now + new.length),
        };
        if let Some(ends) = ends {
            if ends <= d.now {
                return refuse(format!(
                    "that would have ended at {}: give more, or order end_season",
                    ends.spoken()
                ));
            }
            moved = Some(Ends(ends));
        }
        schedule(d, ends);
    }
    if (new.goal(), new.contenders, new.hold) != (old.goal(), old.contenders, old.hold) {
        goal::start_afresh(d);
    }
    Ok(moved)
}

impl Decision<'_> {
    pub fn check_not_over(&self) -> Result<(), Refusal> {
        match self.world.is_over().then(|| self.world.season_text()).flatten() {
            Some(text) => Err(Refusal::new("season_over", text)),
            None => Ok(()),
        }
    }

    /// Refuses to let a house that contends grow in the last stretch, or the best lords could
    /// gather in one at the last instant.
    pub fn check_houses_open(&self) -> Result<(), Refusal> {
        let closed = self.world.season_closes().filter(|closes| *closes <= self.now);
        match closed.filter(|_| self.rules.season.contenders == Contenders::Houses) {
            Some(closed) => {
                let message = format!(
                    "the season is closing, and no house has been open since {}",
                    closed.spoken()
                );
                Err(Refusal::new("season_closing", message))
            }
            None => Ok(()),
        }
    }
}
