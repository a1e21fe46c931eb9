//! Sentences about the realm, its lords and their houses.

use crate::model::founding::{self, Chart};
use crate::model::{Cast, houses, lords, provinces, realm};

impl provinces::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        let Self::Held { province, owner } = self else { return None };
        Some(format!("{} holds {}", owner.map_or("Nobody", |o| cast.name(o)), cast.name(province)))
    }
}

impl houses::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        let (house, lord, does) = match *self {
            Self::Founded { ref name, .. } => return Some(format!("The house {name} is founded")),
            Self::Dissolved { house } => {
                return Some(format!("The house {} is no more", cast.name(house)));
            }
            Self::Invited { house, lord } => (house, lord, "is invited to"),
            Self::Uninvited { house, lord } => (house, lord, "is no longer invited to"),
            Self::Joined { house, lord } => (house, lord, "joins"),
            Self::Left { house, lord, expelled: false } => (house, lord, "leaves"),
            Self::Left { house, lord, expelled: true } => (house, lord, "is expelled from"),
        };
        Some(format!("{} {does} the house {}", cast.name(lord), cast.name(house)))
    }
}

impl lords::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Self::Joined { name, .. } => format!("{name} joins the realm"),
            Self::Protected { lord, until } => {
                format!("{} is protected until {}", cast.name(lord), until.spoken())
            }
            Self::ProtectionForfeited { lord } => {
                format!("{} attacks, and is protected no longer", cast.name(lord))
            }
            Self::Banned { lord, .. } => format!("{} is banned", cast.name(lord)),
            Self::Unbanned { lord } => format!("{} is banned no longer", cast.name(lord)),
            Self::Handed { lord, to_a_bot } => {
                let plays = if *to_a_bot { "now plays" } else { "no longer plays" };
                format!("The computer {plays} {}", cast.name(lord))
            }
            Self::Renown { lord, change, reason } => {
                let verb = if *change < 0 { "loses" } else { "gains" };
                let (amount, reason) = (change.unsigned_abs(), reason.words());
                format!("{} {verb} {amount} Renown ({reason})", cast.name(lord))
            }
        })
    }
}

impl realm::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Self::HostRises { village, .. } => {
                format!("A host rises and marches on {}", cast.name(village))
            }
            Self::Proclaimed { begins } => {
                format!("A tournament is proclaimed for {}", begins.spoken())
            }
            Self::Entered { lord, .. } => format!("{} enters the tournament", cast.name(lord)),
            Self::Crowned { winner: Some(lord) } => {
                format!("{} wins the tournament", cast.name(lord))
            }
            Self::Crowned { winner: None } => "Too few come to the tournament".into(),
        })
    }
}

impl realm::Timer {
    pub fn tell(&self, _: &Cast) -> String {
        match self {
            Self::Next(_) => "The realm stirs".into(),
            Self::Bouts => "The tournament is held".into(),
        }
    }
}

impl founding::Timer {
    pub fn tell(&self, _: &Cast) -> String {
        "A founding lord arrives".into()
    }
}

impl founding::Event {
    pub fn tell(&self, _: &Cast) -> Option<String> {
        match self {
            Self::Revised { revision } => Some(format!("The rules are of revision {revision}")),
            Self::Charted { chart: Chart((map, _)), .. } => {
                Some(format!("The realm has {} provinces", map.len()))
            }
            Self::IdsUsed { .. } | Self::SeatTaken | Self::Restated { .. } => None,
        }
    }
}

impl lords::Timer {
    pub fn tell(&self, cast: &Cast) -> String {
        let Self::ProtectionEnds(lord) = self;
        format!("The protection of {} runs out", cast.name(lord))
    }
}
