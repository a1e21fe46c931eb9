//! Who fights whom when an army comes to a province.

use super::battle;
use crate::march::{self, Army, Errand};
use crate::prelude::*;

impl World {
    /// Whether `a` and `b` are hostile, and neither is protected from the other.
    pub(crate) fn are_at_war(&self, a: Option<LordId>, b: Option<LordId>, now: WorldTime) -> bool {
        let may = |by, victim: Option<_>| {
            victim.is_none_or(|v| self.check_may_attack(by, v, now).is_ok())
        };
        self.are_hostile(a, b) && may(a, b) && may(b, a)
    }

    /// Whether an army can be found and can find others: it is neither scouts nor sneaking.
    pub(crate) fn is_in_the_open(&self, id: ArmyId) -> bool {
        !self.is_sneaking(id) && !self.rules.are_scouts(self.troops_at(Post::Army(id)))
    }

    /// Whether an army has been told to sneak and can: it has no camp, and all in it are stealthy.
    pub(crate) fn is_sneaking(&self, id: ArmyId) -> bool {
        let army = &self.armies[id];
        army.sneaking
            && army.camp.is_none()
            && self.rules.gait(self.troops_at(Post::Army(id))).stealth
    }
}

impl Army {
    /// It is not on its way home from a defeat.
    pub(crate) fn seeks_battle(&self) -> bool {
        self.errand != Errand::Home { beaten: true }
    }

    /// The province that it left, if it has ended a leg this instant.
    pub(super) fn just_came_from(&self, now: WorldTime) -> Option<ProvinceId> {
        self.came_from.filter(|_| self.since == now)
    }
}

impl Decision<'_> {
    /// Scouts may march without a commander, but cannot attack without one.
    pub fn check_can_fight(&self, army: ArmyId) -> Result<(), Refusal> {
        if self.troops(Post::Army(army)).leaders.is_empty() {
            return Err(Refusal::new(
                "no_commander",
                "an attack needs a commander, such as a captain",
            ));
        }
        Ok(())
    }

    /// Whether an army attacks a fort or a siege camp that it comes upon.
    pub fn gives_battle(&self, id: ArmyId) -> bool {
        let led = !self.troops(Post::Army(id)).leaders.is_empty();
        led && self.world.armies[id].seeks_battle() && self.world.is_in_the_open(id)
    }

    /// The armies in `province` that an army of `lord` would have to fight, longest there first.
    pub(super) fn enemies_in(
        &self,
        province: ProvinceId,
        lord: Option<LordId>,
    ) -> impl Iterator<Item = ArmyId> {
        self.world.provinces[province].armies.iter().copied().filter(move |id| {
            let army = &self.world.armies[*id];
            self.world.are_at_war(lord, army.lord, self.now)
                && !army.stance.retreating
                && self.world.is_in_the_open(*id)
        })
    }
}

/// An army that has come to a province attacks the first enemy there. If it wins, it arrives again.
///
/// This always ends: each battle leaves one of the two gone from the province or retreating, and a
/// retreating army neither attacks nor is attacked.
pub(crate) fn meet(d: &mut Decision, id: ArmyId) -> bool {
    let (world, army) = (d.world, &d.world.armies[id]);
    if !army.seeks_battle() || !world.is_in_the_open(id) {
        return false;
    }
    let armed = |army| d.rules.can_give_battle(d.troops(Post::Army(army)));
    let foe = d.enemies_in(army.province, army.lord).find(|foe| {
        let other = &world.armies[*foe];
        !has_passed(army, other, d.now)
            && !besieges_a_friend(world, army, other)
            && (armed(id) || armed(*foe))
    });
    let Some(foe) = foe else { return false };
    if battle::fight(d, id, foe) == Side::Attacker {
        d.then(march::Timer::Arrives(id));
    }
    true
}

/// Whether `other` is leaving by the link that `army` has just come by, without their bumping.
fn has_passed(army: &Army, other: &Army, now: WorldTime) -> bool {
    let leaving_for = other.leg.filter(|leg| !leg.turned).map(|leg| leg.towards);
    leaving_for.is_some() && leaving_for == army.just_came_from(now)
}

/// Such an army is fought at its camp, or not at all.
fn besieges_a_friend(world: &World, army: &Army, other: &Army) -> bool {
    let besieged = other.camp.as_ref().and(other.errand.threatens());
    besieged
        .is_some_and(|village| !world.are_hostile(army.lord, Some(world.villages[village].lord)))
}
