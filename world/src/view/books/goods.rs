//! The postings of gold and goods.

use super::entering::Clerk;
use super::{CONQUEST, Change, Course, Holder, Holding, signed};
use crate::model::economy::carts;
use crate::model::goods::Event;
use crate::model::{AnyEvent, Purse, World, march, matches, villages, war};
use crate::prelude::*;

pub(super) fn enter_movements(clerk: &mut Clerk) {
    for (place, event) in clerk.events().enumerate() {
        let AnyEvent::Goods(Event::Moved { from, to, goods, reason }) = event else { continue };
        match store_that_was_full(clerk, place, *from, reason) {
            Some(store) => {
                enter(clerk, place, [*from, store], goods, &Key::known("loot"));
                enter(clerk, place, [store, *to], goods, reason);
            }
            None => enter(clerk, place, [*from, *to], goods, reason),
        }
    }
}

fn enter(clerk: &mut Clerk, place: usize, [from, to]: [Purse; 2], goods: &Counts, reason: &Key) {
    for (own, theirs, sign) in [(from, to, -1), (to, from, 1)] {
        let Some(holder) = holder(clerk, own) else { continue };
        let other = counterparty(clerk, place, own, theirs, reason);
        for (good, amount) in goods.iter() {
            let (amount, reason, other) = (sign * signed(amount), reason.clone(), other.clone());
            clerk.post(&holder, good, Change::Moved { amount, reason, other });
        }
    }
}

/// The log has an army drop the loot that finds no room. It is the store that wastes it.
fn store_that_was_full(clerk: &Clerk, place: usize, from: Purse, reason: &str) -> Option<Purse> {
    let entered = |event: &AnyEvent| match *event {
        AnyEvent::March(march::Event::Disbanded {
            army,
            into: Some(Subject::Village(village)),
        }) => (from == Purse::Army(army)).then_some(Purse::Village(village)),
        _ => None,
    };
    if reason == "no_room" { clerk.after(place, entered) } else { None }
}

fn holder(clerk: &Clerk, purse: Purse) -> Option<Holder> {
    Holding::of_purse(purse).and_then(|(holding, subject)| clerk.holder(holding, subject))
}

/// Whom `own` deals with. Hoards, ransoms and stakes pass through no purse of the other party, and
/// a cart stands for the village at the far end of its way.
fn counterparty(
    clerk: &Clerk,
    place: usize,
    own: Purse,
    theirs: Purse,
    reason: &str,
) -> Option<Holder> {
    let other_of = |lord: LordId, pair: [LordId; 2]| {
        let other = pair[1 - pair.iter().position(|one| *one == lord)?];
        holder(clerk, Purse::Treasury(other))
    };
    match (own, theirs, reason) {
        (Purse::Army(army), Purse::Outside, "loot") => {
            clerk.foe(place, |party| party.body.0 == Subject::Army(army))
        }
        (Purse::Treasury(lord), Purse::Outside, "ransom" | "refund") => {
            let other = |event: &AnyEvent| other_of(lord, bargainers(event)?);
            clerk.before(place, other).or_else(|| clerk.after(place, other))
        }
        (Purse::Treasury(lord), Purse::Outside, "stake" | "stakes_won" | "stake_returned") => {
            clerk.after(place, |event| other_of(lord, players(clerk.world, event)?))
        }
        (_, Purse::Cart(lord, number), _) => {
            let far_end = match clerk.world.cart(lord, number) {
                Some(cart) => cart.returning.then_some(cart.from),
                None => clerk.after(place, |event| match event {
                    AnyEvent::Carts(carts::Event::SetOff { cart, .. }) => Some(cart.to),
                    _ => None,
                }),
            };
            holder(clerk, far_end.map_or(theirs, Purse::Village))
        }
        _ => holder(clerk, theirs),
    }
}

fn bargainers(event: &AnyEvent) -> Option<[LordId; 2]> {
    use war::Event::{OfferClosed, Offered};
    match *event {
        AnyEvent::War(Offered { by, to, .. } | OfferClosed { by, to, .. }) => Some([by, to]),
        _ => None,
    }
}

fn players(world: &World, event: &AnyEvent) -> Option<[LordId; 2]> {
    use matches::Event::{Begun, Closed, Offered};
    match event {
        AnyEvent::Matches(Offered { terms, .. }) => Some(terms.lords),
        AnyEvent::Matches(Begun { id, .. } | Closed { id, .. }) => {
            Some(world.matches.get(*id)?.terms.lords)
        }
        _ => None,
    }
}

/// What the purses made before a record that may change it.
///
/// The log has only a stock's net rate. Production is read off the buildings and the rules of the
/// time, and upkeep is the rest, so the two can be told apart in any log.
#[derive(Default)]
pub(super) struct Courses(Vec<(Purse, Counts)>);

impl Courses {
    pub fn before(clerk: &Clerk) -> Courses {
        let world = clerk.world;
        let builds = |event: &AnyEvent| {
            matches!(event, AnyEvent::Buildings(_) | AnyEvent::Villages(_) | AnyEvent::Leave(_))
        };
        let purses: Vec<Purse> = if clerk.events().any(|event| matches!(event, AnyEvent::Rules(_)))
        {
            let treasuries = world.lords.keys().map(Purse::Treasury);
            treasuries.chain(world.villages.keys().map(Purse::Village)).collect()
        } else if clerk.events().any(builds) {
            let purse = |(subject, _)| match subject {
                Subject::Lord(lord) => Some(Purse::Treasury(lord)),
                Subject::Village(village) => Some(Purse::Village(village)),
                _ => None,
            };
            clerk.record.subjects().filter_map(purse).collect()
        } else {
            Vec::new()
        };
        Courses(purses.into_iter().map(|purse| (purse, world.production(purse))).collect())
    }

    pub fn enter(self, clerk: &mut Clerk) {
        for event in clerk.events() {
            match event {
                AnyEvent::Goods(Event::Flowing { purse, flows }) => {
                    let production = clerk.world.production(*purse);
                    steer(clerk, *purse, &production, flows.iter().map(|(good, _)| good));
                }
                AnyEvent::Villages(villages::Event::ChangedHands { village, from, .. }) => {
                    hand_over(clerk, *village, *from);
                }
                _ => {}
            }
        }
        for (purse, before) in self.0 {
            let now = clerk.world.production(purse);
            let goods = clerk.world.rules.goods.keys();
            steer(clerk, purse, &now, goods.filter(|good| now.get(good) != before.get(good)));
        }
    }
}

fn steer<'g>(
    clerk: &mut Clerk,
    purse: Purse,
    production: &Counts,
    goods: impl Iterator<Item = &'g Key>,
) {
    let Some(holder) = holder(clerk, purse) else { return };
    for good in goods {
        let (production, flow) = (production.get(good), clerk.world.flow(purse, good));
        let course = Course { production, per_day: flow.per_day, room: flow.room, remainder: None };
        clerk.post(&holder, good, Change::Course(course));
    }
}

/// Closes the loser's accounts of a village, and opens the conqueror's where they left off.
fn hand_over(clerk: &mut Clerk, village: VillageId, loser: LordId) {
    let (world, purse) = (clerk.world, Purse::Village(village));
    let lost = clerk.holder_under(Holding::Stores, village.into(), Some(loser));
    let Some((lost, won)) = lost.zip(holder(clerk, purse)) else { return };
    let production = world.production(purse);
    for good in world.rules.goods.keys() {
        let stock = world.stock(purse, good, world.time);
        let (amount, remainder, per_day, room) = stock.map_or((0, 0, 0, 0), |stock| {
            (signed(stock.settled), stock.remainder, stock.flow.per_day, stock.flow.room)
        });
        let goes_on =
            Course { production: production.get(good), per_day, room, remainder: Some(remainder) };
        let ends = Course { remainder: Some(0), ..Course::default() };
        for (own, other, amount, course) in
            [(&lost, &won, -amount, ends), (&won, &lost, amount, goes_on)]
        {
            let other = Some(other.clone());
            clerk.post(own, good, Change::Moved { amount, reason: CONQUEST, other });
            clerk.post(own, good, Change::Course(course));
        }
    }
}
