//! The way past a timer that cannot be decided.
//!
//! Such a timer may be a follow-up that does not exist until its instant is played, and nothing of
//! that instant is ever committed. So the order names the timer, and takes effect when it fires.

use crate::model::log::mentions;
use crate::model::march::Errand;
use crate::model::operator::Event;
use crate::model::{AnyTimer, Refusal};
use crate::prelude::*;
use crate::rules::{Decision, OperatorOrder};

const REASON: &str = "the_operator_called_it_off";

/// Passes over a timer the next time that it falls due. An army that it concerns goes home, or
/// halts if it was marching or coming home.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SkipTimer {
    /// The timer, exactly as the shard named it when it stopped.
    #[schema(value_type = AnyTimer)]
    timer: Value,
    /// Sets it again this much later. A timer that recurs needs this, or it stops for good.
    again_in: Option<Span>,
}

impl OperatorOrder for SkipTimer {
    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        let timer = AnyTimer::deserialize(&self.timer).map_err(|error| {
            Refusal::invalid(format!("timer: copy it from the shard's message ({error})"))
        })?;
        if self.again_in == Some(Span::ZERO) {
            return Err(Refusal::invalid("again_in: give more than no time"));
        }
        if self.again_in.is_some() && !armies_in(&timer).is_empty() {
            return Err(Refusal::invalid("again_in: an army's timer cannot be put off"));
        }
        d.book(Event::SkipOrdered { timer, again_in: self.again_in });
        Ok(())
    }
}

/// Passes over `timer` if the operator has ordered that, and says whether it did.
pub(crate) fn skip_if_ordered(d: &mut Decision, timer: &AnyTimer) -> bool {
    let Some(&again_in) = d.world.skips.get(timer) else { return false };
    d.book(Event::Skipped { timer: timer.clone() });
    if let Some(delay) = again_in {
        d.after(delay, timer.clone());
    }
    for id in armies_in(timer) {
        let Some(army) = d.world.armies.get(id) else { continue };
        // Going home is no way out if it is the march, or the homecoming, that fails.
        if army.leg.is_some() || matches!(army.errand, Errand::Home { .. }) {
            d.halt(id, REASON);
        } else {
            d.send_home(id, false, REASON);
        }
    }
    true
}

fn armies_in(timer: &AnyTimer) -> Vec<ArmyId> {
    let mut subjects = Vec::new();
    mentions::collect(timer, &mut subjects);
    let army = |subject| if let Subject::Army(army) = subject { Some(army) } else { None };
    subjects.into_iter().filter_map(army).collect()
}
