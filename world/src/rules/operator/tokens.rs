//! Issuing and revoking tokens.

use crate::model::{Refusal, operator, revocation};
use crate::prelude::*;
use crate::rules::{Decision, OperatorOrder};

/// Revokes every token that a lord has, and ends their event streams. `new_token` lets them back.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RevokeTokens {
    lord: Name,
}

impl OperatorOrder for RevokeTokens {
    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        let lord = Some(d.world.lord_named(&self.lord)?);
        d.book(revocation::Event::Revoked { lord });
        Ok(())
    }
}

/// Revokes the operator's token. The first reply carries the new one, as does `operator.token`.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NewOperatorToken {}

impl OperatorOrder for NewOperatorToken {
    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        d.book(revocation::Event::Revoked { lord: None });
        Ok(())
    }
}

/// Issues another token for a lord. The first reply carries it.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NewToken {
    lord: Name,
}

impl OperatorOrder for NewToken {
    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        let lord = d.world.lord_named(&self.lord)?;
        d.book(operator::Event::TokenIssued { lord });
        Ok(())
    }
}
