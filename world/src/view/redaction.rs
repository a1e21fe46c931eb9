//! A replay as one who fought in the battle may see it.

use crate::model::battles::{Battle, Replay};
use crate::prelude::*;

impl Battle {
    /// Takes from this battle's `replay` what `lord` could not have seen: the seed and, unless the
    /// castle was theirs, the traps that never sprang.
    #[doc(hidden)]
    pub fn redact(&self, replay: &mut Replay, lord: LordId) {
        match replay {
            Replay::Castle(replay) if self.defender.lord() != Some(lord) => {
                replay.forget_unsprung_traps()
            }
            Replay::Fort(replay) => replay.seed = None,
            Replay::Castle(_) | Replay::Field(_) | Replay::Skirmish(_) => {}
        }
    }
}
