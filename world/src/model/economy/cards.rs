//! Cards: bonuses that are bought for a while.

use std::collections::BTreeMap;

use crate::model::World;
use crate::prelude::*;

/// When each card that a lord has played runs out, or ran out.
pub(crate) type Played = BTreeMap<Key, WorldTime>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Played { lord: LordId, card: Key, until: WorldTime },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        let Event::Played { lord, card, until } = self;
        world.cards.or_default(*lord).insert(card.clone(), *until);
    }
}

impl World {
    /// Each card that counts for `lord` at `now`, with the time from which it no longer does.
    pub(crate) fn cards_in_play(
        &self,
        lord: LordId,
        now: WorldTime,
    ) -> impl Iterator<Item = (&Key, WorldTime)> {
        let played = self.cards.get(lord).into_iter().flatten();
        played.map(|(card, until)| (card, *until)).filter(move |(_, until)| *until > now)
    }
}
