//! The operator's orders to the shard's clock.

use crate::model::operator::Event;
use crate::model::{Audience, Refusal};
use crate::prelude::*;
use crate::rules::{Decision, OperatorOrder};

/// Sets how fast the world runs. All that is under way is rescaled.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetSpeed {
    /// World seconds to a real second, from 0.001 to 1,000,000,000.
    #[schema(value_type = f64)]
    #[serde(deserialize_with = "crate::model::operator::speed")]
    speed: Fixed,
}

impl OperatorOrder for SetSpeed {
    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        within("speed", self.speed, Fixed::from_millionths(1000)..=Fixed::whole(1_000_000_000))?;
        d.emit(Audience::Everyone, Event::SpeedSet { speed: self.speed });
        Ok(())
    }
}

/// Stops the clock. Orders are still taken.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pause {}

impl OperatorOrder for Pause {
    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        d.emit(Audience::Everyone, Event::Paused);
        Ok(())
    }
}

/// Starts the clock again.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Resume {}

impl OperatorOrder for Resume {
    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        d.emit(Audience::Everyone, Event::Resumed);
        Ok(())
    }
}
