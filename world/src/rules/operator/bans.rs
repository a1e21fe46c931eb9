//! Banning a lord from giving orders.

use crate::model::Refusal;
use crate::model::lords::Event;
use crate::prelude::*;
use crate::rules::{Decision, OperatorOrder};

/// Refuses all of a lord's orders from now on. What they have under way carries on.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ban {
    lord: Name,
    /// Why. The lord is told with each refusal.
    #[serde(default)]
    reason: String,
}

impl OperatorOrder for Ban {
    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        let lord = d.world.lord_named(&self.lord)?;
        super::check_reason(&self.reason)?;
        d.emit(lord, Event::Banned { lord, reason: self.reason.clone() });
        Ok(())
    }
}

/// Lifts a ban.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Unban {
    lord: Name,
}

impl OperatorOrder for Unban {
    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        let lord = d.world.lord_named(&self.lord)?;
        if d.world.lords[lord].ban.is_none() {
            return Err(Refusal::invalid(format!("{} is not banned", self.lord)));
        }
        d.emit(lord, Event::Unbanned { lord });
        Ok(())
    }
}
