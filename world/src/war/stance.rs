//! How an army stands and marches: dug in, or at a forced pace.

use super::Event;
use crate::map::Traveller;
use crate::march::{self, Errand, Leg};
use crate::prelude::*;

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

impl Stance {
    /// The stance of this army as it comes to a province.
    pub fn arriving(self, now: WorldTime) -> Stance {
        Stance { dug: 0, dug_at: now, retreating: false, ..self }
    }
}

/// What is left of a forced march, as legs use it up.
#[derive(Default)]
pub(crate) struct Haste {
    left: Span,
    pace: u32,
}

impl Haste {
    /// How long the next leg takes, if the provinces are linked and the troops can move.
    pub fn leg(&mut self, by: &Traveller, from: ProvinceId, to: ProvinceId) -> Option<Span> {
        self.part_of_leg(by, [from, to], None)
    }

    /// The same for the rest of a leg, which at the usual pace would take `rest`.
    fn part_of_leg(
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

impl World {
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

/// Doubles a marching army's map move for one turn, at a cost in morale.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ForcedMarch {
    army: Name,
}

impl LordOrder for ForcedMarch {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let (world, id) = (d.world, d.world.own_army(lord, &self.army)?);
        let army = &world.armies[id];
        if army.stance.forced_until > d.now {
            let (name, until) = (&army.name, army.stance.forced_until);
            let message =
                format!("{name} is on a forced march until {until}: one is allowed a turn");
            return Err(Refusal::new("too_soon", message));
        }
        let mut haste = Haste { left: d.rules.time.turn, pace: d.rules.war.forced_march_pace };
        let gait = d.rules.gait(d.troops(Post::Army(id)));
        let quickened = |leg: Leg| {
            world.travel(army.lord, gait, d.now, |by| {
                let link = [army.province, leg.towards];
                let rest = haste.part_of_leg(by, link, Some(leg.ends.since(d.now)))?;
                let length = if leg.turned { leg.length } else { leg.out(d.now) + rest };
                let after = march::duration(by, haste, army.next_stop(), &army.route)?;
                Some((Leg { length, ends: d.now + rest, ..leg }, after))
            })
        };
        let Some((leg, after)) = army.leg.and_then(quickened) else {
            let message = format!("{} is not on the march: send it somewhere first", army.name);
            return Err(Refusal::new("not_marching", message));
        };
        let stance = Stance { forced_until: d.now + d.rules.time.turn, ..army.stance };
        d.book(Event::Stance { army: id, stance });
        d.emit(lord, Event::ForcedMarch { army: id, leg });
        d.after(leg.ends.since(d.now), march::Timer::LegEnds(id));
        d.tire(id, d.rules.war.forced_march_morale);
        d.reply("arrives", leg.ends + after);
        d.demand(id, None);
        Ok(())
    }
}

/// Has an army hold its ground. It digs in by a level each turn; `hasty` adds levels at once.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct DigIn {
    /// If it is marching, it turns back to the province that it is leaving.
    army: Name,
    /// Levels to throw up now, each at a cost in morale. The army must be standing.
    #[serde(default)]
    hasty: u32,
}

impl LordOrder for DigIn {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let (world, id) = (d.world, d.world.own_army(lord, &self.army)?);
        let (army, level) = (&world.armies[id], world.fortification(id, d.now));
        if self.hasty > 0 || army.stance.retreating {
            super::regroup::check_standing(army)?;
            within("hasty", self.hasty, 0..=d.rules.field.most_fortification() - level)?;
            let stance = Stance { dug: army.stance.dug + self.hasty, ..army.stance };
            d.book(Event::Stance { army: id, stance });
            d.tire(id, self.hasty * d.rules.war.hasty_morale);
        } else if army.leg.is_some() {
            d.set_out(d.marcher(id), Errand::Stand, army.province)?;
        }
        d.emit(lord, Event::DugIn { army: id, level: level + self.hasty });
        d.reply("fortification", u64::from(level + self.hasty));
        let around = world.map.nearby(army.province, 1);
        let foes = around.iter().map(|(province, _)| d.enemy_men_seen(*province, lord)).sum();
        d.demand(id, Some(foes).filter(|foes| *foes > d.troops(Post::Army(id)).men()));
        Ok(())
    }
}
