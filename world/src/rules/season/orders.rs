//! The operator ends a season, or makes it longer.

use super::conclude;
use crate::model::season::{Ending, Event, Timer};
use crate::model::{Audience, Refusal};
use crate::prelude::*;
use crate::rules::reply::Ends;
use crate::rules::{Decision, OperatorOrder};

/// Ends the season now. Whoever is in the lead wins.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct EndSeason {}

impl OperatorOrder for EndSeason {
    fn is_play(&self) -> bool {
        true
    }

    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        conclude(d, Ending::Operator, d.world.front_runner());
        Ok(())
    }
}

/// Moves the end of the season later. One that has ended goes on from where it stopped, with no
/// winner; if it was won by its goal, only time ends it now.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ExtendSeason {
    /// How much later.
    r#for: Span,
}

impl OperatorOrder<Ends> for ExtendSeason {
    fn decide(&self, d: &mut Decision) -> Result<Ends, Refusal> {
        let world = d.world;
        within("for", self.r#for, Span::SECOND..=Span::LONGEST)?;
        let endless = "the season has no end to put off: give it a season.length with set_rules";
        let ends = world.season_end().ok_or_else(|| Refusal::invalid(endless))? + self.r#for;
        d.emit(Audience::Everyone, Event::Extended { ends });
        d.after(ends.since(d.now), Timer::Ends);
        let (Some(outcome), Some(_)) = (&world.season().outcome, world.goal()) else {
            return Ok(Ends(ends));
        };
        // A goal that has been raised since is still to be won.
        if outcome.reason == Ending::Goal && super::goal::is_met(world) {
            d.emit(Audience::Everyone, Event::GoalWaived { waived: true });
        } else {
            d.then(Timer::Count);
        }
        Ok(Ends(ends))
    }
}
