//! The economy as its own lord sees it.

use std::collections::BTreeMap;

use crate::model::Purse;
use crate::model::economy::accounts::Budget;
use crate::model::economy::buildings::free_plots;
use crate::model::economy::job::{Job, Queue};
use crate::prelude::*;
use crate::ruleset::{GOLD, Price};
use crate::view::View;

/// Adds buildings, rates and work to a village.
pub(super) fn describe_village(view: &View, id: VillageId, seen: &mut Value) {
    let (world, now, purse) = (view.world, view.now, Purse::Village(id));
    let budget = world.budgets(world.villages[id].lord).remove(&purse).unwrap_or_default();
    let stored = world.rules.goods.keys().filter(|good| **good != GOLD);
    let damaged = |(kind, until): &(Key, WorldTime)| json!({ "building": kind, "until": until });
    let jobs = Queue::ALL.into_iter().flat_map(|queue| world.under_way(id, queue, now));
    seen["room"] = stored.map(|good| (good.as_str(), world.flow(purse, good).room)).collect();
    describe_budget(view, purse, &budget, seen);
    seen["buildings"] = json!(world.working(id));
    seen["damaged"] = world.damaged_buildings(id).iter().map(damaged).collect();
    seen["free_plots"] = free_plots(&world.rules, &world.planned_buildings(id, now)).into();
    seen["training"] = json!(world.to_come(id, Queue::Training, now));
    seen["jobs"] = jobs.map(|job| describe_job(job, now)).collect();
    seen["offers"] = offers(view, id);
}

/// Adds the treasury's rates, research, cards and carts to a lord.
pub(super) fn describe_lord(view: &View, id: LordId, seen: &mut Value) {
    let (world, now, purse) = (view.world, view.now, Purse::Treasury(id));
    describe_budget(view, purse, &world.budgets(id)[&purse], seen);
    seen["research"] = world.known(id).map(Key::as_str).collect();
    seen["cards"] =
        world.cards_in_play(id, now).map(|(c, until)| (c.as_str(), json!(until))).collect();
    let bonuses = world.bonuses(id, now);
    let all = holdfast_battle::castle::Bonus::all();
    seen["bonuses"] = all.map(|bonus| (bonus.name(), json!(bonuses[bonus]))).collect();
    seen["free_carts"] = world.free_carts(id).into();
    let carts = world.carts_of(id).iter().map(|cart| {
        json!({
            "from": view.name(cart.from),
            "to": view.name(cart.to),
            "goods": world.contents(Purse::Cart(id, cart.number), now),
            "arrives": cart.arrives,
            "returning": cart.returning,
        })
    });
    seen["carts"] = carts.collect();
}

fn describe_budget(view: &View, purse: Purse, budget: &Budget, seen: &mut Value) {
    let goods = budget.production.keys().chain(budget.upkeep.keys());
    let rates: BTreeMap<&Key, i64> = goods.map(|good| (good, budget.net(good))).collect();
    let runs_out = rates.iter().filter_map(|(good, rate)| {
        Some((good.as_str(), json!(view.now + view.world.lasts(purse, good, *rate, view.now)?)))
    });
    seen["production"] = json!(budget.production);
    seen["upkeep"] = json!(budget.upkeep);
    seen["runs_out"] = runs_out.collect();
    seen["rates"] = json!(rates);
}

fn describe_job(job: &Job, now: WorldTime) -> Value {
    json!({
        "job": job.number,
        "queue": job.task.queue(),
        "task": job.task,
        "kind": job.kind,
        "count": job.count,
        "done": job.done_by(now),
        "tiles": job.tiles,
        "begins": job.begins,
        "next": job.next(now),
        "ends": job.ends(),
        "paid": job.paid,
        "refund": job.refund(now),
    })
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
