//! Sieges of villages: camp, wait, and assault, unless the camp is broken first.

mod camp_battle;
mod orders;

pub(crate) use self::camp_battle::{Sally, relieve};
pub(crate) use self::orders::{Assault, Deploy, Hold, Siege};
use crate::model::Audience;
use crate::model::battles::Battle;
use crate::model::forts::Stronghold;
use crate::model::march::Errand;
use crate::model::siege::{Event, Goal, Timer};
use crate::model::waits::Wait;
use crate::prelude::*;
use crate::rules::{Decision, castles, hunger, raid, villages};

pub(crate) fn fire(d: &mut Decision, timer: &Timer) {
    let Timer::Assault(id) = *timer;
    let Some(army) = d.world.armies.get(id) else { return };
    let Errand::Siege { village, goal, .. } = army.errand else { return };
    if !d.world.may_attack(army.lord, d.world.villages[village].lord, d.now) {
        return d.carry_on(id);
    }
    let battle = castles::defend_village(d, village, id, "siege");
    if battle.winner() == Side::Attacker {
        carry(d, id, village, goal, battle);
    } else {
        d.record_for_kills(battle);
        d.note_attack(id);
        d.rest(id, Wait::Blow(village.into()));
        d.send_home(id, true, "the_assault_has_failed");
    }
}

/// What follows a won assault, or a surrender. Returns whether the village has changed hands.
pub(crate) fn carry(
    d: &mut Decision,
    army: ArmyId,
    village: VillageId,
    goal: Goal,
    mut battle: Battle,
) -> bool {
    let renown_lost = raid::plunder(d, d.rules.siege.spoils(goal), army, village, &mut battle);
    battle.credit_kills(d.rules, Side::Attacker, renown_lost);
    d.record_battle(battle);
    d.note_attack(army);
    let marcher = d.marcher(army);
    match (goal, marcher.lord, d.way(&marcher, marcher.province)) {
        (Goal::Capture, Some(conqueror), Some(way_in)) => {
            d.send(&marcher, Errand::Enter(village), way_in, Some("the_village_is_taken"));
            villages::hand_over(d, village, conqueror);
            true
        }
        _ => {
            d.rest(army, Wait::Blow(village.into()));
            d.send_home(army, false, "the_siege_is_done");
            false
        }
    }
}

/// An army that has reached its target makes camp.
pub(crate) fn encamp(d: &mut Decision, army: ArmyId, village: VillageId, hold: bool) {
    d.emit(Audience::Everyone, Event::Encamped { army, village });
    if d.world.besiegers(village).next().is_none() {
        hunger::cut_off(d, Stronghold::Village(village));
    }
    if !hold {
        let rest = d.ready_for(army, village.into()).since(d.now);
        d.after(d.world.siege_wait(army, village).max(rest), Timer::Assault(army));
    }
}
