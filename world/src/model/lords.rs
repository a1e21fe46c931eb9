//! Lords: who they are, their Renown, and whom they may fight.

use std::collections::{BTreeSet, VecDeque};
use std::num::NonZero;

use crate::model::World;
use crate::model::goods::BOUNDLESS;
use crate::model::war::Captivity;
use crate::prelude::*;
use crate::ruleset::BotRules;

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
    pub captivity: Captivity,
    pub armies_raised: u64,
    pub forts: Vec<FortId>,
    /// The numbers of their latest battles, newest first.
    pub reports: VecDeque<u64>,
    pub house: Option<HouseId>,
    pub invitations: BTreeSet<HouseId>,
    /// The skirmishes and challenges that they are in.
    pub matches: Vec<MatchId>,
    pub protected_until: WorldTime,
    /// The reason, if they are banned.
    pub ban: Option<String>,
    pub evicted_from: Option<ProvinceId>,
    /// How many times they have lost their last village.
    pub evictions: u64,
}

/// The last order that was accepted from a lord whom no bot was playing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LastOrder {
    pub time: WorldTime,
    pub command: Key,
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
    Handed { lord: LordId, to_a_bot: bool },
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
                    evictions: 0,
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
            Event::Handed { lord, to_a_bot } => world.lords.update(*lord, |it| it.bot = *to_a_bot),
        }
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

    /// Each lord's Renown, in the order they joined.
    pub fn renown(&self) -> impl Iterator<Item = (LordId, u64)> {
        self.lords.iter().map(|(id, lord)| (id, lord.renown))
    }

    /// The style in which the computer would play a lord, if the rules have any.
    pub(crate) fn style_of(&self, lord: LordId) -> Option<&(Key, BotRules)> {
        let styles = &self.rules.styles;
        let count = NonZero::new(styles.len() as u64)?;
        styles.get((Dice::derive_seed(self.seed, "style", lord.0.into(), &[]) % count) as usize)
    }

    /// Whether a lord who has been evicted has a new start left.
    pub(crate) fn may_resettle(&self, lord: LordId) -> bool {
        self.lords[lord].evictions.max(1) <= self.rules.lords.resettles.0
    }

    /// The one gate for every hostile act against a lord, by another lord or by raiders.
    pub(crate) fn may_attack(&self, by: Option<LordId>, victim: LordId, now: WorldTime) -> bool {
        self.are_hostile(by, Some(victim))
            && now >= self.lords[victim].protected_until
            && !self.is_away(victim)
    }

    /// Whether `a` and `b` are hostile, and neither is protected from the other.
    pub(crate) fn are_at_war(&self, a: Option<LordId>, b: Option<LordId>, now: WorldTime) -> bool {
        let may = |by, victim: Option<_>| victim.is_none_or(|v| self.may_attack(by, v, now));
        self.are_hostile(a, b) && may(a, b) && may(b, a)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    ProtectionEnds(LordId),
}
