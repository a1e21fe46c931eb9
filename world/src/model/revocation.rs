//! Revoking tokens. The world never holds a token, only the record before which none is good, so
//! a revocation is as durable as any other order.

use crate::model::World;
use crate::model::operator::ShardEffect;
use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    /// With no lord, the operator's.
    Revoked { lord: Option<LordId> },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        let Event::Revoked { lord } = self;
        world.revocations.insert(*lord, world.seq);
    }

    pub fn effect(&self) -> Option<ShardEffect> {
        let Event::Revoked { lord } = self;
        lord.is_none().then_some(ShardEffect::ReplaceOperatorToken)
    }
}

impl World {
    /// Whether a token that was issued at record `seq` is still good. With no lord, it is the
    /// operator's.
    #[doc(hidden)]
    pub fn honours_token(&self, lord: Option<LordId>, seq: u64) -> bool {
        self.revocations.get(lord).is_none_or(|revoked| seq >= *revoked)
    }
}
