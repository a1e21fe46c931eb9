//! Where a garrison stands when its castle is attacked.

use holdfast_battle::castle;

use crate::model::castles::Event;
use crate::model::march::Home;
use crate::model::{Post, Refusal};
use crate::prelude::*;
use crate::rules::{Decision, LordOrder};

/// Says where the garrison stands, in place of its present stations. The rest muster by the keep.
/// Men who are out with one of the village's armies may have stations too.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Station {
    village: Name,
    /// Groups such as `{"unit":"archer","count":4,"at":[13,20]}`, each with its tile. An empty list
    /// clears them all.
    troops: Vec<castle::Troops>,
}

impl LordOrder for Station {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let village = d.world.own_village(lord, &self.village)?;
        let stationed = d.world.castles[village].check_stations(d.rules, "troops", &self.troops)?;
        let lacking = stationed.less(&postable(d, village));
        if !lacking.is_empty() {
            let message = format!("{} is short of {lacking}", d.world.villages[village].name);
            return Err(Refusal::new("not_enough_troops", message));
        }
        let stations = self.troops.iter().filter(|group| group.count > 0).cloned().collect();
        d.book(Event::Stationed { village, stations });
        Ok(())
    }
}

/// The men at home and in the armies whose home it is; or, if more, those who have stations now.
pub(super) fn postable(d: &Decision, village: VillageId) -> Counts {
    let world = d.world;
    let mut men = d.troops(Post::Village(village)).counts();
    for &army in &world.lords[world.villages[village].lord].armies {
        if world.armies[army].home == Some(Home::Village(village)) {
            men.add_all(&d.troops(Post::Army(army)).counts());
        }
    }
    let stations = world.castles[village].stations.iter();
    let stationed: Counts = stations.map(|group| (group.unit.clone(), group.count)).collect();
    men.add_all(&stationed.less(&men));
    men
}
