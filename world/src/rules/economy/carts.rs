//! Carting goods to another village.

use crate::model::economy::carts::{Cart, Event, Timer};
use crate::model::{Purse, Refusal, goods};
use crate::prelude::*;
use crate::rules::reply::Arrives;
use crate::rules::{Decision, LordOrder};
use crate::ruleset::GOLD;

/// Sends goods, gold included, to another village of your own or of a friend's. What cannot be
/// unloaded there comes back.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SendCart {
    from: Name,
    to: Name,
    goods: Counts,
}

impl LordOrder<Arrives> for SendCart {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<Arrives, Refusal> {
        let world = d.world;
        let (from, to) = (world.own_village(lord, &self.from)?, world.village_named(&self.to)?);
        d.rules.check_goods("goods", &self.goods)?;
        if from == to || self.goods.is_empty() {
            return Err(Refusal::invalid("name some goods, and another village to take them to"));
        }
        if !world.are_friends(lord, world.villages[to].lord) {
            let message = format!("{} is neither yours nor a friend's", self.to);
            return Err(Refusal::new("not_yours", message));
        }
        world.check_not_away(world.villages[to].lord)?;
        world.check_roads_open(from)?;
        d.check_holds(Purse::Village(from), &self.goods)?;
        within("goods (in all)", self.goods.total(), 1..=d.rules.carts.load)?;
        if world.free_carts(lord) == 0 {
            return Err(Refusal::new("no_room", "all your carts are on the road: wait for one"));
        }
        let no_way = || Refusal::new("no_route", format!("no cart can get to {}", self.to));
        let arrives = d.now + world.cart_journey(lord, from, to, d.now).ok_or_else(no_way)?;
        let number = world.carts.get(lord).map_or(0, |carts| carts.last_number) + 1;
        d.transfer(Purse::Village(from), Purse::Cart(lord, number), self.goods.clone(), "cart");
        set_off(d, lord, Cart { number, from, to, arrives, returning: false });
        Ok(Arrives(arrives))
    }
}

/// Puts a cart that has its load on the road.
pub(crate) fn set_off(d: &mut Decision, lord: LordId, cart: Cart) {
    d.emit(lord, Event::SetOff { lord, cart, goods: d.contents(Purse::Cart(lord, cart.number)) });
    d.after(cart.arrives.since(d.now), Timer::Arrives(lord, cart.number));
}

pub(crate) fn fire(d: &mut Decision, timer: &Timer) {
    let Timer::Arrives(lord, number) = *timer;
    let (world, purse) = (d.world, Purse::Cart(lord, number));
    let Some(cart) = world.cart(lord, number) else { return };
    let host = world.villages[cart.to].lord;
    // A cart that is coming home gets through a siege, so that none goes to and fro for ever.
    let is_open = cart.returning || world.check_roads_open(cart.to).is_ok();
    let let_in = world.are_friends(lord, host) && !world.is_away(host) && is_open;
    if let_in {
        let stores = Purse::Village(cart.to);
        let goods = d.fitting(stores, &d.contents(purse));
        d.transfer(purse, stores, goods.clone(), "cart");
        d.emit([Some(lord), Some(host)], Event::Unloaded { lord, at: cart.to, goods });
    }
    let left = d.contents(purse);
    let goes_on = !(left.is_empty() || (let_in && cart.returning));
    if let Some(back) = way_back(d, lord, cart).filter(|_| goes_on) {
        return set_off(d, lord, back);
    }
    // Gold needs no village.
    let gold = Counts::one(GOLD, left.get(&GOLD));
    let lost = left.less(&gold);
    d.transfer(purse, Purse::Treasury(lord), gold, "cart");
    d.transfer(purse, Purse::Outside, lost.clone(), "no_room");
    d.book(goods::Event::Closed { purse });
    d.emit(lord, Event::Ended { lord, cart: number, lost });
}

/// To where a cart came from or, if that is not its lord's, to their nearest village.
fn way_back(d: &Decision, lord: LordId, cart: &Cart) -> Option<Cart> {
    let (world, here) = (d.world, cart.to);
    let origin = Some(cart.from).filter(|from| world.villages[*from].lord == lord);
    let to = origin.or_else(|| world.nearest_village(lord, world.villages[here].province, None))?;
    let arrives = d.now + world.cart_journey(lord, here, to, d.now)?;
    Some(Cart { number: cart.number, from: here, to, arrives, returning: true })
}
