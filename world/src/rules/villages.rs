//! Villages: founding them, and their changing hands.

use crate::model::castles::{self, Castle};
use crate::model::forts::Stronghold;
use crate::model::march::Timer;
use crate::model::villages::{Event, Village};
use crate::model::{Audience, Post, Purse, goods};
use crate::prelude::*;
use crate::rules::{Decision, economy, hunger, march, raid};
use crate::ruleset::GOLD;

/// Founds an empty village.
pub(crate) fn found(
    d: &mut Decision,
    name: &Name,
    lord: LordId,
    province: ProvinceId,
    castle: Castle,
) -> VillageId {
    let village = d.introduce(VillageId, name);
    d.emit(Audience::Everyone, Event::Founded { village, name: name.clone(), lord, province });
    d.book(castles::Event::Raised { village, castle });
    d.book(goods::Event::Opened { purse: Purse::Village(village), room: d.rules.start.room });
    raid::await_raiders(d, village);
    village
}

/// Fills the stores of a village that this decision founded.
pub(crate) fn stock(d: &mut Decision, village: VillageId, lord: LordId, goods: &Counts) {
    let mut goods = goods.clone();
    let gold = Counts::one(GOLD, goods.remove(&GOLD));
    d.transfer(Purse::Outside, Purse::Treasury(lord), gold, "start");
    d.transfer(Purse::Outside, Purse::Village(village), goods, "start");
}

/// Gives a village and its province to `conqueror`. What is left of its garrison makes for the
/// loser's nearest village or, if there is none, is taken prisoner. Its hunger ends with it.
pub(crate) fn hand_over(d: &mut Decision, id: VillageId, conqueror: LordId) {
    let world = d.world;
    let Village { lord: loser, province, threats, .. } = &world.villages[id];
    let (loser, province) = (*loser, *province);
    economy::hand_over(d, id, conqueror);
    hunger::starve_afresh(d, Stronghold::Village(id));
    d.emit(Audience::Everyone, Event::ChangedHands { village: id, from: loser, to: conqueror });
    d.conquer(province, conqueror);
    d.book(castles::Event::Stationed { village: id, stations: Vec::new() });
    march::flee(d, Post::Village(id), Some(conqueror));
    if world.lords[loser].villages.len() == 1 {
        d.emit(Audience::Everyone, Event::Evicted { lord: loser, from: province });
    }
    march::rehome(d, loser, id);
    march::house_the_homeless(d, conqueror, id);
    for &army in threats {
        let is_on_a_leg = world.armies[army].leg.is_some();
        d.then(if is_on_a_leg { Timer::Reconsiders(army) } else { Timer::CarriesOn(army) });
    }
    d.stir(province);
}
