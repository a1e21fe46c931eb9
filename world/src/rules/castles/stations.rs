//! Where a garrison stands when its castle is attacked.

use holdfast_battle::castle;

use crate::model::castles::Event;
use crate::model::{Post, Refusal};
use crate::prelude::*;
use crate::rules::{Decision, LordOrder};

/// Says where the garrison stands, in place of its present stations. The rest muster by the keep.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Station {
    village: Name,
    /// Groups such as `{"unit":"archer","count":4,"at":[13,20]}`. An empty list clears them all.
    #[schema(value_type = Vec<Object>)]
    troops: Vec<castle::Troops>,
}

impl LordOrder for Station {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let village = d.world.own_village(lord, &self.village)?;
        let stationed = d.world.castles[village].check_stations(d.rules, "troops", &self.troops)?;
        if !stationed.is_empty() {
            d.check_present(Post::Village(village), &stationed)?;
        }
        let stations = self.troops.iter().filter(|group| group.count > 0).cloned().collect();
        d.book(Event::Stationed { village, stations });
        Ok(())
    }
}
