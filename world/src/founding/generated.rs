//! A world made from a seed.

use super::{Chart, Draft, Event, Seat};
use crate::map::{self, names::lord_name};
use crate::names::Space;
use crate::prelude::*;
use crate::{lords, sites};

pub(super) fn found(draft: &mut Draft, lords: u32) -> Result<(), Invalid> {
    let made = map::generate(&draft.world.rules.generator, draft.world.seed, lords)?;
    draft.stage(|d| {
        let seat = |seat: map::Seat| Seat { province: seat.province, village: seat.village };
        let chart = Chart((made.map, made.seats.into_iter().map(seat).collect()));
        d.emit(Audience::Everyone, Event::Charted { chart, forces: Force::ALL.into() });
        Ok(())
    })?;
    draft.stage(|d| {
        for plan in &made.sites {
            sites::appear(d, &plan.name, &plan.kind, plan.province, sites::Given::default());
        }
        if lords > 0 {
            d.then(Timer::SeatBot { number: 0, of: lords });
        }
        Ok(())
    })
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    /// Each founding lord has a record of their own, so that none grows with their number.
    SeatBot { number: u32, of: u32 },
}

impl Timer {
    pub fn fire(&self, d: &mut Decision) {
        let Timer::SeatBot { number, of } = *self;
        let name = d.world.free_name(Space::Lords, &lord_name(d.seed, number));
        if lords::welcome(d, &name, true).is_ok() && number + 1 < of {
            d.then(Timer::SeatBot { number: number + 1, of });
        }
    }

    pub fn tell(&self, _: &Cast) -> String {
        "A founding lord arrives".into()
    }
}
