//! Sentences about battles, sieges, scouts and prisoners.

use crate::model::{Cast, battles, scouting, siege, war};

impl battles::Event {
    pub(crate) fn tell(&self, _: &Cast) -> Option<String> {
        let Self::Fought(battle) = self;
        Some(battle.to_string())
    }
}

impl scouting::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Self::Reported { lord, report, .. } => {
                format!("{}'s scouts find {} in {}", cast.name(lord), report.troops, report.name)
            }
            Self::Noticed { village, spy } => {
                format!("{}'s scouts are seen near {}", cast.name(spy), cast.name(village))
            }
        })
    }
}

impl siege::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Self::Encamped { army, village } => {
                format!("{} lays siege to {}", cast.name(army), cast.name(village))
            }
            Self::Deployed { army, .. } => format!("{} is drawn up", cast.name(army)),
            Self::Holding { army, hold: true } => format!("{} will hold", cast.name(army)),
            Self::Holding { army, hold: false } => format!("{} will assault", cast.name(army)),
        })
    }
}

impl siege::Timer {
    pub fn tell(&self, cast: &Cast) -> String {
        let Self::Assault(army) = self;
        format!("{} assaults", cast.name(army))
    }
}

impl war::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Self::Stance { .. } | Self::Paroled { .. } | Self::Retaken { .. } => return None,
            Self::SlippedPast { army, other } => {
                format!("{} and {} slip past each other", cast.name(army), cast.name(other))
            }
            Self::Bumped { army, by, province } => {
                let (army, by) = (cast.name(army), cast.name(by));
                format!("{army} runs into {by}, and is pushed back into {}", cast.name(province))
            }
            Self::Retreated { army, from, to } => {
                let (from, to) = (cast.name(from), cast.name(to));
                format!("{} retreats from {from} to {to}", cast.name(army))
            }
            Self::DugIn { army, level } => {
                format!("{} digs in, at fortification {level}", cast.name(army))
            }
            Self::ForcedMarch { army, .. } => format!("{} makes a forced march", cast.name(army)),
            Self::Split { army, from } => {
                format!("{} splits off from {}", cast.name(army), cast.name(from))
            }
            Self::Conquered { province, lord, from, .. } => {
                let from = from.map(|loser| format!(" from {}", cast.name(loser)));
                let (lord, province) = (cast.name(lord), cast.name(province));
                format!("{lord} takes {province}{}", from.unwrap_or_default())
            }
            Self::Arranged { at } => format!("{} re-forms its ranks", cast.name(*at)),
            Self::Promoted { at, who, promotion } => {
                let who =
                    if who.starts_with("company ") { who.replace('_', " ") } else { who.clone() };
                format!("In {}, {who} is promoted: {}", cast.name(*at), promotion.words())
            }
            Self::Titled { at, leader, title } => {
                format!("In {}, {leader} is made {}", cast.name(*at), title.words())
            }
            Self::Disobeyed { at, leader, scruple, until } => {
                let (at, scruple, until) = (cast.name(*at), scruple.words(), until.spoken());
                format!("In {at}, {leader} disobeys ({scruple}), and will not relent until {until}")
            }
            Self::Captured { from, captor, men } => {
                format!("{} takes {men} of {} prisoner", cast.name(captor), cast.name(*from))
            }
            Self::Freed { captor, village, men } => {
                format!("{} sets free {men}, who go to {}", cast.name(captor), cast.name(village))
            }
            Self::Offered { by, to, offer } => {
                format!("{} offers {} {offer}", cast.name(by), cast.name(to))
            }
            Self::OfferClosed { by, to, how } => {
                let verb = if how.as_str() == "lapsed" { "has" } else { "is" };
                format!("The offer of {} to {} {verb} {how}", cast.name(by), cast.name(to))
            }
        })
    }
}

impl war::Timer {
    pub fn tell(&self, cast: &Cast) -> String {
        match self {
            Self::Occupies(army) => format!("{} has held its ground", cast.name(army)),
            Self::OfferLapses { by, to } => {
                format!("The offer of {} to {} runs out", cast.name(by), cast.name(to))
            }
        }
    }
}
