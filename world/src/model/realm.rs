//! Events of the whole realm: a host, and a tournament.

use crate::model::World;
use crate::prelude::*;

/// A lord, and the unit of their champion.
pub(crate) type Entrant = (LordId, Key);

/// A tournament that has been proclaimed and not yet held.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tournament {
    pub begins: WorldTime,
    pub entrants: Vec<Entrant>,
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

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    Next(RealmEventKind),
    Bouts,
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
}
