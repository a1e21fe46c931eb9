//! The economy as its own lord sees it.

use std::collections::BTreeMap;

use crate::base::trace;
use crate::model::Purse;
use crate::model::economy::buildings::free_plots;
use crate::model::economy::job::{Job, Queue};
use crate::prelude::*;
use crate::ruleset::{GOLD, Price};
use crate::view::View;
use crate::view::seen::{Seen, fields};

/// Adds buildings, rates and work to a village.
pub(super) fn describe_village(view: &View, id: VillageId, seen: &mut Seen) {
    let (world, now, purse) = (view.world, view.now, Purse::Village(id));
    seen.put("room", || {
        let stored = world.rules.goods.keys().filter(|good| **good != GOLD);
        BTreeMap::from_iter(stored.map(|good| (good, world.flow(purse, good).room)))
    });
    describe_budget(view, purse, || world.villages[id].lord, seen);
    seen.put("buildings", || world.working(id));
    seen.put("damaged", || {
        let damaged = world.damaged_buildings(id).iter();
        Vec::from_iter(damaged.map(|(kind, until)| fields!(building: kind, until: until)))
    });
    seen.put("free_plots", || free_plots(&world.rules, &world.planned_buildings(id, now)));
    seen.put("training", || world.to_come(id, Queue::Training, now));
    seen.put("jobs", || {
        let jobs = Queue::ALL.into_iter().flat_map(|queue| world.under_way(id, queue, now));
        Vec::from_iter(jobs.map(|job| describe_job(job, now)))
    });
    seen.put("offers", || offers(view, id));
}

/// Adds the treasury's rates, research, cards and carts to a lord.
pub(super) fn describe_lord(view: &View, id: LordId, seen: &mut Seen) {
    let (world, now) = (view.world, view.now);
    describe_budget(view, Purse::Treasury(id), || id, seen);
    seen.put("research", || Vec::from_iter(world.known(id).map(Key::as_str)));
    seen.put("cards", || {
        let cards = world.cards_in_play(id, now);
        Value::from_iter(cards.map(|(card, until)| (card.as_str(), json!(until))))
    });
    seen.put("bonuses", || {
        let (bonuses, all) = (world.bonuses(id, now), holdfast_battle::castle::Bonus::all());
        let none = all.map(|bonus| (bonus.name().to_owned(), Fixed::ZERO));
        Value::from_iter(none.chain(bonuses.named()).map(|(name, value)| (name, json!(value))))
    });
    seen.put("free_carts", || world.free_carts(id));
    seen.put("carts", || {
        Vec::from_iter(world.carts_of(id).iter().map(|cart| {
            fields! {
                from: view.name(cart.from),
                to: view.name(cart.to),
                goods: world.contents(Purse::Cart(id, cart.number), now),
                arrives: cart.arrives,
                returning: cart.returning,
            }
        }))
    });
}

fn describe_budget(view: &View, purse: Purse, lord: impl FnOnce() -> LordId, seen: &mut Seen) {
    seen.together(&["production", "upkeep", "runs_out", "rates"], |seen| {
        let budget = view.world.budget(lord(), purse);
        let goods = budget.production.keys().chain(budget.upkeep.keys());
        let rates: BTreeMap<&Key, i64> = goods.map(|good| (good, budget.net(good))).collect();
        seen.put("production", || &budget.production);
        seen.put("upkeep", || &budget.upkeep);
        seen.put("runs_out", || {
            BTreeMap::from_iter(rates.iter().filter_map(|(good, rate)| {
                Some((*good, view.now + view.world.lasts(purse, good, *rate, view.now)?))
            }))
        });
        seen.put("rates", || &rates);
    });
}

fn describe_job(job: &Job, now: WorldTime) -> impl Serialize {
    // The jobs behind it then move up the list.
    trace::turns_at(job.ends());
    fields! {
        job: job.number,
        queue: job.task.queue(),
        task: job.task,
        kind: &job.kind,
        count: job.count,
        done: job.done_by(now),
        tiles: &job.tiles,
        begins: job.begins,
        next: job.next(now),
        ends: job.ends(),
        paid: &job.paid,
        refund: job.refund(now),
    }
}

/// What each order can be given for in a village, if it has the goods.
fn offers(view: &View, id: VillageId) -> Value {
    let (world, rules) = (view.world, &view.world.rules);
    let open = |prices: &mut dyn Iterator<Item = (&Key, Option<&Price>)>| -> Value {
        let is_open = |price: &Price| world.unmet(id, &price.needs).is_none();
        prices
            .filter(|(_, price)| price.is_some_and(is_open))
            .map(|(name, _)| name.as_str())
            .collect()
    };
    let planned = world.planned_buildings(id, view.now);
    let has_plot = free_plots(rules, &planned) > 0;
    let buildings =
        rules.buildings.iter().filter(|(name, b)| has_plot && planned.get(name) < b.most);
    let lord = world.villages[id].lord;
    let topics = rules.research.iter().filter(|(name, _)| world.has_yet_to_study(lord, name));
    json!({
        "recruit": open(&mut rules.units.iter().map(|(name, unit)| (name, unit.recruit.as_ref()))),
        "build": open(&mut buildings.map(|(name, building)| (name, building.build.as_ref()))),
        "place": open(&mut rules.masonry.pieces.iter().map(|(name, price)| (name, Some(price)))),
        "research": open(&mut topics.map(|(name, topic)| (name, Some(&topic.study)))),
        "trade": world.unmet(id, &rules.market.needs).is_none(),
    })
}
