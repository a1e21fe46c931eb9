//! What is logged of the operator's orders.

use crate::model::{AnyTimer, Cast, World};
use crate::prelude::*;

/// What a record asks of the shard that runs the world. None of it is part of the state.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ShardEffect {
    /// Run at this many world seconds to a real one.
    Speed(f64),
    /// Stop the clock.
    Pause,
    /// Start the clock again.
    Resume,
    /// Make a token for this lord.
    IssueToken(Name),
    /// Replace the operator's token.
    ReplaceOperatorToken,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    SpeedSet { speed: Fixed },
    Paused,
    Resumed,
    TokenIssued { lord: LordId },
    Granted { lord: LordId, gifts: Counts, reason: String },
    SkipOrdered { timer: AnyTimer, again_in: Option<Span> },
    Skipped { timer: AnyTimer },
}

pub(crate) fn effect(event: &Event, cast: &Cast) -> Option<ShardEffect> {
    match event {
        Event::SpeedSet { speed } => Some(ShardEffect::Speed(speed.to_f64())),
        Event::Paused => Some(ShardEffect::Pause),
        Event::Resumed => Some(ShardEffect::Resume),
        Event::TokenIssued { lord } => cast.find(lord.into()).cloned().map(ShardEffect::IssueToken),
        Event::Granted { .. } | Event::SkipOrdered { .. } | Event::Skipped { .. } => None,
    }
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        match self {
            Event::SkipOrdered { timer, again_in } => {
                _ = world.skips.insert(timer.clone(), *again_in)
            }
            Event::Skipped { timer } => _ = world.skips.remove(timer),
            _ => {}
        }
    }
}
