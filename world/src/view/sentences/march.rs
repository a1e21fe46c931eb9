//! Sentences about armies on the march.

use crate::model::march::{self, Errand};
use crate::model::{Cast, supply};
use crate::prelude::*;

impl march::Timer {
    pub fn tell(&self, cast: &Cast) -> String {
        match self {
            Self::LegEnds(army) => format!("{} ends a leg", cast.name(army)),
            Self::Arrives(army) => format!("{} arrives", cast.name(army)),
            Self::CarriesOn(army) => format!("{} carries on", cast.name(army)),
            Self::Rested(army) => format!("{} is ready to strike again", cast.name(army)),
            Self::Reconsiders(army) => format!("{} takes stock", cast.name(army)),
            Self::SidesChange(army) => format!("{} looks to its friends and foes", cast.name(army)),
        }
    }
}

impl march::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Self::Mustered { army, province, men, .. } => {
                format!("{} musters in {} with {men}", cast.name(army), cast.name(province))
            }
            Self::Ordered { army, errand, leg, route, reason, .. } => {
                let ahead = leg.filter(|leg| !leg.turned).map(|leg| leg.towards);
                let does = tell_errand(*errand, route.last().copied().or(ahead), cast);
                let why = reason.as_ref().map(|why| format!(" ({})", why.words()));
                format!("{} {does}{}", cast.name(army), why.unwrap_or_default())
            }
            Self::LegBegun { army, leg } => {
                format!("{} takes the way to {}", cast.name(army), cast.name(leg.towards))
            }
            Self::LegEnded { army, province } => {
                format!("{} reaches {}", cast.name(army), cast.name(province))
            }
            Self::Rehomed { army, home: Some(home) } => {
                format!("{} now has its home at {}", cast.name(army), cast.name(*home))
            }
            Self::Rehomed { army, home: None } => format!("{} has no home", cast.name(army)),
            Self::Disbanded { army, into: Some(place) } => {
                format!("{} goes into {}", cast.name(army), cast.name(*place))
            }
            Self::Disbanded { army, into: None } => format!("{} is no more", cast.name(army)),
            Self::Sighted { army, village, arrives } => {
                format!(
                    "{} is coming against {}, due at {}",
                    cast.name(army),
                    cast.name(village),
                    arrives.spoken()
                )
            }
        })
    }
}

fn tell_errand(errand: Errand, end: Option<ProvinceId>, cast: &Cast) -> String {
    match errand {
        Errand::Stand => end.map_or("halts".into(), |end| format!("marches to {}", cast.name(end))),
        Errand::Enter(village) => format!("marches to {}", cast.name(village)),
        Errand::Home { beaten: false } => "turns for home".into(),
        Errand::Home { beaten: true } => "falls back towards home".into(),
        Errand::Raid(target) => format!("sets out to raid {}", cast.name(target)),
        Errand::Garrison(fort) => format!("marches to garrison {}", cast.name(fort)),
        Errand::Invest { fort, storm: true } => format!("sets out to storm {}", cast.name(fort)),
        Errand::Invest { fort, storm: false } => format!("sets out to starve {}", cast.name(fort)),
        Errand::Scout(target) => format!("sets out to scout {}", cast.name(target)),
        Errand::Siege { village, goal, .. } => format!("sets out to {goal} {}", cast.name(village)),
    }
}

impl supply::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        let Self::WentHungry { army, province, companies, dead } = self;
        let (army, province) = (cast.name(army), cast.name(province));
        Some(format!(
            "{province} cannot feed {companies} of the companies of {army}, which loses {dead}"
        ))
    }
}

impl supply::Timer {
    pub fn tell(&self, cast: &Cast) -> String {
        let Self::TurnEnds(province) = self;
        format!("Supplies are shared out in {}", cast.name(province))
    }
}
