//! The besieger's orders.

use holdfast_battle::castle;

use crate::model::march::Errand;
use crate::model::siege::{Event, Goal, Timer};
use crate::model::{Post, Refusal};
use crate::prelude::*;
use crate::rules::march::marching_order;
use crate::rules::reply::{Done, Sent};
use crate::rules::{Decision, LordOrder};

marching_order! {
    /// Sends an army to camp before a hostile village, and then assault it.
    struct Siege {
        /// The village.
        target: Name,
        #[serde(default)]
        goal: Goal,
        /// Stay in camp and starve the garrison, until told to `assault`.
        #[serde(default)]
        hold: bool,
    }
}

impl LordOrder<Sent> for Siege {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<Sent, Refusal> {
        let marcher = d.gather(lord, &self.departure())?;
        d.check_can_fight(marcher.army)?;
        let Subject::Village(id) = d.world.place_named(&self.target)? else {
            return Err(Refusal::invalid(format!("{} is not a village", self.target)));
        };
        let village = &d.world.villages[id];
        d.world.check_may_attack(Some(lord), village.lord, d.now)?;
        let errand = Errand::Siege { village: id, goal: self.goal, hold: self.hold };
        d.set_out(marcher, errand, village.province)
    }
}

/// The army of that name, and the village that it is sent to besiege.
fn besieger(d: &Decision, lord: LordId, name: &Name) -> Result<(ArmyId, VillageId), Refusal> {
    let army = d.world.own_army(lord, name)?;
    match d.world.armies[army].errand {
        Errand::Siege { village, .. } => Ok((army, village)),
        _ => Err(Refusal::new("no_siege", format!("{name} is not on a siege"))),
    }
}

/// Draws up a camped army for its assault. Those left out take the default formation.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Deploy {
    army: Name,
    /// Groups such as `{"unit":"ram","count":2,"at":[0,15]}`, each near an edge of the grid.
    troops: Vec<castle::Troops>,
}

impl LordOrder for Deploy {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let (army, village) = besieger(d, lord, &self.army)?;
        if d.world.armies[army].camp.is_none() {
            return Err(Refusal::new("no_siege", format!("{} has not made camp yet", self.army)));
        }
        within("troops (groups)", self.troops.len(), 0..=1000)?;
        castle::check_deployment(&d.rules.castle, d.world.castles[village].size, &self.troops)?;
        let placed: Counts = self.troops.iter().map(|g| (g.unit.clone(), g.count)).collect();
        if !placed.is_empty() {
            d.check_present(Post::Army(army), &placed)?;
        }
        d.emit(lord, Event::Deployed { army, groups: self.troops.clone() });
        Ok(())
    }
}

/// Keeps a besieging army in its camp, to starve the garrison.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Hold {
    army: Name,
}

impl LordOrder for Hold {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let (army, _) = besieger(d, lord, &self.army)?;
        d.emit(lord, Event::Holding { army, hold: true });
        d.cancel(Timer::Assault(army));
        Ok(())
    }
}

/// Ends a hold: the army assaults as soon as it has been in camp long enough.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Assault {
    army: Name,
}

impl LordOrder<Option<Done>> for Assault {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<Option<Done>, Refusal> {
        let (army, _) = besieger(d, lord, &self.army)?;
        d.emit(lord, Event::Holding { army, hold: false });
        let Some(ready) = d.world.earliest_assault(army) else { return Ok(None) };
        let wait = ready.since(d.now);
        d.after(wait, Timer::Assault(army));
        Ok(Some(Done(d.now + wait)))
    }
}
