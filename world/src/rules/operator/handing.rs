//! Handing a lord to the computer, and back.

use crate::model::lords::Event;
use crate::model::{Audience, Force, Refusal};
use crate::prelude::*;
use crate::rules::{Decision, OperatorOrder, leave};

/// Has the computer play a lord. Their tokens stay good, and any notice of leave is withdrawn.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct HandToBot {
    lord: Name,
}

impl OperatorOrder for HandToBot {
    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        let lord = hand(d, &self.lord, true)?;
        if !d.has(Force::Bots) {
            return Err(Refusal::new("not_available", "bots are not among this world's forces"));
        }
        if d.world.is_under_notice(lord) {
            leave::call_off(d, lord, "the_computer_plays_them");
        }
        Ok(())
    }
}

/// Stops the computer from playing a lord, even one that was founded as a bot.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct HandBack {
    lord: Name,
}

impl OperatorOrder for HandBack {
    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        hand(d, &self.lord, false).map(drop)
    }
}

fn hand(d: &mut Decision, name: &Name, to_a_bot: bool) -> Result<LordId, Refusal> {
    let lord = d.world.lord_named(name)?;
    if d.world.lords[lord].bot == to_a_bot {
        let plays = if to_a_bot { "already plays" } else { "does not play" };
        return Err(Refusal::new("nothing_to_do", format!("the computer {plays} {name}")));
    }
    d.emit(Audience::Everyone, Event::Handed { lord, to_a_bot });
    Ok(lord)
}
