//! Changing the rules of a running world.

use super::living;
use crate::model::rule_change::{Event, UNDER_WAY};
use crate::model::{Audience, Refusal};
use crate::prelude::*;
use crate::rules::economy::accounts;
use crate::rules::reply::{Ends, UnderWay};
use crate::rules::{Decision, OperatorOrder, matches, season, supply};
use crate::ruleset::Overlay;

/// What each module does when the rules have changed. They see the old rules: to see the new
/// ones, set a follow-up.
const ON_NEW_RULES: &[fn(&mut Decision)] =
    &[matches::call_off_all, accounts::review_all, supply::look_everywhere];

/// Merges `rules` over those in force. A later `edition` moves the world on to it, and keeps what
/// had been changed. Marches, sieges and queued work keep their times and prices; battles from now
/// on use the new rules; skirmishes are called off. A change that the world's troops or castles
/// would not fit, or that removes what it has, is refused.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetRules {
    /// The keys to change, shaped as the ruleset is.
    #[schema(value_type = Overlay)]
    rules: Value,
}

impl OperatorOrder<(Option<Ends>, UnderWay)> for SetRules {
    fn decide(&self, d: &mut Decision) -> Result<(Option<Ends>, UnderWay), Refusal> {
        let rules = d
            .rules
            .merged(&self.rules)
            .and_then(|rules| living::check(d.world, &rules, d.now).map(|()| rules));
        let rules = rules.map_err(|fault| fault.under("rules"))?;
        d.emit(Audience::Everyone, Event::Changed { rules: rules.clone() });
        let ends = season::follow_rules(d, &rules.season).map_err(|fault| fault.under("rules"))?;
        ON_NEW_RULES.iter().for_each(|adjust| adjust(d));
        Ok((ends, UnderWay(UNDER_WAY.into())))
    }
}
