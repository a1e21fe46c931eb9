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
        let watches = |province: ProvinceId| {
            let province = &world.provinces[province];
            province.owner == self.viewer
                || province.armies.iter().any(|own| world.armies[*own].lord == self.viewer)
        };
        self.viewer.is_none()
            || ((watches(army.province) || watches(army.next_stop())) && world.is_in_the_open(id))
    }
}
