//! Sentences about villages, castles and sites.

use crate::model::sites::{self, RaidTimer};
use crate::model::{Cast, castles, villages};

impl castles::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        let (village, fate) = match self {
            Self::Damaged { village, pieces } => {
                let fallen = pieces.iter().filter(|(_, hp)| *hp == 0).count();
                (village, format!("{fallen} are destroyed and {} damaged", pieces.len() - fallen))
            }
            Self::Worked { village, pieces } => {
                (village, format!("{} have been built or mended", pieces.len()))
            }
            Self::Removed { village, tiles } => {
                (village, format!("{} are cleared away", tiles.len()))
            }
            Self::Raised { .. } | Self::Stationed { .. } | Self::Planned { .. } => return None,
        };
        Some(format!("Of the pieces of {}'s castle, {fate}", cast.name(village)))
    }
}

impl RaidTimer {
    pub fn tell(&self, cast: &Cast) -> String {
        let Self::Raiders(village) = self;
        format!("Raiders look towards {}", cast.name(village))
    }
}

impl sites::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Self::Appeared { name, province, .. } => {
                format!("{name} appears in {}", cast.name(province))
            }
            Self::Cleared { site } => format!("{} is cleared", cast.name(site)),
        })
    }
}

impl sites::Timer {
    pub fn tell(&self, _: &Cast) -> String {
        let Self::Regrow { name, .. } = self;
        format!("{name} grows back")
    }
}

impl villages::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Self::Founded { name, lord, province, .. } => {
                format!("{} settles {name} in {}", cast.name(lord), cast.name(province))
            }
            Self::ChangedHands { village, from, to } => {
                format!("{} takes {} from {}", cast.name(to), cast.name(village), cast.name(from))
            }
            Self::Evicted { lord, .. } => {
                format!("{} is evicted from their last stronghold", cast.name(lord))
            }
        })
    }
}
