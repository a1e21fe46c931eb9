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
    SpeedSet {
        #[serde(deserialize_with = "speed")]
        speed: Fixed,
    },
    Paused,
    Resumed,
    TokenIssued {
        lord: LordId,
    },
    Granted {
        lord: LordId,
        gifts: Counts,
        reason: String,
    },
    SkipOrdered {
        timer: AnyTimer,
        again_in: Option<Span>,
    },
    Skipped {
        timer: AnyTimer,
    },
}

/// Reads a speed, which may be greater than any other decimal that is written.
pub(crate) fn speed<'de, D: serde::Deserializer<'de>>(written: D) -> Result<Fixed, D::Error> {
    if !written.is_human_readable() {
        return Fixed::deserialize(written);
    }
    let millionths = f64::deserialize(written)? * Fixed::SCALE as f64;
    Ok(Fixed::from_millionths(millionths.round() as i64))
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
