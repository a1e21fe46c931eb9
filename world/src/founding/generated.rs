//! A world made from a seed.

use super::Draft;
use crate::map;
use crate::map::names::lord_name;
use crate::model::founding::{Chart, Event, Seat, Timer};
use crate::model::names::Space;
use crate::model::{Audience, Force};
use crate::prelude::*;
use crate::rules::sites::{self, Given};
use crate::rules::{Decision, lords};

pub(super) fn found(draft: &mut Draft, lords: u32) -> Result<(), Invalid> {
    let made = map::generate(&draft.world.rules.generator, draft.world.seed, lords)?;
    draft.stage(|d| {
        let seat = |seat: map::Seat| Seat { province: seat.province, village: seat.village };
        let chart = Chart((made.map, made.seats.into_iter().map(seat).collect()));
        d.emit(Audience::Everyone, Event::Charted { chart, forces: Force::ALL.into() });
        Ok(())
    })?;
    draft.stage(|d| {
        let rules = d.rules;
        for plan in made.sites.iter().filter(|plan| rules.sites.contains_key(&plan.kind)) {
            sites::appear(d, &plan.name, &plan.kind, plan.province, Given::default());
        }
        if lords > 0 {
            d.then(Timer::SeatBot { number: 0, of: lords });
        }
        Ok(())
    })
}

pub(crate) fn fire(d: &mut Decision, timer: &Timer) {
    let Timer::SeatBot { number, of } = *timer;
    let name = d.world.free_name(Space::Lords, &lord_name(d.seed, number));
    if lords::welcome(d, &name, true, None).is_ok() && number + 1 < of {
        d.then(Timer::SeatBot { number: number + 1, of });
    }
}
