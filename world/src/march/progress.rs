//! An army's way from leg to leg, and what it does at the end.

use super::{Army, Errand, Event, Leg, Target};
use crate::prelude::*;
use crate::{forts, raid, siege, supply, war};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    LegEnds(ArmyId),
    /// It has come to a province, and meets whoever is there.
    Arrives(ArmyId),
    CarriesOn(ArmyId),
}

/// What can stand in the way of an army that has come to a province. The first to return true has
/// dealt with it, and sees to it that the army meets the rest, carries on or stops.
const ENCOUNTERS: &[fn(&mut Decision, ArmyId) -> bool] =
    &[siege::relieve, forts::relieve, war::meet, forts::bar_the_way];

impl Timer {
    pub fn fire(&self, d: &mut Decision) {
        let (Timer::LegEnds(id) | Timer::Arrives(id) | Timer::CarriesOn(id)) = *self;
        let Some(army) = d.world.armies.get(id) else { return };
        if !matches!(self, Timer::LegEnds(_)) {
            supply::watch(d, army.province);
        }
        match self {
            Timer::LegEnds(_) if war::bump(d, id) => {}
            Timer::LegEnds(_) => {
                d.emit(army.lord, Event::LegEnded { army: id, province: army.next_stop() });
                d.then(Timer::Arrives(id));
            }
            _ if d.troops(Post::Army(id)).is_empty() => d.disband(id, None),
            _ if army.leg.is_some() => {}
            Timer::Arrives(_) if ENCOUNTERS.iter().any(|encounter| encounter(d, id)) => {}
            Timer::Arrives(_) | Timer::CarriesOn(_) => carry_on(d, id, army),
        }
    }

    pub fn tell(&self, cast: &Cast) -> String {
        match self {
            Timer::LegEnds(army) => format!("{} ends a leg", cast.name(army)),
            Timer::Arrives(army) => format!("{} arrives", cast.name(army)),
            Timer::CarriesOn(army) => format!("{} carries on", cast.name(army)),
        }
    }
}

impl Decision<'_> {
    /// Has an army take stock straight after this record: it is disbanded if nobody is left, goes
    /// home if it has no commander or no errand any more, and otherwise does what comes next.
    pub fn carry_on(&mut self, army: ArmyId) {
        self.then(Timer::CarriesOn(army));
    }

    /// The leg that an army would begin now, if it can move.
    pub fn leg_towards(&self, id: ArmyId, towards: ProvinceId) -> Option<Leg> {
        let (army, gait) = (&self.world.armies[id], self.rules.gait(self.troops(Post::Army(id))));
        let mut haste = self.world.haste(id, self.now);
        let length = self
            .world
            .travel(army.lord, gait, self.now, |by| haste.leg(by, army.province, towards))?;
        Some(Leg { towards, length, ends: self.now + length, turned: false })
    }
}

fn carry_on(d: &mut Decision, id: ArmyId, army: &Army) {
    if let Some(reason) = lapsed(d, id, army) {
        return d.send_home(id, matches!(army.errand, Errand::Home { beaten: true }), reason);
    }
    if let Some(next) = army.route.first() {
        return begin_leg(d, id, army, *next);
    }
    match army.errand {
        Errand::Stand => war::begin_occupation(d, id),
        Errand::Enter(village) => d.go_in(id, Target::Village(village)),
        Errand::Home { .. } => d.go_in(id, army.home.expect("an army with no home has lapsed")),
        Errand::Raid(target) => raid::strike(d, id, target),
        Errand::Scout(target) => crate::scouting::look(d, id, target),
        Errand::Garrison(fort) => forts::man(d, id, fort),
        Errand::Invest { fort, storm } => forts::arrive(d, id, fort, storm),
        Errand::Siege { .. } if army.camp.is_some() => {}
        Errand::Siege { village, hold, .. } => siege::encamp(d, id, village, hold),
    }
}

/// Why an army cannot go on with its errand, if it cannot.
fn lapsed(d: &Decision, id: ArmyId, army: &Army) -> Option<&'static str> {
    let (world, troops) = (d.world, d.troops(Post::Army(id)));
    let holder = |village| world.villages[village].lord;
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
            Some(fort) => d
                .world
                .check_may_attack(army.lord, fort.lord, d.now)
                .err()
                .map(|_| "target_no_longer_an_enemy"),
            None => Some("target_gone"),
        },
        Errand::Raid(Target::Site(site)) | Errand::Scout(Target::Site(site)) => {
            (!world.sites.contains(site)).then_some("target_gone")
        }
        Errand::Raid(Target::Village(village))
        | Errand::Scout(Target::Village(village))
        | Errand::Siege { village, .. } => {
            let forbidden = d.world.check_may_attack(army.lord, holder(village), d.now).is_err();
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
