//! Supply: a province feeds so many companies, and the rest risk losses each turn.
//!
//! A province has a timer only while those in it could go short.

use crate::model::march::crowds::CROWD;
use crate::model::supply::{Event, Outlook, Timer, unfed};
use crate::model::{AnyTimer, Force, Post};
use crate::prelude::*;
use crate::rules::Decision;

/// How many turns of weather are looked at in setting a province's timer.
const TURNS_AHEAD: u64 = 24;

pub(crate) fn fire(d: &mut Decision, timer: &Timer) {
    let Timer::TurnEnds(province) = *timer;
    let winter = d.world.is_wintry(province, d.now);
    let outlook = Outlook { time: d.now, winter, trust_lines: true, is_known: &|_| true };
    let mut dice = d.dice("supply", &[&d.world.map.land(province).name]);
    for (army, companies) in unfed(d.world, province, outlook) {
        go_hungry(d, &mut dice, army, &companies);
    }
    watch(d, province);
}

/// Makes the survival check of each company at these places in an army. It loses in
/// proportion to how many of a full company go unfed.
fn go_hungry(d: &mut Decision, dice: &mut Dice, army: ArmyId, places: &[(usize, u64)]) {
    let (rules, field, post) = (&d.rules.supply, &d.rules.field, Post::Army(army));
    let mut dead = Counts::default();
    for &(place, unfed) in places {
        let company = &mut d.troops_mut(post).companies[place];
        let seasoned =
            rules.hunger_per_level.millionths() * i64::from(field.level(company.xp).rank);
        if dice.chance(rules.hunger - Fixed::from_millionths(seasoned)) {
            let lost = dice.between(rules.losses[0].into(), rules.losses[1].into());
            let lost = (lost * unfed).div_ceil(field.company_size().into()).min(company.men.into());
            company.men -= lost as u32;
            dead.add(&company.unit, lost);
        }
    }
    if !dead.is_empty() {
        let (lord, province) = (d.world.armies[army].lord, d.world.armies[army].province);
        let companies = places.len() as u32;
        d.emit(lord, Event::WentHungry { army, province, companies, dead: dead.clone() });
        d.bury(post, dead, "hunger");
        d.carry_on(army);
    }
}

/// [Watches](watch) the province of an army that has come or stopped. In a crowd that means
/// counting everyone, so it is left out if the army eats nothing there.
pub(crate) fn watch_for(d: &mut Decision, id: ArmyId) {
    let province = d.world.armies[id].province;
    let mut companies = d.world.troops_at(Post::Army(id)).companies.iter();
    let eats = companies.any(|company| d.rules.field.unit(&company.unit).is_some());
    if eats || d.world.provinces[province].armies.len() < CROWD {
        watch(d, province);
    }
}

/// Sets a province's timer for the first turn at which those in it now could go short. A line home
/// can be cut from afar without warning, so it is not counted on.
pub(crate) fn watch(d: &mut Decision, province: ProvinceId) {
    let is_short = |time, winter| {
        !unfed(d.world, province, Outlook { time, winter, trust_lines: false, is_known: &|_| true })
            .is_empty()
    };
    let is_set_soonest = next_look(d, province).is_some_and(|due| due <= turn_end(d, 1));
    if !d.has(Force::Supply) || is_set_soonest || !is_short(d.now, true) {
        return;
    }
    let in_any_weather = is_short(d.now, false);
    let mut turns = (1..TURNS_AHEAD).map(|turns| turn_end(d, turns));
    let due = turns.find(|end| in_any_weather || d.world.is_wintry(province, *end));
    set_by(d, province, due.unwrap_or(turn_end(d, TURNS_AHEAD)));
}

/// Looks at these provinces when the turn ends, because this decision changes what they give.
pub(crate) fn look_again(d: &mut Decision, provinces: impl IntoIterator<Item = ProvinceId>) {
    for province in provinces {
        if d.has(Force::Supply) && !d.world.provinces[province].armies.is_empty() {
            set_by(d, province, turn_end(d, 1));
        }
    }
}

pub(crate) fn look_everywhere(d: &mut Decision) {
    let world = d.world;
    look_again(d, world.provinces.keys());
}

fn turn_end(d: &Decision, turns_on: u64) -> WorldTime {
    let turn = d.rules.time.turn;
    WorldTime::ZERO + turn.times(d.now.millis() / turn.millis() + turns_on)
}

/// When a province's timer is due, unless it is the one that is firing.
fn next_look(d: &Decision, province: ProvinceId) -> Option<WorldTime> {
    let timer = AnyTimer::from(Timer::TurnEnds(province));
    d.world.timers.due(timer.clone()).filter(|_| d.firing != Some(&timer))
}

fn set_by(d: &mut Decision, province: ProvinceId, due: WorldTime) {
    if next_look(d, province).is_none_or(|pending| pending > due) {
        d.after(due.since(d.now), Timer::TurnEnds(province));
    }
}
