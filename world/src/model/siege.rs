//! Sieges of villages.

use std::fmt;

use holdfast_battle::castle;

use crate::model::World;
use crate::model::march::{Camp, Errand};
use crate::prelude::*;
use crate::ruleset::{SiegeRules, Spoils};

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

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    Assault(ArmyId),
}

impl SiegeRules {
    pub fn spoils(&self, goal: Goal) -> &Spoils {
        match goal {
            Goal::Pillage => &self.pillage,
            Goal::Raze => &self.raze,
            Goal::Capture => &self.capture,
        }
    }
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
}

impl World {
    /// How long an army must be in camp before it assaults `village`. The further its lord is
    /// ahead in villages, the longer.
    pub(crate) fn siege_wait(&self, army: ArmyId, village: VillageId) -> Span {
        let held = |lord: LordId| self.lords[lord].villages.len() as u64;
        let besieger = self.armies[army].lord.map_or(0, held);
        let lead = besieger.saturating_sub(held(self.villages[village].lord));
        let rules = &self.rules.siege;
        Span::from_millis(rules.wait.millis() + rules.wait_per_village.times(lead).millis())
    }

    /// The armies camped before a village, first come first.
    pub(crate) fn besiegers(&self, village: VillageId) -> impl Iterator<Item = ArmyId> {
        let threats = self.villages[village].threats.iter().copied();
        self.first_come_first(threats.filter(|army| self.armies[*army].camp.is_some())).into_iter()
    }

    /// Besiegers in the order they made camp, and within one millisecond that in which they came.
    pub(super) fn first_come_first(&self, besiegers: impl Iterator<Item = ArmyId>) -> Vec<ArmyId> {
        let mut besiegers = Vec::from_iter(besiegers);
        besiegers.sort_by_key(|id| {
            let army = &self.armies[*id];
            let came = self.provinces[army.province].armies.iter().position(|other| other == id);
            (army.camp.is_none(), army.camp.as_ref().map(|camp| camp.since), came)
        });
        besiegers
    }
}
