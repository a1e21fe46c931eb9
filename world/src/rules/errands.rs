//! What an army does at the end of each leg, and of its errand. It calls on every kind of warfare.

use crate::model::march::{Army, Errand, Event, Target, Timer};
use crate::model::{self, Post};
use crate::prelude::*;
use crate::rules::{Decision, forts, raid, scouting, siege, supply, war};

/// What can stand in the way of an army that has come to a province. The first to return true has
/// dealt with it, and sees to it that the army meets the rest, carries on or stops.
const ENCOUNTERS: &[fn(&mut Decision, ArmyId) -> bool] = &[
    siege::relieve,
    forts::relieve,
    |d, id| war::meet(d, id, Timer::Arrives(id)),
    forts::bar_the_way,
];

pub(crate) fn fire_march(d: &mut Decision, timer: &Timer) {
    let id = timer.army();
    let Some(army) = d.world.armies.get(id) else { return };
    if !matches!(timer, Timer::LegEnds(_)) {
        supply::watch_for(d, id);
    }
    match timer {
        Timer::LegEnds(_) if war::bump(d, id) => {}
        Timer::LegEnds(_) => {
            d.emit(army.lord, Event::LegEnded { army: id, province: army.next_stop() });
            d.then(Timer::Arrives(id));
        }
        _ if d.troops(Post::Army(id)).is_empty() => d.disband(id, None),
        Timer::Reconsiders(_) => reconsider(d, id, army, false),
        Timer::SidesChange(_) => reconsider(d, id, army, true),
        _ if army.leg.is_some() => {}
        Timer::Arrives(_) | Timer::Rested(_) if encounter(d, id) => {}
        Timer::Arrives(_) | Timer::Rested(_) | Timer::CarriesOn(_) => carry_on(d, id, army),
    }
}

/// An army that has just been beaten here attacks nobody until it has rested.
fn encounter(d: &mut Decision, id: ArmyId) -> bool {
    !d.is_beaten(id) && ENCOUNTERS.iter().any(|encounter| encounter(d, id))
}

/// An errand that can no longer be done is called off at once, even on a leg. An army that stands
/// beside one that is now an enemy's attacks it, but does not throw itself at a fort. One in
/// camp keeps to its siege.
fn reconsider(d: &mut Decision, id: ArmyId, army: &Army, has_new_foes: bool) {
    let is_aimed = matches!(army.errand.target(), Some(Subject::Village(_) | Subject::Fort(_)));
    if let Some(reason) = lapsed(d, id, army).filter(|_| is_aimed) {
        return match d
            .way(&d.marcher(id), army.province)
            .filter(|_| army.home.is_none() && army.lord.is_some())
        {
            Some(back) => d.direct(id, Errand::Stand, back, Some(reason)),
            None => d.send_home(id, false, reason),
        };
    }
    let stands = army.errand == Errand::Stand && !army.is_marching();
    let may_attack = stands && !await_rest(d, id);
    let attacks = |d: &mut Decision| {
        siege::relieve(d, id) || forts::relieve(d, id) || war::meet(d, id, Timer::SidesChange(id))
    };
    if may_attack && has_new_foes && attacks(d) {
        return;
    }
    war::begin_occupation(d, id);
}

fn carry_on(d: &mut Decision, id: ArmyId, army: &Army) {
    if let Some(reason) = lapsed(d, id, army) {
        return d.send_home(id, matches!(army.errand, Errand::Home { beaten: true }), reason);
    }
    if let Some(next) = army.route.first() {
        return begin_leg(d, id, army, *next);
    }
    let rests = await_rest(d, id);
    match army.errand {
        Errand::Raid(_) | Errand::Invest { storm: true, .. } if rests => {}
        Errand::Stand => war::begin_occupation(d, id),
        Errand::Enter(village) => d.go_in(id, Target::Village(village)),
        Errand::Home { .. } => d.go_in(id, army.home.expect("an army with no home has lapsed")),
        Errand::Raid(target) => raid::strike(d, id, target),
        Errand::Scout(target) => scouting::look(d, id, target),
        Errand::Garrison(fort) => forts::man(d, id, fort),
        Errand::Invest { fort, storm } => forts::arrive(d, id, fort, storm),
        Errand::Siege { .. } if army.camp.is_some() => {}
        Errand::Siege { village, hold, .. } => siege::encamp(d, id, village, hold),
    }
}

/// Wakes an army when it has rested. Returns whether it has to.
fn await_rest(d: &mut Decision, id: ArmyId) -> bool {
    let Some(rested) = d.end_of_rest(id) else { return false };
    d.after(rested.since(d.now), Timer::Rested(id));
    true
}

/// Why an army cannot go on with its errand, if it cannot.
fn lapsed(d: &Decision, id: ArmyId, army: &Army) -> Option<&'static str> {
    let (world, troops) = (d.world, d.troops(Post::Army(id)));
    let holder = |village| world.villages[village].lord;
    let host = || world.owner_of(army.errand.target()?);
    let is_host_away = || host().is_some_and(|host| world.is_away(host));
    match army.errand {
        Errand::Home { .. } => {
            let home = army.home.and_then(|home| world.province_of(home.into()));
            (home != Some(army.destination())).then_some("its_home_is_lost")
        }
        // It has been stranded already.
        Errand::Stand if army.home.is_none() && army.route.is_empty() => None,
        _ if troops.leaders.is_empty() && !d.rules.are_scouts(troops) => Some("no_commander"),
        Errand::Stand => None,
        Errand::Raid(_)
            if army.home.is_some_and(|home| world.province_of(home.into()).is_none()) =>
        {
            Some("its_home_is_lost")
        }
        Errand::Enter(_) | Errand::Garrison(_) if is_host_away() => Some("its_host_is_on_leave"),
        Errand::Enter(village) => {
            world.are_hostile(army.lord, Some(holder(village))).then_some("the_village_has_fallen")
        }
        Errand::Garrison(id) => {
            let fallen = world
                .forts
                .get(id)
                .is_none_or(|fort| world.are_hostile(army.lord, Some(fort.lord)));
            fallen.then_some("the_fort_has_fallen")
        }
        Errand::Invest { fort, .. } => match world.forts.get(fort) {
            Some(fort) if world.may_attack(army.lord, fort.lord, d.now) => None,
            Some(_) => Some("target_no_longer_an_enemy"),
            None => Some("target_gone"),
        },
        Errand::Raid(Target::Site(site)) | Errand::Scout(Target::Site(site)) => {
            (!world.sites.contains(site)).then_some("target_gone")
        }
        Errand::Raid(Target::Village(village))
        | Errand::Scout(Target::Village(village))
        | Errand::Siege { village, .. } => {
            let forbidden = !d.world.may_attack(army.lord, holder(village), d.now);
            forbidden.then_some("target_no_longer_an_enemy")
        }
    }
}

fn begin_leg(d: &mut Decision, id: ArmyId, army: &Army, towards: ProvinceId) {
    let Some(leg) = d.leg_towards(id, towards) else {
        return d.halt(id, "it_cannot_move");
    };
    d.emit(army.lord, Event::LegBegun { army: id, leg });
    d.after(leg.length, Timer::LegEnds(id));
}

pub(crate) fn fire_war(d: &mut Decision, timer: &model::war::Timer) {
    match *timer {
        model::war::Timer::Occupies(army) => {
            if let Some((province, lord)) = war::occupy(d, army) {
                forts::follow_the_province(d, province, lord);
            }
        }
        model::war::Timer::OfferLapses { by, to } => war::call_off(d, by, to, "lapsed"),
    }
}
