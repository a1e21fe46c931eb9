//! Where a garrison stands when its castle is attacked.

use holdfast_battle::castle;

use super::{Castle, Event};
use crate::prelude::*;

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

impl Castle {
    /// Refuses stations of unknown units or off the grid, and returns how many men they take.
    pub fn check_stations(
        &self,
        rules: &Ruleset,
        key: &str,
        stations: &[castle::Troops],
    ) -> Result<Counts, Invalid> {
        within(format_args!("{key} (groups)"), stations.len(), 0..=1000)?;
        for (n, group) in stations.iter().enumerate() {
            if rules.castle.unit(&group.unit).is_none() {
                let (key, known) = (format!("{key}.{n}.unit"), rules.castle.units().keys());
                return Err(Invalid::unknown(key, "unit", &group.unit, known));
            }
            if group.at.is_none_or(|at| u32::from(at.x.max(at.y)) >= self.size) {
                let message = format!("give a tile [x, y], each less than {}", self.size);
                return Err(Invalid::new(format!("{key}.{n}.at"), message));
            }
        }
        Ok(stations.iter().map(|group| (group.unit.clone(), group.count)).collect())
    }
}

/// The posts of a layout that `troops` would fill.
pub(crate) fn at_posts(
    rules: &Ruleset,
    layout: &castle::Layout,
    troops: &Counts,
) -> Vec<castle::Troops> {
    let troops = troops.iter().map(|(unit, count)| (unit.clone(), count));
    let mut stations = layout.station(&rules.castle, troops);
    stations.retain(|group| group.at.is_some());
    stations
}
