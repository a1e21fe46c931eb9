//! Revoking tokens. The world never holds a token, only the record before which none is good, so
//! a revocation is as durable as any other order.

use crate::operator::ShardEffect;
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

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        let Event::Revoked { lord } = self;
        let holder = lord.map_or("the operator", |lord| cast.name(lord));
        Some(format!("Every token of {holder} is revoked"))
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

/// Revokes every token that a lord has, and ends their event streams. `new_token` lets them back.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RevokeTokens {
    lord: Name,
}

impl OperatorOrder for RevokeTokens {
    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        let lord = Some(d.world.lord_named(&self.lord)?);
        d.book(Event::Revoked { lord });
        Ok(())
    }
}

/// Revokes the operator's token. The first reply carries the new one, as does `operator.token`.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NewOperatorToken {}

impl OperatorOrder for NewOperatorToken {
    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        d.book(Event::Revoked { lord: None });
        Ok(())
    }
}
