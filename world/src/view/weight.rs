//! How much a piece of news matters, so that the weightiest can be told first.

use crate::model::economy::{buildings, carts, works};
use crate::model::{
    AnyEvent, castles, forts, lords, march, matches, provinces, realm, season, siege, villages, war,
};

/// Readers are given it as a number, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Weight {
    /// A step of something that has been told already, or will be.
    Routine,
    Ordinary,
    /// A battle, a threat or a loss.
    Serious,
    /// A stronghold or a crown changes hands.
    Grave,
}

impl AnyEvent {
    pub(super) fn weight(&self) -> Weight {
        use {castles::Event as Castle, forts::Event as Fort, march::Event as March};
        match self {
            Self::Villages(
                villages::Event::ChangedHands { .. } | villages::Event::Evicted { .. },
            )
            | Self::Forts(Fort::Seized { .. } | Fort::Razed { .. })
            | Self::Season(season::Event::Ended(_) | season::Event::Claimed { .. })
            | Self::Realm(realm::Event::Crowned { .. }) => Weight::Grave,

            Self::Battles(_)
            | Self::Goods(_)
            | Self::Upkeep(_)
            | Self::Supply(_)
            | Self::Buildings(buildings::Event::Razed { .. })
            | Self::Carts(carts::Event::Ended { .. })
            | Self::Forts(Fort::Invested { .. })
            | Self::March(March::Sighted { .. } | March::Disbanded { into: None, .. })
            | Self::Matches(matches::Event::Offered { .. } | matches::Event::MineHeld { .. })
            | Self::Realm(realm::Event::HostRises { .. })
            | Self::Season(_)
            | Self::Siege(siege::Event::Encamped { .. })
            | Self::War(
                war::Event::Captured { .. }
                | war::Event::Conquered { .. }
                | war::Event::Disobeyed { .. },
            ) => Weight::Serious,

            Self::Castles(Castle::Worked { .. })
            | Self::Lords(lords::Event::Renown { .. })
            | Self::March(
                March::LegBegun { .. } | March::LegEnded { .. } | March::Rehomed { .. },
            )
            | Self::Matches(matches::Event::Moved { .. })
            | Self::Provinces(provinces::Event::Held { .. })
            | Self::Works(works::Event::Queued { .. }) => Weight::Routine,

            _ => Weight::Ordinary,
        }
    }
}
