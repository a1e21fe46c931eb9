//! Taking provinces.

use crate::model::Post;
use crate::model::march::Errand;
use crate::model::war::{Event, Timer};
use crate::prelude::*;
use crate::rules::{Decision, supply};

impl Decision<'_> {
    /// Gives a province to `lord`, as newly conquered.
    pub fn conquer(&mut self, province: ProvinceId, lord: LordId) {
        let (from, until) =
            (self.world.provinces[province].owner, self.now + self.rules.war.newly_conquered);
        if from != Some(lord) {
            self.emit([Some(lord), from], Event::Conquered { province, lord, from, until });
            supply::look_again(self, [province]);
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
/// Returns the province and its new lord, if it is taken.
pub(crate) fn occupy(d: &mut Decision, id: ArmyId) -> Option<(ProvinceId, LordId)> {
    let (lord, province) = (occupier(d, id)?, d.world.armies[id].province);
    if d.enemies_in(province, Some(lord)).any(|enemy| d.world.armies[enemy].leg.is_some()) {
        d.after(d.rules.time.turn, Timer::Occupies(id));
    } else if d.enemies_in(province, Some(lord)).next().is_none() {
        d.conquer(province, lord);
        return Some((province, lord));
    }
    None
}
