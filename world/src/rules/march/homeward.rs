//! Going home, finding a new one, and ceasing to be an army.

use super::routing::Way;
use crate::model::march::{Errand, Event, Home, Timer};
use crate::model::names::{Space, suffixed};
use crate::model::{Post, Purse, World, goods, siege, war};
use crate::prelude::*;
use crate::rules::Decision;
use crate::rules::economy::desertion;

impl Decision<'_> {
    /// The way to `home` for an army that turns round where it is.
    pub(super) fn way_home(&self, id: ArmyId, home: Home) -> Option<Way> {
        let marcher = self.marcher(id);
        self.way_after(&marcher, self.turned(marcher.leg), self.world.province_of(home.into())?)
    }

    /// Sends home what is left of an army. With no way there, it stands where it is; raiders
    /// scatter.
    pub fn send_home(&mut self, id: ArmyId, beaten: bool, reason: &str) {
        let (army, post) = (&self.world.armies[id], Post::Army(id));
        if self.troops(post).is_empty() {
            return self.disband(id, None);
        }
        match army.home.and_then(|home| self.way_home(id, home)) {
            Some(way) => self.direct(id, Errand::Home { beaten }, way, Some(reason)),
            None if army.lord.is_none() => {
                self.kill(post, &self.troops(post).counts(), "scattered");
                self.disband(id, None);
            }
            None => {
                self.halt(id, "it_has_no_way_home");
                self.then(Timer::Reconsiders(id));
            }
        }
    }

    /// An army goes into a place in its province, and unloads there.
    pub fn go_in(&mut self, id: ArmyId, place: Home) {
        let post = match place {
            Home::Village(village) => {
                let loot = self.contents(Purse::Army(id));
                self.move_goods(Purse::Army(id), Purse::Village(village), &loot, "loot");
                self.pass_waits(id, village);
                Post::Village(village)
            }
            Home::Site(site) => Post::Band(site),
        };
        let men = self.troops(Post::Army(id)).counts();
        self.transfer_troops(Post::Army(id), post);
        desertion::join_the_hungry(self, Post::Army(id), post, &men);
        self.disband(id, Some(place.into()));
    }

    /// Ends an army that has nobody left in it. Whatever it still carries is lost.
    pub fn disband(&mut self, army: ArmyId, into: Option<Subject>) {
        let purse = Purse::Army(army);
        self.transfer(purse, Purse::Outside, self.contents(purse), "lost_with_the_army");
        if self.world.stores.contains(purse) || self.moved.keys().any(|(at, _)| *at == purse) {
            self.book(goods::Event::Closed { purse });
        }
        self.cancel(Timer::LegEnds(army));
        self.cancel(Timer::Rested(army));
        self.cancel(siege::Timer::Assault(army));
        self.cancel(war::Timer::Occupies(army));
        self.emit(self.world.owner_of(army.into()), Event::Disbanded { army, into });
    }
}

/// Gives each army of `lord` whose home was `lost` the nearest of the lord's other villages.
pub(crate) fn rehome(d: &mut Decision, lord: LordId, lost: VillageId) {
    let world = d.world;
    for &id in &world.lords[lord].armies {
        let army = &world.armies[id];
        if army.home == Some(Home::Village(lost)) {
            let home = world.nearest_village(lord, army.province, Some(lost)).map(Home::Village);
            d.emit(lord, Event::Rehomed { army: id, home });
        }
    }
}

/// Makes `village` the home of each army of `lord` that has none.
pub(crate) fn house_the_homeless(d: &mut Decision, lord: LordId, village: VillageId) {
    let world = d.world;
    for &army in world.lords[lord].armies.iter().filter(|id| world.armies[**id].home.is_none()) {
        d.emit(lord, Event::Rehomed { army, home: Some(Home::Village(village)) });
    }
}

/// The survivors of a beaten garrison make for their lord's nearest village. With none to go to,
/// they fall to `captor`.
pub(crate) fn flee(d: &mut Decision, fallen: Post, captor: Option<LordId>) {
    if refuge(d.world, fallen).is_some() {
        return leave_the_walls(d, fallen);
    }
    let survivors = std::mem::take(d.troops_mut(fallen));
    d.take_prisoners(fallen, survivors, captor);
}

/// Makes an army of the garrison of a place that is lost. It goes to its lord's nearest village, or
/// stands where it is if there is none.
pub(crate) fn leave_the_walls(d: &mut Decision, lost: Post) {
    let (world, place) = (d.world, lost.subject());
    let survivors = std::mem::take(d.troops_mut(lost));
    let site = world.province_of(place).zip(world.name_of(place));
    let Some((province, name)) = site.filter(|_| !survivors.is_empty()) else { return };
    let (name, home) =
        (world.free_name(Space::Armies, &suffixed(name, "garrison")), refuge(world, lost));
    let marcher =
        d.muster(&name, world.owner_of(place), home.map(Home::Village), province, survivors);
    match home.and_then(|home| d.way(&marcher, world.villages[home].province)) {
        Some(way) => {
            d.send(&marcher, Errand::Home { beaten: true }, way, Some("its_walls_have_fallen"))
        }
        None => d.carry_on(marcher.army),
    }
}

fn refuge(world: &World, lost: Post) -> Option<VillageId> {
    let except = if let Post::Village(village) = lost { Some(village) } else { None };
    world.nearest_village(
        world.owner_of(lost.subject())?,
        world.province_of(lost.subject())?,
        except,
    )
}
