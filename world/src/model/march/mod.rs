//! An army's place and purpose. Its men are at [`Post::Army`], and its loot in [`Purse::Army`].

pub(crate) mod crowds;
mod events;
mod footprint;
mod travel;

use holdfast_battle::castle;

pub(crate) use self::events::{Event, Timer};
pub(crate) use self::travel::{Haste, Stance, duration};
use crate::model::forts::{self, Formations, Stronghold};
use crate::model::names::untagged;
use crate::model::siege::{self, Goal};
use crate::model::{Post, World};
use crate::prelude::*;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Army {
    pub name: Name,
    /// Raiders have none.
    pub lord: Option<LordId>,
    /// An evicted lord's army has none.
    pub home: Option<Home>,
    /// Until a leg ends, the province that it is leaving.
    pub province: ProvinceId,
    /// The province that its last leg brought it from, unless it turned round.
    pub came_from: Option<ProvinceId>,
    /// When it came to `province`.
    pub since: WorldTime,
    pub errand: Errand,
    pub leg: Option<Leg>,
    /// The provinces still to enter after `leg`.
    pub route: Vec<ProvinceId>,
    /// Its present march has more than one leg in all.
    pub long_march: bool,
    pub sneaking: bool,
    /// It is camped before the village that it besieges, or the fort that it starves.
    pub camp: Option<Camp>,
    pub formations: Formations,
    pub stance: Stance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Home {
    Village(VillageId),
    Site(SiteId),
}

/// What can be raided: the same kinds of place that can be a home.
pub(crate) type Target = Home;

impl From<Home> for Subject {
    fn from(home: Home) -> Subject {
        match home {
            Home::Village(village) => village.into(),
            Home::Site(site) => site.into(),
        }
    }
}

/// What an army does at the end of its route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Errand {
    Stand,
    Enter(VillageId),
    /// A beaten army attacks nobody on the way.
    Home {
        beaten: bool,
    },
    Raid(Target),
    Siege {
        village: VillageId,
        goal: Goal,
        hold: bool,
    },
    Scout(Target),
    Garrison(FortId),
    /// It storms the fort, or else starves it.
    Invest {
        fort: FortId,
        storm: bool,
    },
}

impl Errand {
    /// The place that it is aimed at.
    pub fn target(self) -> Option<Subject> {
        match self {
            Errand::Stand | Errand::Home { .. } => None,
            Errand::Enter(village) | Errand::Siege { village, .. } => Some(village.into()),
            Errand::Garrison(fort) | Errand::Invest { fort, .. } => Some(fort.into()),
            Errand::Raid(target) | Errand::Scout(target) => Some(target.into()),
        }
    }

    /// Whether it is aimed at another lord's village or fort.
    pub fn is_an_attack_on_a_lord(self) -> bool {
        self.threatens().is_some() || matches!(self, Errand::Invest { .. })
    }

    /// The village that it is an attack on.
    pub fn threatens(self) -> Option<VillageId> {
        match self {
            Errand::Raid(Target::Village(village)) | Errand::Siege { village, .. } => Some(village),
            _ => None,
        }
    }
}

/// The way from an army's province to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Leg {
    pub towards: ProvinceId,
    /// How long the whole of it takes.
    pub length: Span,
    pub ends: WorldTime,
    /// The army has turned round, and this leg ends where it began.
    pub turned: bool,
}

impl Leg {
    /// How long the army would take to get back to its province.
    pub fn out(&self, now: WorldTime) -> Span {
        let left = self.ends.since(now);
        if self.turned { left } else { self.length - left }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Camp {
    pub since: WorldTime,
    /// Groups with tiles of their own for the assault. The rest take the default formation.
    pub deployment: Vec<castle::Troops>,
}

impl Army {
    /// Its name as lords know it.
    pub fn called(&self) -> &str {
        untagged(&self.name)
    }

    /// Where it will be when its present leg ends.
    pub fn next_stop(&self) -> ProvinceId {
        self.leg.filter(|leg| !leg.turned).map_or(self.province, |leg| leg.towards)
    }

    /// Where its march ends.
    pub fn destination(&self) -> ProvinceId {
        self.route.last().copied().unwrap_or_else(|| self.next_stop())
    }

    pub fn is_marching(&self) -> bool {
        self.leg.is_some() || !self.route.is_empty()
    }

    /// All that [`Army::errand_name`] gives.
    pub const ERRAND_NAMES: &[&str] =
        &["stand", "march", "home", "raid", "garrison", "storm", "starve", "scout", "siege"];

    pub fn errand_name(&self) -> &'static str {
        match self.errand {
            Errand::Stand if !self.is_marching() => "stand",
            Errand::Stand | Errand::Enter(_) => "march",
            Errand::Home { .. } => "home",
            Errand::Raid(_) => "raid",
            Errand::Garrison(_) => "garrison",
            Errand::Invest { storm: true, .. } => "storm",
            Errand::Invest { storm: false, .. } => "starve",
            Errand::Scout(_) => "scout",
            Errand::Siege { .. } => "siege",
        }
    }

    /// It is not on its way home from a defeat.
    pub(crate) fn seeks_battle(&self) -> bool {
        self.errand != Errand::Home { beaten: true }
    }

    /// The province that it left, if it has ended a leg this instant.
    pub fn just_came_from(&self, now: WorldTime) -> Option<ProvinceId> {
        self.came_from.filter(|_| self.since == now)
    }
}

impl World {
    /// The province that something is in.
    pub(crate) fn province_of(&self, subject: Subject) -> Option<ProvinceId> {
        match subject {
            Subject::Province(id) => Some(id),
            Subject::Village(id) => self.villages.get(id).map(|village| village.province),
            Subject::Site(id) => self.sites.get(id).map(|site| site.province),
            Subject::Fort(id) => self.forts.get(id).map(|fort| fort.province),
            Subject::Army(id) => self.armies.get(id).map(|army| army.province),
            _ => None,
        }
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

/// Every army has men, is listed where it is, and is not waiting for what will never come.
pub(crate) fn check(world: &World) -> Result<(), String> {
    for (id, army) in world.armies.iter() {
        let fault = |fault: &str| Err(format!("the army {} {fault}", army.name));
        let listed = world.provinces[army.province].armies.contains(&id)
            && army.lord.is_none_or(|lord| world.lords[lord].armies.contains(&id))
            && army.errand.threatens().is_none_or(|v| world.villages[v].threats.contains(&id));
        if !listed {
            return fault("is missing from its province, its lord or its target");
        }
        if world.timers.due(Timer::LegEnds(id)) != army.leg.map(|leg| leg.ends) {
            return fault("has a leg and a timer that disagree");
        }
        if world.is_in_cascade() {
            continue;
        }
        if world.troops_at(Post::Army(id)).is_empty() {
            return fault("has nobody in it");
        }
        if army.leg.is_none() && !is_occupied(world, id, army) {
            return fault("has an errand, and nothing will carry it on");
        }
    }
    crowds::check(world)?;
    let listed: usize = world.provinces.iter().map(|(_, province)| province.armies.len()).sum();
    if listed != world.armies.len() {
        return Err(format!("the provinces hold {listed} armies of {}", world.armies.len()));
    }
    Ok(())
}

/// Whether an army that is not on a leg is doing what it was told.
fn is_occupied(world: &World, id: ArmyId, army: &Army) -> bool {
    match army.errand {
        Errand::Stand => army.route.is_empty(),
        Errand::Raid(_) | Errand::Invest { storm: true, .. } => {
            army.route.is_empty() && world.timers.due(Timer::Rested(id)).is_some()
        }
        Errand::Siege { hold, .. } => {
            army.camp.is_some() && (hold || world.timers.due(siege::Timer::Assault(id)).is_some())
        }
        Errand::Invest { fort, .. } => {
            world.timers.due(forts::Timer::MonthEnds(Stronghold::Fort(fort))).is_some()
        }
        _ => false,
    }
}
