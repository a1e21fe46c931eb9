//! Taking provinces.

use super::{Event, Timer};
use crate::march::Errand;
use crate::prelude::*;

impl World {
    /// Whether a province has changed hands so lately that it gives only its baseline supply.
    pub(crate) fn is_newly_conquered(&self, province: ProvinceId, now: WorldTime) -> bool {
        now < self.provinces[province].conquered_until
    }

    /// Whether an army of `lord` would take `province` by standing in it unopposed.
    pub(crate) fn may_take(&self, province: ProvinceId, lord: LordId, now: WorldTime) -> bool {
        let owner = self.provinces[province].owner;
        (owner.is_none() || self.are_at_war(Some(lord), owner, now))
            && !self.is_guarded(province, lord)
    }

    /// Whether a stronghold there commands the province against `lord`.
    fn is_guarded(&self, province: ProvinceId, lord: LordId) -> bool {
        let mut villages = self.provinces[province].villages.iter();
        villages.any(|village| !self.are_friends(lord, self.villages[*village].lord))
            || self
                .commanding_fort(province)
                .is_some_and(|(_, holder)| !self.are_friends(lord, holder))
    }
}

impl Decision<'_> {
    /// Gives a province to `lord`, as newly conquered.
    pub fn conquer(&mut self, province: ProvinceId, lord: LordId) {
        let (from, until) =
            (self.world.provinces[province].owner, self.now + self.rules.war.newly_conquered);
        if from != Some(lord) {
            self.emit([Some(lord), from], Event::Conquered { province, lord, from, until });
            crate::supply::look_again(self, [province]);
        }
    }
}

/// The lord for whom an army is taking its province, if it is.
fn occupier(d: &Decision, id: ArmyId) -> Option<LordId> {
    let (army, troops) = (d.world.armies.get(id)?, d.troops(Post::Army(id)));
    let stands = army.errand == Errand::Stand && army.leg.is_none() && army.route.is_empty();
    let able = !troops.leaders.is_empty() && d.rules.can_give_battle(troops);
    let lord = army.lord.filter(|_| stands && able && d.world.is_in_the_open(id))?;
    d.world.may_take(army.province, lord, d.now).then_some(lord)
}

/// An army that has come to a stand begins to take the province, if it can.
pub(crate) fn begin_occupation(d: &mut Decision, id: ArmyId) {
    if occupier(d, id).is_some() {
        let due = d.world.armies[id].since + d.rules.war.occupation;
        d.after(due.since(d.now), Timer::Occupies(id));
    }
}

/// An enemy who is in the province, even if only to leave it, puts the taking off by a turn.
pub(super) fn occupy(d: &mut Decision, id: ArmyId) {
    let Some(lord) = occupier(d, id) else { return };
    let province = d.world.armies[id].province;
    if d.enemies_in(province, Some(lord)).any(|enemy| d.world.armies[enemy].leg.is_some()) {
        d.after(d.rules.time.turn, Timer::Occupies(id));
    } else if d.enemies_in(province, Some(lord)).next().is_none() {
        d.conquer(province, lord);
        crate::forts::follow_the_province(d, province, lord);
    }
}
