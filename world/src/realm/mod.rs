//! Events of the whole realm, which come by turns: a host that storms a capital, and a tournament.

mod host;
mod tournament;

pub(crate) use self::tournament::{EnterTournament, Tournament, describe, enter_tournaments};
use crate::prelude::*;

/// The `[realm]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RealmRules {
    every: Span,
    pub host: host::Rules,
    tournament: tournament::Rules,
}

impl RealmRules {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        within("every", self.every, Span::MINUTE..=Span::LONGEST)?;
        self.host.check(rules).map_err(|fault| fault.under("host"))?;
        self.tournament.check(rules).map_err(|fault| fault.under("tournament"))
    }
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema,
)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RealmEventKind {
    Host,
    Tournament,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    HostRises {
        army: ArmyId,
        village: VillageId,
    },
    Proclaimed {
        begins: WorldTime,
    },
    /// `champion` is the unit of the commander who will fight.
    Entered {
        lord: LordId,
        champion: Key,
    },
    Crowned {
        winner: Option<LordId>,
    },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        match (self, &mut world.tournament) {
            (Event::Proclaimed { begins }, open) => {
                *open = Some(Tournament { begins: *begins, entrants: Vec::new() });
            }
            (Event::Entered { lord, champion }, Some(open)) => {
                open.entrants.push((*lord, champion.clone()));
            }
            (Event::Crowned { .. }, open) => *open = None,
            _ => {}
        }
    }

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Event::HostRises { village, .. } => {
                format!("A host rises and marches on {}", cast.name(village))
            }
            Event::Proclaimed { begins } => format!("A tournament is proclaimed for {begins}"),
            Event::Entered { lord, .. } => format!("{} enters the tournament", cast.name(lord)),
            Event::Crowned { winner: Some(lord) } => {
                format!("{} wins the tournament", cast.name(lord))
            }
            Event::Crowned { winner: None } => "Too few come to the tournament".into(),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    Next(RealmEventKind),
    Bouts,
}

impl Timer {
    /// An event that cannot be held just now is passed over.
    pub fn fire(&self, d: &mut Decision) {
        match self {
            Timer::Next(RealmEventKind::Host) => {
                host::rise(d, None).ok();
                d.after(d.rules.realm.every, Timer::Next(RealmEventKind::Tournament));
            }
            Timer::Next(RealmEventKind::Tournament) => {
                tournament::proclaim(d).ok();
                d.after(d.rules.realm.every, Timer::Next(RealmEventKind::Host));
            }
            Timer::Bouts => tournament::hold(d),
        }
    }

    pub fn tell(&self, _: &Cast) -> String {
        match self {
            Timer::Next(_) => "The realm stirs".into(),
            Timer::Bouts => "The tournament is held".into(),
        }
    }
}

/// Sets the time of a world's first event.
pub(crate) fn await_events(d: &mut Decision) {
    if d.has(Force::RealmEvents) {
        d.after(d.rules.realm.every, Timer::Next(RealmEventKind::Tournament));
    }
}

/// Raises a host, or proclaims a tournament, out of turn.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RealmEvent {
    event: RealmEventKind,
    /// Whose capital a host storms; the lord with the most Renown if absent.
    lord: Option<Name>,
}

impl OperatorOrder for RealmEvent {
    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        match (self.event, self.lord.as_ref().map(|name| d.world.lord_named(name)).transpose()?) {
            (RealmEventKind::Host, lord) => host::rise(d, lord),
            (RealmEventKind::Tournament, None) => tournament::proclaim(d),
            (RealmEventKind::Tournament, Some(_)) => {
                Err(Refusal::invalid("lord: only a host is aimed at a lord"))
            }
        }
    }
}
