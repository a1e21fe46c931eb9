//! Events of the whole realm, which come by turns: a host that storms a capital, and a tournament.

mod host;
mod tournament;

pub(crate) use self::tournament::{EnterTournament, entry};
use crate::model::realm::{RealmEventKind, Timer};
use crate::model::{Force, Refusal};
use crate::prelude::*;
use crate::rules::{Decision, OperatorOrder};

/// An event that cannot be held just now is passed over.
pub(crate) fn fire(d: &mut Decision, timer: &Timer) {
    match timer {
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
    fn is_play(&self) -> bool {
        true
    }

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
