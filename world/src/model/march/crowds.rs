//! Whose armies are in each crowded province, so that one more to come need not meet them one by one.

use crate::model::World;
use crate::prelude::*;

/// A province with fewer armies is not worth counting.
pub(crate) const CROWD: usize = 16;

/// For some provinces, how many armies each lord has there. It is a cache that is never stored: a
/// province that is missing from it is counted again when an army next comes or goes.
pub(crate) type Crowds = Table<ProvinceId, Vec<(Option<LordId>, u32)>>;

impl World {
    /// The lords of the armies in a province, if it is crowded and they are known.
    pub(crate) fn crowd(&self, id: ProvinceId) -> Option<impl Iterator<Item = Option<LordId>>> {
        Some(self.crowds.get(id)?.iter().map(|(lord, _)| *lord))
    }

    /// Notes that a province's list of armies has gained one of `lord`'s, or lost one.
    pub(super) fn count_army(&mut self, id: ProvinceId, lord: Option<LordId>, has_come: bool) {
        let armies = self.provinces.get(id).map_or(&[][..], |province| &province.armies[..]);
        if armies.len() < CROWD {
            self.crowds.remove(id);
        } else if let Some(crowd) = self.crowds.get_mut(id) {
            count(crowd, lord, has_come);
        } else {
            let mut crowd = Vec::new();
            armies.iter().for_each(|army| count(&mut crowd, self.armies[*army].lord, true));
            self.crowds.insert(id, crowd);
        }
    }
}

fn count(crowd: &mut Vec<(Option<LordId>, u32)>, lord: Option<LordId>, has_come: bool) {
    match crowd.binary_search_by_key(&lord, |(lord, _)| *lord) {
        Ok(place) if has_come => crowd[place].1 += 1,
        Ok(place) if crowd[place].1 > 1 => crowd[place].1 -= 1,
        Ok(place) => _ = crowd.remove(place),
        Err(place) => crowd.insert(place, (lord, 1)),
    }
}

/// Each crowd is what counting its province gives.
pub(super) fn check(world: &World) -> Result<(), String> {
    for (id, known) in world.crowds.iter() {
        let mut crowd = Vec::new();
        let armies = world.provinces[id].armies.iter();
        armies.for_each(|army| count(&mut crowd, world.armies[*army].lord, true));
        if crowd != *known {
            return Err(format!("the armies in {} are miscounted", world.map.land(id).name));
        }
    }
    Ok(())
}
