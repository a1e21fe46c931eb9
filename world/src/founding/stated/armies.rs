//! An army as a scenario lists it.

use super::Stated;
use super::troops::{StatedCompany, StatedLeader};
use crate::model::march::{Errand, Event, Home, Stance};
use crate::model::names::Space;
use crate::model::{Post, Purse, war};
use crate::prelude::*;
use crate::rules::Decision;

/// An army.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct StatedArmy {
    lord: Name,
    province: Name,
    /// Fresh men, by unit.
    #[serde(default)]
    troops: Counts,
    /// More troops, told one by one. They come ahead of `troops`.
    #[serde(default)]
    companies: Vec<StatedCompany>,
    /// More commanders, told one by one.
    #[serde(default)]
    leaders: Vec<StatedLeader>,
    /// How many levels it has dug in.
    #[serde(default)]
    fortification: u32,
    /// Its lord's first village, if absent.
    home: Option<Name>,
    /// The goods that it carries.
    #[serde(default)]
    loot: Counts,
    /// The province that it is setting out for. Without one, it stands.
    to: Option<Name>,
}

pub(super) fn place_stated(d: &mut Decision, stated: &Stated) -> Result<(), Invalid> {
    stated.armies.each("armies", |name, stated| {
        let world = d.world;
        world.check_free(Space::Armies, name).map_err(|r| r.at(""))?;
        let lord = world.lord_named(&stated.lord).map_err(|r| r.at("lord"))?;
        let province = world.province_named(&stated.province).map_err(|r| r.at("province"))?;
        let home = stated.home.as_ref().map(|home| world.own_village(lord, home)).transpose();
        let home = home.map_err(|r| r.at("home"))?.or(world.lords[lord].villages.first().copied());
        d.rules.check_muster("troops", &stated.troops)?;
        d.rules.check_goods("loot", &stated.loot)?;
        let army = d.introduce(ArmyId, name);
        d.raise(Post::Army(army), &stated.troops);
        d.raise_stated(Post::Army(army), &stated.companies, &stated.leaders)?;
        let (name, men) = (name.clone(), d.troops(Post::Army(army)).counts());
        if men.is_empty() {
            return Err(Invalid::new("troops", "name at least one soldier"));
        }
        let home = home.map(Home::Village);
        d.emit(lord, Event::Mustered { army, name, lord: Some(lord), home, province, men });
        within("fortification", stated.fortification, 0..=d.rules.field.most_fortification())?;
        let stance = Stance { dug: stated.fortification, dug_at: d.now, ..Default::default() };
        d.book(war::Event::Stance { army, stance });
        d.transfer(Purse::Outside, Purse::Army(army), stated.loot.clone(), "start");
        Ok(())
    })
}

/// Starts the marches of the armies that the stage before has placed.
pub(super) fn send_stated(d: &mut Decision, stated: &Stated) -> Result<(), Invalid> {
    stated.armies.each("armies", |name, StatedArmy { lord, to, .. }| {
        let Some(to) = to else { return Ok(()) };
        let mut set_out = || {
            let army = d.world.own_army(d.world.lord_named(lord)?, name)?;
            d.set_out(d.marcher(army), Errand::Stand, d.world.province_named(to)?)
        };
        set_out().map(drop).map_err(|refusal| refusal.at("to"))
    })
}
