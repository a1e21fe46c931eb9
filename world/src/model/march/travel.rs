//! How an army stands and marches, and how long its way takes.

use super::Leg;
use crate::map::{Gait, Traveller};
use crate::model::{Post, World};
use crate::prelude::*;

/// How long `route` takes from `start`, if each of its provinces borders the last.
pub(crate) fn duration(
    traveller: &Traveller,
    mut haste: Haste,
    start: ProvinceId,
    route: &[ProvinceId],
) -> Option<Span> {
    let mut legs = std::iter::once(&start).chain(route).zip(route);
    legs.try_fold(Span::ZERO, |sum, (from, to)| Some(sum + haste.leg(traveller, *from, *to)?))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stance {
    /// Its fortification at `dug_at`. It gains a level for each turn that it has stood since.
    pub dug: u32,
    pub dug_at: WorldTime,
    pub forced_until: WorldTime,
    /// Its present leg takes it away from a lost battle. It cannot turn round, or be brought to
    /// battle.
    pub retreating: bool,
}

/// What is left of a forced march, as legs use it up.
#[derive(Default)]
pub(crate) struct Haste {
    pub left: Span,
    pub pace: u32,
}

impl World {
    /// Asks `question` of the map as it is at `now` for `lord`'s troops with that gait.
    pub(crate) fn travel<T>(
        &self,
        lord: Option<LordId>,
        gait: Gait,
        now: WorldTime,
        question: impl FnOnce(&Traveller) -> T,
    ) -> T {
        let ground = &self.ground(lord, now);
        let (rules, turn_millis) = (&self.rules.movement, self.rules.time.turn.millis());
        question(&Traveller { map: &self.map, rules, gait, turn_millis, ground })
    }

    /// When an army will end its march, if the ground stays as it is at `now`.
    pub(crate) fn arrival(&self, id: ArmyId, now: WorldTime) -> WorldTime {
        let army = &self.armies[id];
        let gait = self.rules.gait(self.troops_at(Post::Army(id)));
        let next = army.leg.map_or(now, |leg| leg.ends);
        let haste = self.haste(id, next);
        let rest = self
            .travel(army.lord, gait, now, |t| duration(t, haste, army.next_stop(), &army.route));
        next + rest.unwrap_or_default()
    }

    /// The leg that an army would be on if it made a forced march `now`, and when it would arrive.
    pub(crate) fn at_a_forced_pace(&self, id: ArmyId, now: WorldTime) -> Option<(Leg, WorldTime)> {
        let (army, rules) = (&self.armies[id], &self.rules);
        let mut haste = Haste { left: rules.time.turn, pace: rules.war.forced_march_pace };
        let (leg, gait) = (army.leg?, rules.gait(self.troops_at(Post::Army(id))));
        self.travel(army.lord, gait, now, |by| {
            let link = [army.province, leg.towards];
            let rest = haste.part_of_leg(by, link, Some(leg.ends.since(now)))?;
            let length = if leg.turned { leg.length } else { leg.out(now) + rest };
            let after = duration(by, haste, army.next_stop(), &army.route)?;
            Some((Leg { length, ends: now + rest, ..leg }, now + rest + after))
        })
    }

    /// What will be left at `time` of an army's forced march.
    pub(crate) fn haste(&self, army: ArmyId, time: WorldTime) -> Haste {
        let until = self.armies.get(army).map_or(time, |army| army.stance.forced_until);
        Haste { left: until.since(time), pace: self.rules.war.forced_march_pace }
    }

    /// How many levels an army has dug in by `now`.
    pub(crate) fn fortification(&self, id: ArmyId, now: WorldTime) -> u32 {
        let army = &self.armies[id];
        let stood = self.rules.turns_between(army.stance.dug_at, now);
        let level =
            army.stance.dug.saturating_add(stood).min(self.rules.field.most_fortification());
        if army.leg.is_some() { 0 } else { level }
    }
}

impl Stance {
    /// The stance of this army as it comes to a province.
    pub fn arriving(self, now: WorldTime) -> Stance {
        Stance { dug: 0, dug_at: now, retreating: false, ..self }
    }
}

impl Haste {
    /// How long the next leg takes, if the provinces are linked and the troops can move.
    pub fn leg(&mut self, by: &Traveller, from: ProvinceId, to: ProvinceId) -> Option<Span> {
        self.part_of_leg(by, [from, to], None)
    }

    /// The same for the rest of a leg, which at the usual pace would take `rest`.
    pub fn part_of_leg(
        &mut self,
        by: &Traveller,
        [from, to]: [ProvinceId; 2],
        rest: Option<Span>,
    ) -> Option<Span> {
        let usual = by.leg_millis(from, to)?;
        let rest = rest.unwrap_or(Span::from_millis(usual));
        if self.left == Span::ZERO || usual == 0 {
            return Some(rest);
        }
        let mut forced = *by;
        forced.gait.map_move *= self.pace;
        let (usual, quick) = (u128::from(usual), u128::from(forced.leg_millis(from, to)?));
        let (rest, left) = (u128::from(rest.millis()), u128::from(self.left.millis()));
        let takes = match (rest * quick).div_ceil(usual) {
            hastened if hastened <= left => hastened,
            _ => left + rest - left * usual / quick,
        };
        self.left = Span::from_millis(left.saturating_sub(takes) as u64);
        Some(Span::from_millis(takes as u64))
    }
}
