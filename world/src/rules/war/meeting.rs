//! Who fights whom when an army comes to a province.

use super::battle;
use crate::model::march::{self, Army};
use crate::model::{Post, Refusal, World};
use crate::prelude::*;
use crate::rules::Decision;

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
}

/// An army that has come to a province attacks the first enemy there. If it wins, `then` fires.
///
/// This always ends: each battle leaves one of the two gone from the province or retreating, and a
/// retreating army neither attacks nor is attacked.
pub(crate) fn meet(d: &mut Decision, id: ArmyId, then: march::Timer) -> bool {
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
        d.then(then);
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
