//! Which armies and matches a lord can see.

use super::View;
use crate::model::march::Army;
use crate::prelude::*;

impl View<'_> {
    /// Whether the viewer may know of a subject that exists.
    pub(crate) fn sees(&self, subject: Subject) -> bool {
        match subject {
            Subject::Army(id) => self.sees_army(id),
            Subject::Match(id) => self.sees_match(id),
            _ => true,
        }
    }

    /// A lord sees their own side's armies, those that openly come against their villages, and
    /// those in sight of their land or men.
    pub(crate) fn sees_army(&self, id: ArmyId) -> bool {
        let Some(viewer) = self.viewer else { return true };
        let army = &self.world.armies[id];
        let victim = army.errand.threatens().map(|village| self.world.villages[village].lord);

        !self.world.are_hostile(Some(viewer), army.lord)
            || (victim == Some(viewer) && !self.world.is_sneaking(id))
            || self.sights(id)
    }

    /// The armies that the viewer sees, in order. Only those near what is theirs are looked at.
    pub(crate) fn armies_seen(&self) -> Vec<ArmyId> {
        let world = self.world;
        let Some(viewer) = self.viewer else { return world.armies.keys().collect() };
        let lord = &world.lords[viewer];
        let side =
            lord.house.map_or(std::slice::from_ref(&viewer), |id| &world.houses[id].members[..]);
        let mut armies =
            Vec::from_iter(side.iter().flat_map(|it| &world.lords[*it].armies).copied());
        armies.extend(lord.villages.iter().flat_map(|id| &world.villages[*id].threats));
        let manned = lord.armies.iter().map(|id| world.armies[*id].province);
        let mut near = Vec::new();
        for id in manned.chain(lord.provinces.iter().copied()) {
            near.extend(world.map.land(id).links.iter().map(|link| link.to).chain([id]));
        }
        near.sort_unstable();
        near.dedup();
        armies.extend(near.into_iter().flat_map(|id| &world.provinces[id].armies));
        armies.sort_unstable();
        armies.dedup();
        armies.retain(|id| self.sees_army(*id));
        armies
    }

    /// The matches that the viewer sees, in order.
    pub(crate) fn matches_seen(&self) -> Vec<MatchId> {
        let Some(viewer) = self.viewer else { return self.world.matches.keys().collect() };
        let mut matches = self.world.lords[viewer].matches.clone();
        matches.sort_unstable();
        matches
    }

    /// Whether the viewer may know an army's men, loot and route.
    pub(crate) fn commands(&self, army: &Army) -> bool {
        self.viewer.is_none() || army.lord.is_some_and(|lord| self.is_own(lord))
    }

    pub(crate) fn sees_match(&self, id: MatchId) -> bool {
        self.world.matches[id].terms.lords.iter().any(|lord| self.is_own(*lord))
    }

    /// Whether an army is in the open where the viewer has land or men, or is marching into it.
    pub(crate) fn sights(&self, id: ArmyId) -> bool {
        let (world, army) = (self.world, &self.world.armies[id]);
        let watches = |id: ProvinceId| {
            let province = &world.provinces[id];
            let mut lords = province.armies.iter().map(|army| world.armies[*army].lord);
            province.owner == self.viewer
                || match world.crowd(id) {
                    Some(mut crowd) => crowd.any(|lord| lord == self.viewer),
                    None => lords.any(|lord| lord == self.viewer),
                }
        };
        self.viewer.is_none()
            || ((watches(army.province) || watches(army.next_stop())) && world.is_in_the_open(id))
    }
}
