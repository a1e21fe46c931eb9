//! Changing the rules of a running world.

use crate::prelude::*;

/// What `set_rules` does to work under way, for its reply and for the news.
const UNDER_WAY: &str = "marches, sieges and queued work keep their times and prices; battles \
    from now on use the new rules; skirmishes are called off and their stakes returned";

/// What each subject does when the rules have changed. They see the old rules: to see the new
/// ones, set a follow-up.
const ON_NEW_RULES: &[fn(&mut Decision)] = &[
    crate::matches::call_off_all,
    crate::economy::accounts::review_all,
    crate::supply::look_everywhere,
];

/// Merges `rules` over those in force. Marches, sieges and queued work keep their times and
/// prices; battles from now on use the new rules; skirmishes are called off. A change that
/// the world's troops or castles would not fit is refused.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetRules {
    /// The keys to change, shaped as the ruleset is.
    #[schema(value_type = Object)]
    rules: Value,
}

impl OperatorOrder for SetRules {
    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        let rules = d
            .rules
            .merged(&self.rules)
            .and_then(|rules| super::living::check(d.world, &rules).map(|()| rules));
        let rules = rules.map_err(|fault| fault.under("rules"))?;
        d.emit(Audience::Everyone, Event::Changed { rules });
        ON_NEW_RULES.iter().for_each(|adjust| adjust(d));
        d.reply("under_way", crate::order::reply::Detail::Text(UNDER_WAY.into()));
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Changed { rules: Ruleset },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        let Event::Changed { rules } = self;
        world.rules = rules.clone();
    }

    pub fn tell(&self, _: &Cast) -> Option<String> {
        Some(format!("The rules have changed: {UNDER_WAY}"))
    }
}
