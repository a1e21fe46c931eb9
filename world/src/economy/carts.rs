//! Carting goods to another village.

use crate::counts::MOST;
use crate::goods::{self, GOLD};
use crate::map::{Gait, Marching};
use crate::prelude::*;
use crate::war::Haste;

/// The `[carts]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CartRules {
    /// Of all goods together, on one cart.
    pub load: u64,
    /// On the road at once, for each village that a lord holds.
    pub most: u64,
    map_move: u32,
}

impl CartRules {
    pub fn check(&self, _: &Ruleset) -> Result<(), Invalid> {
        within("load", self.load, 0..=MOST).and(within("most", self.most, 0..=1000))?;
        within("map_move", self.map_move, 0..=1_000_000)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Carts {
    on_the_road: Vec<Cart>,
    last_number: u64,
}

/// Its load is in [`Purse::Cart`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cart {
    /// Its place among all the carts that its lord has sent, from 1.
    pub number: u64,
    pub from: VillageId,
    pub to: VillageId,
    pub arrives: WorldTime,
    /// It has been turned away, and is taking its load to one of its own lord's villages.
    pub returning: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    /// A new cart, or one that has been turned away.
    SetOff {
        lord: LordId,
        cart: Cart,
        goods: Counts,
    },
    Unloaded {
        lord: LordId,
        at: VillageId,
        goods: Counts,
    },
    Ended {
        lord: LordId,
        cart: u64,
        lost: Counts,
    },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        match self {
            Event::SetOff { lord, cart, .. } => {
                let carts = world.carts.or_default(*lord);
                carts.last_number = carts.last_number.max(cart.number);
                carts.on_the_road.retain(|other| other.number != cart.number);
                carts.on_the_road.push(*cart);
            }
            Event::Unloaded { .. } => {}
            Event::Ended { lord, cart, .. } => world.carts.update(*lord, |carts| {
                carts.on_the_road.retain(|other| other.number != *cart);
            }),
        }
    }

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Event::SetOff { cart, goods, .. } => {
                let verb = if cart.returning { "turns back from" } else { "leaves" };
                let (from, to) = (cast.name(cart.from), cast.name(cart.to));
                format!("A cart {verb} {from} for {to} with {goods}, due at {}", cart.arrives)
            }
            Event::Unloaded { lord, at, goods } => {
                format!("{}'s cart brings {goods} to {}", cast.name(lord), cast.name(at))
            }
            Event::Ended { lost, .. } if lost.is_empty() => return None,
            Event::Ended { lord, lost, .. } => {
                format!("{}'s cart has nowhere to unload, and {lost} is lost", cast.name(lord))
            }
        })
    }
}

/// Sends goods, gold included, to another village of your own or of a friend's. What cannot be
/// unloaded there comes back.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SendCart {
    from: Name,
    to: Name,
    goods: Counts,
}

impl LordOrder for SendCart {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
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
        d.reply("arrives", arrives);
        Ok(())
    }
}

/// Puts a cart that has its load on the road.
pub(super) fn set_off(d: &mut Decision, lord: LordId, cart: Cart) {
    d.emit(lord, Event::SetOff { lord, cart, goods: d.contents(Purse::Cart(lord, cart.number)) });
    d.after(cart.arrives.since(d.now), Timer::Arrives(lord, cart.number));
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    Arrives(LordId, u64),
}

impl Timer {
    pub fn fire(&self, d: &mut Decision) {
        let Timer::Arrives(lord, number) = *self;
        let (world, purse) = (d.world, Purse::Cart(lord, number));
        let Some(cart) = world.cart(lord, number) else { return };
        let host = world.villages[cart.to].lord;
        // A cart that is coming home gets through a siege, so that none goes to and fro for ever.
        let is_open = cart.returning || world.check_roads_open(cart.to).is_ok();
        let let_in = world.are_friends(lord, host) && is_open;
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

    pub fn tell(&self, cast: &Cast) -> String {
        let Timer::Arrives(lord, _) = self;
        format!("{}'s cart arrives", cast.name(lord))
    }
}

/// To where a cart came from or, if that is not its lord's, to their nearest village.
fn way_back(d: &Decision, lord: LordId, cart: &Cart) -> Option<Cart> {
    let (world, here) = (d.world, cart.to);
    let origin = Some(cart.from).filter(|from| world.villages[*from].lord == lord);
    let to = origin.or_else(|| world.nearest_village(lord, world.villages[here].province, None))?;
    let arrives = d.now + world.cart_journey(lord, here, to, d.now)?;
    Some(Cart { number: cart.number, from: here, to, arrives, returning: true })
}

impl World {
    pub(crate) fn carts_of(&self, lord: LordId) -> &[Cart] {
        self.carts.get(lord).map_or(&[], |carts| &carts.on_the_road)
    }

    pub(crate) fn cart(&self, lord: LordId, number: u64) -> Option<&Cart> {
        self.carts_of(lord).iter().find(|cart| cart.number == number)
    }

    pub(crate) fn free_carts(&self, lord: LordId) -> u64 {
        let most = self.rules.carts.most * self.lords[lord].villages.len() as u64;
        most.saturating_sub(self.carts_of(lord).len() as u64)
    }

    /// How long a cart takes by the quickest way, over the ground as it is at `now`.
    pub(crate) fn cart_journey(
        &self,
        lord: LordId,
        from: VillageId,
        to: VillageId,
        now: WorldTime,
    ) -> Option<Span> {
        let gait =
            Gait::of([&Marching { map_move: self.rules.carts.map_move, ..Marching::default() }]);
        let [from, to] = [from, to].map(|village| self.villages[village].province);
        self.travel(Some(lord), gait, now, |t| {
            crate::march::duration(t, Haste::default(), from, &t.route(from, to)?)
        })
    }
}

/// Every cart will arrive when it says.
pub(super) fn check(world: &World) -> Result<(), String> {
    for (lord, carts) in world.carts.iter() {
        let due = |cart: &Cart| world.timers.due(Timer::Arrives(lord, cart.number));
        if carts.on_the_road.iter().any(|cart| due(cart) != Some(cart.arrives)) {
            return Err(format!("a cart of {}'s will never arrive", world.lords[lord].name));
        }
    }
    Ok(())
}
