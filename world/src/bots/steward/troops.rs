//! Raising an army, posting it, and cutting it down when it cannot be kept.

use crate::bots::Bot;
use crate::castles;
use crate::economy::works::{Job, Queue};
use crate::economy::{desertion, training};
use crate::goods::GOLD;
use crate::prelude::*;

/// Fills each village's ranks, commanders first, as far as it can pay for them and keep them.
pub(crate) fn recruit(bot: &mut Bot) {
    let world = bot.world;
    let mut gold = bot.gold();
    let mut budgets = None;
    for &village in bot.rounds(Span::HOUR.times(8)) {
        let open = |unit: &Key, lacking| match &bot.rules.units[unit].recruit {
            Some(price) if world.unmet(village, &price.needs).is_none() => lacking,
            _ => 0,
        };
        let roll = roll(bot, village);
        let commanders = bot.steward().commanders.less(&roll).map(|unit, n| open(unit, n.min(1)));
        let lacking = wanted(bot).less(&roll).map(open);
        if commanders.is_empty() && lacking.total() < 5 {
            continue;
        }
        let budgets = budgets.get_or_insert_with(|| world.budgets(bot.id));
        let keeps = |men: &Counts| {
            let upkeep: Counts = men.iter().flat_map(|(unit, n)| upkeep_of(bot, unit, n)).collect();
            upkeep.iter().all(|(good, more)| {
                let (purse, share) = match *good == GOLD {
                    true => (Purse::Treasury(bot.id), bot.steward().upkeep_share),
                    false => (Purse::Village(village), Fixed::ONE),
                };
                let (made, spent) = (&budgets[&purse].production, &budgets[&purse].upkeep);
                !world.forces.contains(&Force::Upkeep)
                    || spent.get(good) + more <= share.floor_of(made.get(good))
            })
        };
        // All that is lacking, or a half, a quarter or an eighth of it; or only the commanders.
        for halvings in [0, 1, 2, 3, 63] {
            let mut men =
                lacking.map(|_, n| if halvings < 63 { n.div_ceil(1 << halvings) } else { 0 });
            let reserve = if men.is_empty() { 0 } else { gold.min(bot.steward().reserve.0) };
            if !keeps(&men) {
                continue;
            }
            men.add_all(&commanders);
            let men = with_materials(bot, village, &men);
            let Ok(jobs) = training::jobs_for(world, village, &men, bot.now) else { break };
            let mut spare = gold - reserve;
            if !men.is_empty() && bot.spends(village, &Job::cost_of(&jobs), &mut spare) {
                gold = spare + reserve;
                bot.order_in(village, "recruit", json!({ "troops": men }));
                break;
            }
        }
    }
}

fn upkeep_of<'w>(
    bot: &Bot<'w>,
    unit: &Key,
    men: u64,
) -> impl Iterator<Item = (Key, u64)> + use<'w> {
    bot.rules.units[unit].upkeep.iter().map(move |(good, n)| (good.clone(), n.saturating_mul(men)))
}

/// As many of `men` as the stores have the goods for, other than those that gold will buy.
fn with_materials(bot: &Bot, village: VillageId, men: &Counts) -> Counts {
    let (rules, mut stores) = (bot.rules, bot.world.contents(Purse::Village(village), bot.now));
    let is_bought =
        |good: &Key| *good == GOLD || rules.goods[good].class == rules.market.bought_for_recruits;
    men.map(|unit, wanted| {
        let Some(price) = &rules.units[unit].recruit else { return 0 };
        let needed = price.cost.iter().filter(|(good, _)| !is_bought(good));
        let count = needed.map(|(good, each)| stores.get(good) / each).fold(wanted, u64::min);
        stores = stores.less(&price.cost.times(count));
        count
    })
}

/// The troops that this bot would have each village keep.
fn wanted(bot: &Bot) -> Counts {
    let [least, most] = bot.steward().ambition.map(|factor| factor.millionths() as u64);
    let draw = Dice::derive_seed(bot.world.seed, "ambition", 0, &[&bot.lord.name]);
    let ambition = Fixed::from_millionths((least + draw % (most - least + 1)) as i64);
    bot.steward().troops.map(|_, men| ambition.ceil_of(men))
}

/// Everyone on a village's books: at home, in training, or out in its armies.
fn roll(bot: &Bot, village: VillageId) -> Counts {
    let world = bot.world;
    let kept = world.payroll(bot.id).filter(|(_, keeper)| keeper.village == Some(village));
    let posts = kept.map(|(post, _)| post).filter(|post| !matches!(post, Post::Fort(_)));
    let bodies =
        posts.flat_map(|post| world.troops_at(post).bodies().chain(world.in_training(post)));
    bodies.map(|(unit, men)| (unit.clone(), men)).collect()
}

/// When something will run out within the day, stops training, or else dismisses a tenth.
pub(crate) fn economise(bot: &mut Bot) {
    let (world, villages) = (bot.world, bot.rounds(Span::HOUR.times(8)));
    let soon = world.timers.due(desertion::Timer::RunsOut(bot.id));
    if villages.is_empty() || soon.is_none_or(|due| due.since(bot.now) > Span::DAY) {
        return;
    }
    let budgets = world.budgets(bot.id);
    let short: Vec<Purse> = desertion::dwindling(world, &budgets, bot.now)
        .filter_map(|(purse, _, lasts)| (lasts <= Span::DAY).then_some(purse))
        .collect();
    for &village in villages {
        if !short.contains(&Purse::Village(village)) && !short.contains(&Purse::Treasury(bot.id)) {
            continue;
        }
        let tenth = |unit: &Key, men| if bot.rules.is_commander(unit) { 0 } else { men / 10 };
        let troops = world.garrison(village, bot.now).counts().map(tenth);
        if world.under_way(village, Queue::Training, bot.now).next().is_some() {
            bot.order_in(village, "cancel", json!({ "queue": Queue::Training }));
        } else if !troops.is_empty() {
            bot.order_in(village, "dismiss", json!({ "troops": troops }));
        }
    }
}

/// Mans the posts that deaths have left empty.
pub(crate) fn station(bot: &mut Bot) {
    let (world, rules) = (bot.world, bot.rules);
    let Some(layout) = rules.castle.layout(&bot.steward().castle) else { return };
    for &village in bot.rounds(Span::DAY) {
        let castle = &world.castles[village];
        let troops = castles::at_posts(rules, layout, &world.garrison(village, bot.now).counts());
        let [wanted, manned] =
            [&troops, &castle.stations].map(|groups| groups.iter().map(|g| g.count).sum::<u64>());
        if castle.size == layout.size && wanted > manned + manned / 4 {
            bot.order_in(village, "station", json!({ "troops": troops }));
        }
    }
}
