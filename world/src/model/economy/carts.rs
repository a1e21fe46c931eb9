//! Carts on the road.

use crate::map::{Gait, Marching};
use crate::model::World;
use crate::model::march::{Haste, duration};
use crate::prelude::*;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Carts {
    on_the_road: Vec<Cart>,
    pub last_number: u64,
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

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    Arrives(LordId, u64),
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
            duration(t, Haste::default(), from, &t.route(from, to)?)
        })
    }
}
