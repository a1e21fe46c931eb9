//! A fort or a village that is cut off loses Morale by the month.

use crate::model::forts::{Event, Stronghold, Timer, besieger, fed_morale};
use crate::prelude::*;
use crate::rules::Decision;

/// Starts the first month of a siege.
pub(crate) fn cut_off(d: &mut Decision, place: Stronghold) {
    if d.rules.siege.blockade > Fixed::ZERO {
        feed(d, place);
    }
    begin_month(d, place);
}

fn begin_month(d: &mut Decision, place: Stronghold) {
    d.after(d.rules.time.month, Timer::MonthEnds(place));
}

/// A new garrison has eaten, and any other besieger must begin again.
pub(crate) fn starve_afresh(d: &mut Decision, place: Stronghold) {
    feed(d, place);
    begin_month(d, place);
}

pub(crate) fn feed(d: &mut Decision, place: Stronghold) {
    if d.world.hunger.contains(place) {
        d.emit(d.world.owner_of(place.into()), Event::Starved { place, months: 0 });
    }
}

/// A garrison that is still cut off is a month hungrier. One that is not has been fed.
pub(crate) fn end_month(d: &mut Decision, place: Stronghold) {
    if besieger(d.world, place).is_none() {
        return feed(d, place);
    }
    if !d.world.is_blockaded(place) {
        return starve_afresh(d, place);
    }
    let months = d.world.months_starved(place).saturating_add(1);
    d.emit(d.world.owner_of(place.into()), Event::Starved { place, months });
    begin_month(d, place);
    if d.rules.fort.starved(fed_morale(d.world, place), months) == 0 {
        d.then(Timer::Surrenders(place));
    }
}
