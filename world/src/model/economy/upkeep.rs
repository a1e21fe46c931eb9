//! Stocks that run out, and troops who desert for it.

use std::collections::BTreeMap;

use super::accounts::Budget;
use crate::model::{Post, Purse, World};
use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Deserted { post: Post, men: Counts, lacking: Key },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    /// The first of a lord's dwindling stocks is gone, unless more has come in since.
    RunsOut(LordId),
    /// None of the lord's men desert until then. Only rules of revision 1 set it.
    PatienceEnds(LordId),
    /// Nobody else deserts for want of this lord's gold until then.
    Unpaid(LordId),
    /// The same for one good in one village.
    Unfed(VillageId, Key),
}

/// Each stock of which more is spent than made, with how long it will last.
pub(crate) fn dwindling<'a>(
    world: &'a World,
    budgets: &'a BTreeMap<Purse, Budget>,
    now: WorldTime,
) -> impl Iterator<Item = (Purse, &'a Key, Span)> {
    budgets.iter().flat_map(move |(purse, budget)| {
        let lasts = move |good: &'a Key| {
            Some((*purse, good, world.lasts(*purse, good, budget.net(good), now)?))
        };
        budget.upkeep.keys().filter_map(lasts)
    })
}

impl Event {
    pub fn apply(&self, _: &mut World) {}
}
