//! The orders `split` and `merge`.

use super::roster;
use crate::model::forts::Stronghold;
use crate::model::march::{Army, Errand, Stance, Timer};
use crate::model::names::untagged;
use crate::model::siege;
use crate::model::waits::Wait;
use crate::model::war::Event;
use crate::model::{Post, Purse, Refusal, Troops};
use crate::prelude::*;
use crate::rules::economy::desertion;
use crate::rules::march::{self, Way};
use crate::rules::{Decision, LordOrder, reply};

pub(super) fn check_standing(army: &Army) -> Result<(), Refusal> {
    let Some(leg) = army.leg else { return Ok(()) };
    let message = format!(
        "{} is on the march until {}: it must stand first",
        army.called(),
        leg.ends.spoken()
    );
    Err(Refusal::new("on_the_march", message))
}

/// Makes a new army out of part of one that is standing. Each needs a commander, scouts aside.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Split {
    army: Name,
    /// What to call the new army. One is made up if this is absent.
    name: Option<Name>,
    /// Who goes, taken from the last companies and the most junior commanders.
    #[serde(default)]
    troops: Counts,
    /// Whole companies that go as well, by their places in the army's list, from 0.
    #[serde(default)]
    companies: Vec<u32>,
    /// Commanders who go as well, by name. The first takes command.
    #[serde(default)]
    leaders: Vec<Name>,
}

impl LordOrder<reply::Army> for Split {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<reply::Army, Refusal> {
        let from = d.world.own_army(lord, &self.army)?;
        let old = &d.world.armies[from];
        check_standing(old)?;
        let leaving = self.detach(d, Post::Army(from))?;
        let name = d.name_army(lord, old.called(), self.name.as_ref())?;
        for (name, part) in
            [(untagged(&name), &leaving), (old.called(), d.troops(Post::Army(from)))]
        {
            if part.is_empty() {
                return Err(Refusal::invalid(format!("that leaves nobody in {name}")));
            }
            if part.leaders.is_empty() && !d.rules.are_scouts(part) {
                let message = format!("that leaves {name} without a commander, such as a captain");
                return Err(Refusal::new("no_commander", message));
            }
        }
        let marcher = d.muster(&name, Some(lord), old.home, old.province, leaving);
        let army = marcher.army;
        d.emit(lord, Event::Split { army, from });
        d.book(Event::Stance { army, stance: old.stance });
        d.transfer(Purse::Army(from), Purse::Army(army), march::overload(d, from), "split");
        d.pass_waits(from, army);
        d.then(Timer::Reconsiders(from));
        let sneaking = d.world.is_sneaking(from);
        let nowhere = Way { leg: None, route: Vec::new(), arrives: d.now, sneaking };
        d.send(&marcher, Errand::Stand, nowhere, Some("split_off"));
        Ok(reply::Army(untagged(&name).to_owned()))
    }
}

impl Split {
    fn detach(&self, d: &mut Decision, post: Post) -> Result<Troops, Refusal> {
        d.rules.check_units("troops", &self.troops)?;
        let staying = d.troops_mut(post);
        let companies = roster::pull_companies(staying, &self.companies)?;
        let leaders = self.leaders.iter().map(|name| roster::pull_leader(staying, name));
        let mut leaving = Troops { companies, leaders: leaders.collect::<Result<_, _>>()? };
        if !self.troops.is_empty() {
            d.check_present(post, &self.troops)?;
        }
        leaving.append(d.troops_mut(post).take_from_rear(&self.troops));
        Ok(leaving)
    }
}

/// Joins two of your armies that stand in one province.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Merge {
    /// The army that ceases to be.
    army: Name,
    /// The army that takes it in, and keeps its name, commander, home and errand.
    into: Name,
    /// Fill up companies that are under strength, pooling their experience. Otherwise each stays
    /// as it is.
    #[serde(default)]
    fill: bool,
}

impl LordOrder<reply::Army> for Merge {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<reply::Army, Refusal> {
        let world = d.world;
        let (id, into) = (world.own_army(lord, &self.army)?, world.own_army(lord, &self.into)?);
        let (army, host) = (&world.armies[id], &world.armies[into]);
        if id == into {
            return Err(Refusal::invalid("into: name another army"));
        }
        check_standing(army).and(check_standing(host))?;
        if army.province != host.province {
            let [here, there] = [army, host].map(|army| &world.map.land(army.province).name);
            let message =
                format!("{} is in {here}, and {} in {there}", army.called(), host.called());
            return Err(Refusal::new("too_far", message));
        }
        let joining = std::mem::take(d.troops_mut(Post::Army(id)));
        if world.is_sneaking(into) && !d.rules.gait(&joining).stealth {
            let message =
                format!("{} is sneaking, and not all of {} can", host.called(), army.called());
            return Err(Refusal::invalid(message));
        }
        let men = joining.counts();
        d.check_raising(Post::Army(into), &men)?;
        if self.fill {
            d.reinforce(Post::Army(into), joining);
        } else {
            d.troops_mut(Post::Army(into)).append(joining);
        }
        d.transfer(Purse::Army(id), Purse::Army(into), d.contents(Purse::Army(id)), "merge");

        // The works are no better than those of the less dug in, and a forced pace needs both.
        let turn = d.rules.time.turn;
        let has_dug_longer = |a: Stance, b: Stance| {
            a.dug_at + turn.times(b.dug.into()) < b.dug_at + turn.times(a.dug.into())
        };
        let weaker = if has_dug_longer(host.stance, army.stance) { army } else { host };
        let forced_until = army.stance.forced_until.min(host.stance.forced_until);
        d.book(Event::Stance { army: into, stance: Stance { forced_until, ..weaker.stance } });
        take_in(d, into, Post::Army(id), &men);
        d.disband(id, Some(into.into()));
        Ok(reply::Army(untagged(&host.name).to_owned()))
    }
}

/// `men` have joined a standing army from another post in its province. It can do nothing sooner
/// than they could have alone.
pub(crate) fn take_in(d: &mut Decision, id: ArmyId, from: Post, men: &Counts) {
    let (world, host) = (d.world, &d.world.armies[id]);
    d.wait_until(id, Wait::ForcedMarch, host.stance.forced_until);
    d.pass_waits(from.subject(), id);
    desertion::join_the_hungry(d, from, Post::Army(id), men);
    if let Some(village) = host.errand.threatens().filter(|_| host.camp.is_some()) {
        let camped = world.besiegers(village).find(|army| Post::Army(*army) == from);
        let ready = camped.and_then(|army| world.earliest_assault(army));
        let ready = ready
            .unwrap_or(d.now + world.siege_wait(id, village))
            .max(d.ready_for(id, village.into()));
        d.wait_until(id, Wait::Assault, ready);
        if world.timers.due(siege::Timer::Assault(id)).is_some_and(|due| due < ready) {
            d.after(ready.since(d.now), siege::Timer::Assault(id));
        }
    }
    let blockaded = match host.errand {
        Errand::Siege { village, .. } => Some(Stronghold::Village(village)),
        Errand::Invest { fort, .. } => Some(Stronghold::Fort(fort)),
        _ => None,
    };
    if blockaded.is_some_and(|place| host.camp.is_some() && !world.is_blockaded(place)) {
        d.wait_until(id, Wait::Blockade, d.now + d.rules.time.month);
    }
    // If they bring it out of hiding, it meets whoever is there.
    d.then(if world.is_in_the_open(id) { Timer::CarriesOn(id) } else { Timer::Arrives(id) });
}
