//! New rules in a running world.

use crate::model::World;
use crate::prelude::*;
use crate::ruleset::Ruleset;

/// What `set_rules` does to work under way, for its reply and for the news.
pub(crate) const UNDER_WAY: &str = "marches, sieges and queued work keep their times and prices; battles \
    from now on use the new rules; skirmishes are called off and their stakes returned";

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
}
