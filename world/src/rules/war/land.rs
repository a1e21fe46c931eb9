//! Taking provinces.

use crate::model::Post;
use crate::model::march::Errand;
use crate::model::waits::{self, Wait};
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
            self.stir(province);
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

/// An army's hour begins when it is first able to take its province, and is lost when it is not.
pub(crate) fn begin_occupation(d: &mut Decision, id: ArmyId) {
    if occupier(d, id).is_none() {
        d.cancel(Timer::Occupies(id));
    } else if d.world.timers.due(Timer::Occupies(id)).is_none() {
        occupy_after(d, id, d.rules.war.occupation);
    }
}

/// An army that has had to defend itself has not been unopposed, and begins its hour again.
pub(super) fn interrupt_occupation(d: &mut Decision, id: ArmyId) {
    if occupier(d, id).is_some() {
        occupy_after(d, id, d.rules.war.occupation);
    } else {
        d.cancel(Timer::Occupies(id));
    }
}

/// Times the hour of an army for which it may have begun, and which has no timer for it.
pub(crate) fn resume_occupation(d: &mut Decision, id: ArmyId) {
    if occupier(d, id).is_some() && d.world.timers.due(Timer::Occupies(id)).is_none() {
        let left = end_of_hour(d, id).since(d.now);
        occupy_after(d, id, if left > Span::ZERO { left } else { d.rules.war.occupation });
    }
}

/// When an army takes its province, as far as the state tells without its timer.
fn end_of_hour(d: &Decision, id: ArmyId) -> WorldTime {
    (d.world.armies[id].since + d.rules.war.occupation).max(d.wait(id, Wait::Occupation))
}

fn occupy_after(d: &mut Decision, id: ArmyId, delay: Span) {
    let until = d.now + delay;
    if until != end_of_hour(d, id) {
        d.book(waits::Event::Begun { who: id.into(), wait: Wait::Occupation, until });
    }
    d.after(delay, Timer::Occupies(id));
}

/// An enemy who is in the province, even if only to leave it, puts the taking off by a turn.
/// Returns the province and its new lord, if it is taken.
pub(crate) fn occupy(d: &mut Decision, id: ArmyId) -> Option<(ProvinceId, LordId)> {
    let (lord, province) = (occupier(d, id)?, d.world.armies[id].province);
    if d.enemies_in(province, Some(lord)).next().is_some() {
        occupy_after(d, id, d.rules.time.turn);
        return None;
    }
    d.conquer(province, lord);
    Some((province, lord))
}
