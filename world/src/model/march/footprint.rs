//! What a march will add to the log after the record that orders it.

use super::{Errand, Event};
use crate::model::{AnyEvent, Record};

/// A leg is two records, each of which also names the army, and often a commit of their own.
const LEG_BYTES: u64 = 300;
/// An attack ends in a battle, whose record holds both sides and the ground.
const BATTLE_BYTES: u64 = 4000;

impl Record {
    /// About how many bytes of records the marches that it begins will make, there and back.
    #[doc(hidden)]
    pub fn bytes_foreseen(&self) -> u64 {
        let marches = self.events.iter().filter_map(|logged| match &*logged.event {
            AnyEvent::March(Event::Ordered { army, errand, route, .. }) => {
                let leg = LEG_BYTES + 2 * self.cast.name(*army).len() as u64;
                let way = leg * route.len() as u64;
                Some(match errand {
                    Errand::Stand
                    | Errand::Enter(_)
                    | Errand::Home { .. }
                    | Errand::Garrison(_) => way,
                    Errand::Scout(_) => 2 * way,
                    _ => 2 * way + BATTLE_BYTES,
                })
            }
            _ => None,
        });
        marches.sum()
    }
}
