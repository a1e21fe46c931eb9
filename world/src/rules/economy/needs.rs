//! What a village must have before it can be given an order.

use crate::model::{Refusal, World};
use crate::prelude::*;

impl World {
    /// Refuses `what` in a village that lacks one of its `needs`.
    pub(crate) fn require(&self, at: VillageId, what: &str, needs: &[Key]) -> Result<(), Refusal> {
        let Some(need) = self.unmet(at, needs) else { return Ok(()) };
        let is_building = self.rules.buildings.contains_key(need);
        let (what, need) = (what.replace('_', " "), need.words());
        let message = if is_building {
            format!("{what} needs a working {need} in {}", self.villages[at].name)
        } else {
            format!("{what} needs the research {need}")
        };
        Err(Refusal::new("not_available", message))
    }

    /// Refuses trade and carts to a village that is under siege.
    pub(crate) fn check_roads_open(&self, village: VillageId) -> Result<(), Refusal> {
        if self.besiegers(village).next().is_none() {
            return Ok(());
        }
        let message = format!("{} is under siege: no goods get out", self.villages[village].name);
        Err(Refusal::new("besieged", message))
    }
}
