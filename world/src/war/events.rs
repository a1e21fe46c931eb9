//! What is logged of war in the open, other than the battles themselves.

use super::ransom::Offer;
use super::{Stance, land, ransom};
use crate::march::Leg;
use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Stance {
        army: ArmyId,
        stance: Stance,
    },
    SlippedPast {
        army: ArmyId,
        other: ArmyId,
    },
    /// `army` is pushed back into `province`.
    Bumped {
        army: ArmyId,
        by: ArmyId,
        province: ProvinceId,
    },
    Retreated {
        army: ArmyId,
        from: ProvinceId,
        to: ProvinceId,
    },
    DugIn {
        army: ArmyId,
        level: u32,
    },
    /// `leg` is the one that it is on, at its new pace.
    ForcedMarch {
        army: ArmyId,
        leg: Leg,
    },
    Split {
        army: ArmyId,
        from: ArmyId,
    },
    /// The province counts as newly conquered `until` then.
    Conquered {
        province: ProvinceId,
        lord: LordId,
        from: Option<LordId>,
        until: WorldTime,
    },
    Arranged {
        at: Subject,
    },
    /// A company, by its place in the list, or a leader.
    Promoted {
        at: Subject,
        who: String,
        promotion: Key,
    },
    Titled {
        at: Subject,
        leader: Name,
        title: Key,
    },
    Disobeyed {
        at: Subject,
        leader: Name,
        scruple: Key,
        until: WorldTime,
    },
    Captured {
        from: Subject,
        captor: LordId,
        men: Counts,
    },
    Freed {
        captor: LordId,
        village: VillageId,
        men: Counts,
    },
    Offered {
        by: LordId,
        to: LordId,
        offer: Offer,
    },
    /// `how` is `accepted`, `declined`, `withdrawn` or `lapsed`.
    OfferClosed {
        by: LordId,
        to: LordId,
        how: Key,
    },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        match *self {
            Event::Stance { army, stance } => world.armies.update(army, |a| a.stance = stance),
            Event::Retreated { army, .. } => {
                world.armies.update(army, |army| army.stance.retreating = true);
            }
            Event::ForcedMarch { army, leg } => world.armies.update(army, |a| a.leg = Some(leg)),
            Event::Conquered { province, lord, until, .. } => {
                world.set_owner(province, Some(lord));
                world.provinces.update(province, |province| province.conquered_until = until);
            }
            Event::Offered { by, to, ref offer } => world.open_offer(by, to, offer),
            Event::OfferClosed { by, to, .. } => world.close_offer(by, to),
            _ => {}
        }
    }

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        let words = |key: &Key| key.replace('_', " ");
        Some(match self {
            Event::Stance { .. } => return None,
            Event::SlippedPast { army, other } => {
                format!("{} and {} slip past each other", cast.name(army), cast.name(other))
            }
            Event::Bumped { army, by, province } => {
                let (army, by) = (cast.name(army), cast.name(by));
                format!("{army} runs into {by}, and is pushed back into {}", cast.name(province))
            }
            Event::Retreated { army, from, to } => {
                let (from, to) = (cast.name(from), cast.name(to));
                format!("{} retreats from {from} to {to}", cast.name(army))
            }
            Event::DugIn { army, level } => {
                format!("{} digs in, at fortification {level}", cast.name(army))
            }
            Event::ForcedMarch { army, .. } => format!("{} makes a forced march", cast.name(army)),
            Event::Split { army, from } => {
                format!("{} splits off from {}", cast.name(army), cast.name(from))
            }
            Event::Conquered { province, lord, from, .. } => {
                let from = from.map(|loser| format!(" from {}", cast.name(loser)));
                let (lord, province) = (cast.name(lord), cast.name(province));
                format!("{lord} takes {province}{}", from.unwrap_or_default())
            }
            Event::Arranged { at } => format!("{} re-forms its ranks", cast.name(*at)),
            Event::Promoted { at, who, promotion } => {
                format!("In {}, {who} is promoted: {}", cast.name(*at), words(promotion))
            }
            Event::Titled { at, leader, title } => {
                format!("In {}, {leader} is made {}", cast.name(*at), words(title))
            }
            Event::Disobeyed { at, leader, scruple, until } => {
                let (at, scruple) = (cast.name(*at), words(scruple));
                format!("In {at}, {leader} disobeys ({scruple}), and will not relent until {until}")
            }
            Event::Captured { from, captor, men } => {
                format!("{} takes {men} of {} prisoner", cast.name(captor), cast.name(*from))
            }
            Event::Freed { captor, village, men } => {
                format!("{} sets free {men}, who go to {}", cast.name(captor), cast.name(village))
            }
            Event::Offered { by, to, offer } => {
                format!("{} offers {} {offer}", cast.name(by), cast.name(to))
            }
            Event::OfferClosed { by, to, how } => {
                let verb = if how.as_str() == "lapsed" { "has" } else { "is" };
                format!("The offer of {} to {} {verb} {how}", cast.name(by), cast.name(to))
            }
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    /// It has stood in its province long enough to take it.
    Occupies(ArmyId),
    OfferLapses {
        by: LordId,
        to: LordId,
    },
}

impl Timer {
    pub fn fire(&self, d: &mut Decision) {
        match *self {
            Timer::Occupies(army) => land::occupy(d, army),
            Timer::OfferLapses { by, to } => ransom::call_off(d, by, to, "lapsed"),
        }
    }

    pub fn tell(&self, cast: &Cast) -> String {
        match self {
            Timer::Occupies(army) => format!("{} has held its ground", cast.name(army)),
            Timer::OfferLapses { by, to } => {
                format!("The offer of {} to {} runs out", cast.name(by), cast.name(to))
            }
        }
    }
}
