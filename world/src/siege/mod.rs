//! Sieges of villages: camp, wait, and assault, unless the camp is broken first.

mod camp_battle;
mod orders;

use std::fmt;

use holdfast_battle::castle;

pub(crate) use self::camp_battle::{Sally, relieve};
pub(crate) use self::orders::{Assault, Deploy, Hold, Siege};
use crate::battles::Battle;
use crate::march::{Camp, Errand};
use crate::prelude::*;
use crate::raid::Spoils;
use crate::{castles, villages};

/// The `[siege]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SiegeRules {
    wait: Span,
    camp: Key,
    pillage: Spoils,
    raze: Spoils,
    capture: Spoils,
}

impl SiegeRules {
    pub fn spoils(&self, goal: Goal) -> &Spoils {
        match goal {
            Goal::Pillage => &self.pillage,
            Goal::Raze => &self.raze,
            Goal::Capture => &self.capture,
        }
    }

    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        rules.check_layout_name("camp", &self.camp)?;
        let check = |goal| self.spoils(goal).check(rules).map_err(|fault| fault.under(goal));
        [Goal::Pillage, Goal::Raze, Goal::Capture].into_iter().try_for_each(check)
    }
}

/// What a siege is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Goal {
    #[default]
    Pillage,
    Raze,
    Capture,
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["pillage", "raze", "capture"][*self as usize])
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Encamped {
        army: ArmyId,
        village: VillageId,
    },
    Deployed {
        army: ArmyId,
        groups: Vec<castle::Troops>,
    },
    /// Whether the army waits on in its camp, instead of assaulting.
    Holding {
        army: ArmyId,
        hold: bool,
    },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        let (Event::Encamped { army, .. }
        | Event::Deployed { army, .. }
        | Event::Holding { army, .. }) = self;
        let Some(army) = world.armies.get_mut(*army) else { return };
        match (self, &mut army.camp, &mut army.errand) {
            (Event::Encamped { .. }, camp, _) => {
                *camp = Some(Camp { since: world.time, deployment: Vec::new() });
            }
            (Event::Deployed { groups, .. }, Some(camp), _) => camp.deployment = groups.clone(),
            (Event::Holding { hold: told, .. }, _, Errand::Siege { hold, .. }) => *hold = *told,
            _ => {}
        }
    }

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Event::Encamped { army, village } => {
                format!("{} lays siege to {}", cast.name(army), cast.name(village))
            }
            Event::Deployed { army, .. } => format!("{} is drawn up", cast.name(army)),
            Event::Holding { army, hold: true } => format!("{} will hold", cast.name(army)),
            Event::Holding { army, hold: false } => format!("{} will assault", cast.name(army)),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    Assault(ArmyId),
}

impl Timer {
    pub fn fire(&self, d: &mut Decision) {
        let Timer::Assault(id) = *self;
        let Some(army) = d.world.armies.get(id) else { return };
        let Errand::Siege { village, goal, .. } = army.errand else { return };
        if d.world.check_may_attack(army.lord, d.world.villages[village].lord, d.now).is_err() {
            return d.carry_on(id);
        }
        let battle = castles::defend_village(d, village, id, "siege");
        if battle.winner() == Side::Attacker {
            carry(d, id, village, goal, battle);
        } else {
            d.record_for_kills(battle);
            d.send_home(id, true, "the_assault_has_failed");
        }
    }

    pub fn tell(&self, cast: &Cast) -> String {
        let Timer::Assault(army) = self;
        format!("{} assaults", cast.name(army))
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
    let renown_lost = d.rules.siege.spoils(goal).take(d, army, village, &mut battle);
    battle.credit_kills(d.rules, Side::Attacker, renown_lost);
    d.record_battle(battle);
    let marcher = d.marcher(army);
    match (goal, marcher.lord, d.way(&marcher, marcher.province)) {
        (Goal::Capture, Some(conqueror), Some(way_in)) => {
            d.send(&marcher, Errand::Enter(village), way_in, Some("the_village_is_taken"));
            villages::hand_over(d, village, conqueror);
            true
        }
        _ => {
            d.send_home(army, false, "the_siege_is_done");
            false
        }
    }
}

/// An army that has reached its target makes camp.
pub(crate) fn encamp(d: &mut Decision, army: ArmyId, village: VillageId, hold: bool) {
    d.emit(Audience::Everyone, Event::Encamped { army, village });
    if d.world.besiegers(village).next().is_none() {
        crate::forts::cut_off(d, crate::forts::Stronghold::Village(village));
    }
    if !hold {
        d.after(d.rules.siege.wait, Timer::Assault(army));
    }
}

impl World {
    /// The armies camped before a village, oldest army first.
    pub(crate) fn besiegers(&self, village: VillageId) -> impl Iterator<Item = ArmyId> {
        let threats = self.villages[village].threats.iter().copied();
        threats.filter(|army| self.armies[*army].camp.is_some())
    }
}

/// An army's siege as its own lord sees it, or null.
pub(crate) fn describe(view: &View, id: ArmyId) -> Value {
    let army = &view.world.armies[id];
    let Errand::Siege { goal, hold, .. } = army.errand else { return Value::Null };
    json!({
        "goal": goal,
        "hold": hold,
        "since": army.camp.as_ref().map(|camp| camp.since),
        "assault": view.world.timers.due(Timer::Assault(id)),
        "deployment": army.camp.as_ref().map_or(&[][..], |camp| &camp.deployment),
    })
}
