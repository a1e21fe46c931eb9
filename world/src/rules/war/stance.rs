//! How an army stands and marches: dug in, or at a forced pace.

use super::regroup;
use crate::model::march::{self, Errand, Stance};
use crate::model::war::Event;
use crate::model::{Post, Refusal};
use crate::prelude::*;
use crate::rules::reply::{Arrives, Demanding, Fortification, Sent};
use crate::rules::{Decision, LordOrder};

/// Doubles a marching army's map move for one turn, at a cost in morale.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ForcedMarch {
    army: Name,
}

impl LordOrder<Demanding<Arrives>> for ForcedMarch {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<Demanding<Arrives>, Refusal> {
        let (world, id) = (d.world, d.world.own_army(lord, &self.army)?);
        let army = &world.armies[id];
        let (name, until) = (army.called(), world.next_forced_march(id));
        if until > d.now {
            let message = format!(
                "{name} can make no forced march until {}: one is allowed a turn",
                until.spoken()
            );
            return Err(Refusal::new("too_soon", message));
        }
        let Some((leg, arrives)) = world.at_a_forced_pace(id, d.now) else {
            let message = format!("{name} is not on the march: send it somewhere first");
            return Err(Refusal::new("not_marching", message));
        };
        if arrives >= world.arrival(id, d.now) {
            let message = format!("{name} would arrive no sooner for a forced march");
            return Err(Refusal::new("nothing_to_do", message));
        }
        let stance = Stance { forced_until: d.now + d.rules.time.turn, ..army.stance };
        d.book(Event::Stance { army: id, stance });
        d.emit(lord, Event::ForcedMarch { army: id, leg });
        d.after(leg.ends.since(d.now), march::Timer::LegEnds(id));
        d.tire(id, d.rules.war.forced_march_morale);
        Ok(d.demand(id, None, Arrives(arrives)))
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

type DugIn = Demanding<(Option<Sent>, Fortification)>;

impl LordOrder<DugIn> for DigIn {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<DugIn, Refusal> {
        let (world, id) = (d.world, d.world.own_army(lord, &self.army)?);
        let (army, level) = (&world.armies[id], world.fortification(id, d.now));
        let mut sent = None;
        if self.hasty > 0 || army.stance.retreating {
            regroup::check_standing(army)?;
            within("hasty", self.hasty, 0..=d.rules.field.most_fortification() - level)?;
            if d.rules.are_cavalry(d.troops(Post::Army(id))) {
                let message =
                    format!("{} is all cavalry, who gain nothing by digging in", army.called());
                return Err(Refusal::new("nothing_to_do", message));
            }
            let stance = Stance { dug: army.stance.dug + self.hasty, ..army.stance };
            d.book(Event::Stance { army: id, stance });
            d.tire(id, self.hasty * d.rules.war.hasty_morale);
        } else if army.leg.is_some() {
            sent = Some(d.set_out(d.marcher(id), Errand::Stand, army.province)?);
        }
        d.emit(lord, Event::DugIn { army: id, level: level + self.hasty });
        let around = world.map.nearby(army.province, 1);
        let foes = around.iter().map(|(province, _)| d.enemy_men_seen(*province, lord)).sum();
        let foe = Some(foes).filter(|foes| *foes > d.troops(Post::Army(id)).men());
        Ok(d.demand(id, foe, (sent, Fortification(u64::from(level + self.hasty)))))
    }
}

impl Decision<'_> {
    /// Costs each company of an army's battle line `points` of morale, or all that it has.
    fn tire(&mut self, army: ArmyId, points: u32) {
        let (rules, now, troops) = (self.rules, self.now, self.troops_mut(Post::Army(army)));
        let line: Vec<usize> = rules.battle_line(troops).collect();
        for (place, muster) in line.into_iter().zip(rules.lineup(troops, now).companies) {
            let company = &mut troops.companies[place];
            company.shake(rules.morale_lost(company, now) + points.min(muster.morale), now);
        }
    }
}
