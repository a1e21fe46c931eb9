//! Lords: who they are, their Renown, and whom they may fight.

mod joining;

use std::collections::{BTreeSet, VecDeque};

pub(crate) use self::joining::{Join, StartRules, StatedLord, place_stated, welcome};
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
    pub armies_raised: u64,
    /// The numbers of their latest battles, newest first.
    pub reports: VecDeque<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Joined { lord: LordId, name: Name, bot: bool },
    Renown { lord: LordId, change: i64, reason: Key },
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
                    armies_raised: 0,
                    reports: VecDeque::new(),
                };
                world.lords.insert(*lord, joined);
            }
            Event::Renown { lord, change, .. } => world.lords.update(*lord, |lord| {
                lord.renown = lord.renown.saturating_add_signed(*change).min(BOUNDLESS);
            }),
        }
    }

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Event::Joined { name, .. } => format!("{name} joins the realm"),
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
        a == b
    }

    /// Whether the troops of `a` and `b` fight. Raiders have no lord, and fight everyone who has.
    pub(crate) fn are_hostile(&self, a: Option<LordId>, b: Option<LordId>) -> bool {
        a.zip(b).map_or(a != b, |(a, b)| !self.are_friends(a, b))
    }
}

impl Decision<'_> {
    /// The one gate for every hostile act against a lord, by another lord or by raiders.
    pub fn check_may_attack(&self, by: Option<LordId>, victim: LordId) -> Result<(), Refusal> {
        if !self.world.are_hostile(by, Some(victim)) {
            return Err(Refusal::invalid("you cannot attack what is your own or a friend's"));
        }
        Ok(())
    }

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
        "bot": lord.bot,
        "joined": lord.joined,
        "villages": view.names(&lord.villages),
    });
    if view.is_own(id) {
        seen["gold"] = view.world.held(Purse::Treasury(id), &GOLD, view.now).into();
        seen["armies"] = view.names(&lord.armies);
        seen["reports"] = json!(lord.reports);
    }
    seen
}
