//! What is logged of war in the open, other than the battles themselves.

mod prisoners;

pub(crate) use self::prisoners::{Captivity, Offer};
use crate::model::World;
use crate::model::march::{Leg, Stance};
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
    /// These men of `lord` have been prisoners, and are free.
    Paroled {
        lord: LordId,
        men: Counts,
    },
    /// Such men are prisoners again.
    Retaken {
        lord: LordId,
        men: Counts,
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
            Event::Paroled { lord, ref men } => {
                world.lords.update(lord, |lord| lord.captivity.paroled.add_all(men));
            }
            Event::Retaken { lord, ref men } => world.lords.update(lord, |lord| {
                lord.captivity.paroled = lord.captivity.paroled.less(men);
            }),
            _ => {}
        }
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

/// The indexes of prisoners and offers agree with what they index, and a retreat is on a leg.
pub(crate) fn check(world: &World) -> Result<(), String> {
    prisoners::check(world)?;
    match world.armies.iter().find(|(_, army)| army.stance.retreating && army.leg.is_none()) {
        Some((_, army)) => Err(format!("the army {} is retreating, but on no leg", army.name)),
        None => Ok(()),
    }
}
