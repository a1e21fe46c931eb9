//! Forts on the map. A garrisoned one commands its province: an enemy must storm it or starve it.

mod events;
mod hunger;

use std::collections::BTreeMap;
use std::fmt;

use holdfast_battle::fort::{Tactics, Upgrades};

pub(crate) use self::events::{Event, Timer};
pub(crate) use self::hunger::{Stronghold, besieger, besiegers, fed_morale, morale};
use crate::model::{Post, World};
use crate::prelude::*;
use crate::ruleset::Ruleset;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Work {
    Build(Key),
    Arm(Key),
    /// Of this much Toughness.
    Repair(Fixed),
    Drill(Stat),
}

/// What drill can raise.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stat {
    Strength,
    Toughness,
    Morale,
}

impl fmt::Display for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Work::Build(what) | Work::Arm(what) => f.write_str(&what.words()),
            Work::Repair(_) => write!(f, "repairs"),
            Work::Drill(stat) => write!(f, "drill in {stat:?}"),
        }
    }
}

/// Its garrison is at [`Post::Fort`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Fort {
    pub name: Name,
    pub lord: LordId,
    pub province: ProvinceId,
    /// None until it is first built.
    pub kind: Option<Key>,
    /// Toughness that it has lost.
    pub damage: Fixed,
    pub artillery: Counts,
    /// What drill has added to its garrison.
    pub upgrades: Upgrades,
    pub work: Option<Work>,
}

impl World {
    /// The lord whose garrisoned fort commands `province`, with that fort.
    pub(crate) fn commanding_fort(&self, province: ProvinceId) -> Option<(FortId, LordId)> {
        let fort = self.provinces[province].fort?;
        self.troops.contains(Post::Fort(fort)).then(|| (fort, self.forts[fort].lord))
    }

    /// Whether a lord has fewer garrisons than the limit on units.
    pub(crate) fn may_form_garrison(&self, lord: LordId) -> bool {
        let manned =
            self.lords[lord].forts.iter().filter(|f| self.troops.contains(Post::Fort(**f)));
        manned.count() < self.rules.fort.tuning().unit_limit as usize
    }
}

impl Fort {
    /// What is left of its Toughness. New rules can weaken its kind, but not bring it down.
    pub fn toughness(&self, rules: &Ruleset) -> Fixed {
        let whole = self.kind.as_ref().map(|kind| rules.fort_toughness(kind));
        whole.map_or(Fixed::ZERO, |whole| (whole - self.damage).max(Fixed::from_millionths(1)))
    }
}

/// Each fort is listed by its lord and its province, and holds one kind of unit.
pub(crate) fn check(world: &World) -> Result<(), String> {
    for (id, fort) in world.forts.iter() {
        if world.provinces[fort.province].fort != Some(id)
            || !world.lords[fort.lord].forts.contains(&id)
        {
            return Err(format!("{} is missing from its province or its lord", fort.name));
        }
        if world.troops_at(Post::Fort(id)).counts().iter().count()
            > usize::from(fort.kind.is_some())
        {
            return Err(format!("{} holds more than it can", fort.name));
        }
        if fort.work.is_some() != world.timers.due(Timer::WorkDone(id)).is_some() {
            return Err(format!("{} has work and a timer that disagree", fort.name));
        }
    }
    Ok(())
}

/// How an army fights at a fort.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Formations {
    pub by_unit: BTreeMap<Key, Key>,
    pub tactics: Tactics,
}
