//! Sentences about forts.

use crate::model::{Cast, forts};

impl forts::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Self::Begun { name, lord, province, .. } => {
                format!("{} lays out {name} in {}", cast.name(lord), cast.name(province))
            }
            Self::Started { fort, work } => {
                format!("Work starts at {} on {work}", cast.name(fort))
            }
            Self::Finished { fort, work } => format!("Work ends at {} on {work}", cast.name(fort)),
            Self::Damaged { fort, damage } => {
                format!("{} is {damage} short of its Toughness", cast.name(fort))
            }
            Self::Manned { fort, army, men } => {
                format!("{} leaves {men} in {}", cast.name(army), cast.name(fort))
            }
            Self::Withdrawn { fort, army } => {
                format!("The garrison of {} joins {}", cast.name(fort), cast.name(army))
            }
            Self::Seized { fort, by } => format!("{} takes {}", cast.name(by), cast.name(fort)),
            Self::Razed { fort } => format!("{} is no more", cast.name(fort)),
            Self::Invested { fort, army } => {
                format!("{} cuts off {}", cast.name(army), cast.name(fort))
            }
            Self::Starved { place, months: 0 } => format!("{} is fed again", cast.name(*place)),
            Self::Starved { place, months } => {
                format!("{} has gone hungry for month {months}", cast.name(*place))
            }
            Self::Encamped { .. } => return None,
            Self::FormedUp { army, .. } => format!("{} forms up", cast.name(army)),
        })
    }
}

impl forts::Timer {
    pub fn tell(&self, cast: &Cast) -> String {
        match self {
            Self::WorkDone(fort) => format!("The work at {} is due", cast.name(fort)),
            Self::Surrenders(place) => format!("{} is starved out", cast.name(*place)),
            Self::MonthEnds(place) => format!("A month of siege ends at {}", cast.name(*place)),
        }
    }
}
