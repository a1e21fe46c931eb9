//! Lords: who they are, their Renown, and whom they may fight.

mod bans;
mod joining;
mod resettling;
mod standing;

use std::collections::{BTreeSet, VecDeque};

pub(crate) use self::bans::{Ban, Unban};
pub(crate) use self::joining::{Join, StartRules, StatedLord, place_stated, welcome};
pub(crate) use self::resettling::{Resettle, start_again};
pub(crate) use self::standing::{LordRules, standings};
use crate::goods::{BOUNDLESS, GOLD};
use crate::prelude::*;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Lord {
    pub name: Name,
    pub bot: bool,
    pub joined: WorldTime,
    pub renown: u64,
    /// In the order they were gained. The first is the capital.
    pub villages: Vec<VillageId>,
    pub armies: BTreeSet<ArmyId>,
    pub provinces: BTreeSet<ProvinceId>,
    pub captivity: crate::war::Captivity,
    pub armies_raised: u64,
    pub forts: Vec<FortId>,
    /// The numbers of their latest battles, newest first.
    pub reports: VecDeque<u64>,
    pub house: Option<HouseId>,
    pub invitations: BTreeSet<HouseId>,
    /// The skirmishes and challenges that they are in.
    pub matches: Vec<MatchId>,
    protected_until: WorldTime,
    /// The reason, if they are banned.
    pub ban: Option<String>,
    pub evicted_from: Option<ProvinceId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Joined { lord: LordId, name: Name, bot: bool },
    Renown { lord: LordId, change: i64, reason: Key },
    Protected { lord: LordId, until: WorldTime },
    ProtectionForfeited { lord: LordId },
    Banned { lord: LordId, reason: String },
    Unbanned { lord: LordId },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        match self {
            Event::Joined { lord, name, bot } => {
                world.names.insert(name, lord);
                let joined = Lord {
                    name: name.clone(),
                    bot: *bot,
                    joined: world.time,
                    renown: 0,
                    villages: Vec::new(),
                    armies: BTreeSet::new(),
                    provinces: BTreeSet::new(),
                    captivity: Default::default(),
                    armies_raised: 0,
                    forts: Vec::new(),
                    reports: VecDeque::new(),
                    house: None,
                    invitations: BTreeSet::new(),
                    matches: Vec::new(),
                    protected_until: WorldTime::ZERO,
                    ban: None,
                    evicted_from: None,
                };
                world.lords.insert(*lord, joined);
            }
            Event::Renown { lord, change, .. } => world.lords.update(*lord, |lord| {
                lord.renown = lord.renown.saturating_add_signed(*change).min(BOUNDLESS);
            }),
            Event::Protected { lord, until } => {
                world.lords.update(*lord, |lord| lord.protected_until = *until)
            }
            Event::ProtectionForfeited { lord } => {
                world.lords.update(*lord, |lord| lord.protected_until = world.time)
            }
            Event::Banned { lord, reason } => {
                world.lords.update(*lord, |lord| lord.ban = Some(reason.clone()))
            }
            Event::Unbanned { lord } => world.lords.update(*lord, |lord| lord.ban = None),
        }
    }

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Event::Joined { name, .. } => format!("{name} joins the realm"),
            Event::Protected { lord, until } => {
                format!("{} is protected until {until}", cast.name(lord))
            }
            Event::ProtectionForfeited { lord } => {
                format!("{} attacks, and is protected no longer", cast.name(lord))
            }
            Event::Banned { lord, .. } => format!("{} is banned", cast.name(lord)),
            Event::Unbanned { lord } => format!("{} is banned no longer", cast.name(lord)),
            Event::Renown { lord, change, reason } => {
                let verb = if *change < 0 { "loses" } else { "gains" };
                let (amount, reason) = (change.unsigned_abs(), reason.replace('_', " "));
                format!("{} {verb} {amount} Renown ({reason})", cast.name(lord))
            }
        })
    }
}

impl World {
    /// Whether two lords are on one side. Any others are hostile.
    pub(crate) fn are_friends(&self, a: LordId, b: LordId) -> bool {
        a == b || self.lords[a].house.is_some_and(|house| self.lords[b].house == Some(house))
    }

    /// Whether the troops of `a` and `b` fight. Raiders have no lord, and fight everyone who has.
    pub(crate) fn are_hostile(&self, a: Option<LordId>, b: Option<LordId>) -> bool {
        a.zip(b).map_or(a != b, |(a, b)| !self.are_friends(a, b))
    }
}

impl Decision<'_> {
    pub fn change_renown(&mut self, lord: LordId, change: i64, reason: &str) {
        if change != 0 {
            self.emit(lord, Event::Renown { lord, change, reason: Key::new(reason) });
        }
    }
}

pub(crate) fn view(view: &View, id: LordId) -> Value {
    let lord = &view.world.lords[id];
    let mut seen = json!({
        "renown": lord.renown,
        "rank": view.world.rules.lords.rank(lord.renown),
        "house": view.name_or_null(lord.house),
        "protected_until": Some(lord.protected_until).filter(|until| *until > view.now),
        "bot": lord.bot,
        "joined": lord.joined,
        "villages": view.names(&lord.villages),
        "forts": view.names(&lord.forts),
    });
    crate::war::describe_lord(view, id, &mut seen);
    if view.is_own(id) {
        seen["gold"] = view.world.held(Purse::Treasury(id), &GOLD, view.now).into();
        crate::economy::describe_lord(view, id, &mut seen);
        seen["armies"] = view.names(&lord.armies);
        seen["reports"] = json!(lord.reports);
        seen["banned"] = lord.ban.is_some().into();
        seen["invitations"] = view.names(&lord.invitations);
        seen["matches"] = view.names(&lord.matches);
        seen["scouted"] = crate::scouting::describe_all(view, id);
    }
    seen
}
