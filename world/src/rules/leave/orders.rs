//! Giving notice of leave, and ending it.

use super::{call_off, come_back, peace};
use crate::model::leave::{Event, Timer};
use crate::model::waits::Wait;
use crate::model::{Audience, Refusal};
use crate::prelude::*;
use crate::rules::reply::{Begins, Until};
use crate::rules::{Decision, LordOrder};

/// Gives notice to all of a leave, in which nothing of yours is made, spent, attacked or ordered.
/// You must have nothing out and no enemy coming, and can send nothing out until it is over.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TakeLeave {
    /// How long it lasts, once it has begun.
    r#for: Span,
}

impl LordOrder<(Begins, Until)> for TakeLeave {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(Begins, Until), Refusal> {
        let (world, rules) = (d.world, &d.rules.leave);
        if rules.most == Span::ZERO {
            return Err(Refusal::new("not_available", "the rules of this world give no leave"));
        }
        within("for", self.r#for, rules.least..=rules.most)?;
        world.village_or_capital(lord, None)?;
        if world.is_under_notice(lord) {
            let message = "you have given notice already: withdraw it with end_leave";
            return Err(Refusal::new("on_leave", message));
        }
        let rested = world.wait(lord, Wait::Leave);
        if d.now < rested {
            let message = format!(
                "you have just had leave, and can give notice again at {}",
                rested.spoken()
            );
            return Err(Refusal::new("too_soon", message));
        }
        let begins = d.now + rules.notice;
        let until = begins + self.r#for;
        if let Some(closes) = world.season_closes().filter(|closes| *closes < until) {
            let message = format!(
                "that would last until {}, and all must be back by {}",
                until.spoken(),
                closes.spoken()
            );
            return Err(Refusal::new("season_closing", message));
        }
        // A refusal must not give away a hidden army. Raiders will be gone before the notice is up.
        let seen = world.view(d.now).seen_by(Some(lord)).armies_seen().into_iter();
        peace::check(d, lord, seen.filter(|army| world.armies[*army].lord.is_some()))?;
        d.emit(Audience::Everyone, Event::Announced { lord, begins, until });
        d.after(rules.notice, Timer::Begins(lord));
        Ok((Begins(begins), Until(until)))
    }
}

/// Withdraws your notice of leave, or comes back early from a leave that has had its least length.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct EndLeave {}

impl LordOrder for EndLeave {
    fn is_open_on_leave(&self) -> bool {
        true
    }

    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let none =
            || Refusal::new("nothing_to_do", "you are not on leave, and have given no notice");
        let leave = d.world.leaves.get(lord).ok_or_else(none)?;
        let earliest = d.world.earliest_return(leave.begins).min(leave.until);
        if !leave.away {
            call_off(d, lord, "they_have_withdrawn_it");
        } else if d.now < earliest {
            return Err(Refusal::new(
                "too_soon",
                format!("you can come back from {}", earliest.spoken()),
            ));
        } else {
            come_back(d, lord, leave);
        }
        Ok(())
    }
}
