//! Raising an army, posting it, and cutting it down when it cannot be kept.

use std::collections::BTreeMap;

use crate::bots::Bot;
use crate::bots::known::{Foe, OwnVillage};
use crate::model::castles::at_posts;
use crate::model::economy::accounts::Budget;
use crate::model::economy::job::Queue;
use crate::model::{Force, Purse};
use crate::prelude::*;
use crate::ruleset::GOLD;

/// It does not trouble to recruit fewer soldiers than this.
const HANDFUL: u64 = 8;

/// Fills each village's ranks, commanders first, as far as it can pay for them and keep them.
pub(crate) fn recruit(bot: &mut Bot) {
    let (known, mut gold, mut budgets) = (bot.known, bot.known.gold(), None);
    for village in bot.rounds(bot.steward().rounds.recruit) {
        let (roll, open) = (village.roll(), bot.open_units(village));
        let commanders = available(bot, village, &bot.commanders(&open).less(&roll));
        let lacking = available(bot, village, &bot.wanted(&open).less(&roll));
        if commanders.is_empty() && lacking.total() < HANDFUL {
            continue;
        }
        let budgets = budgets.get_or_insert_with(|| known.budgets());
        let shares = (0..=bot.steward().halvings).map(|halvings| 1_u64 << halvings);
        let shares =
            shares.map(|parts| lacking.map(|_, men| men.saturating_add(parts / 2) / parts));
        let reserve =
            bot.steward().reserve.0.max(gold - bot.steward().recruit_share.floor_of(gold));
        let soldiers = shares.filter(|men| can_keep(bot, budgets, village, men));
        let soldiers = soldiers.map(|men| {
            (
                men.iter().chain(commanders.iter()).map(|(unit, n)| (unit.clone(), n)).collect(),
                reserve,
            )
        });
        let one_commander =
            commanders.iter().take(1).map(|(unit, _)| (Counts::one(unit.clone(), 1), 0));
        let affordable = soldiers.chain(one_commander).find_map(|(men, reserve): (Counts, u64)| {
            let cost = village.cost_of_training(&men)?;
            let can = cost.get(&GOLD).saturating_add(reserve) <= gold && village.can_pay(&cost);
            (can && !men.is_empty()).then_some((men, cost))
        });
        if let Some((troops, cost)) = affordable {
            gold -= cost.get(&GOLD);
            bot.order_in(village, "recruit", json!({ "troops": troops }));
        }
    }
}

/// Whether the village makes enough to feed `men` as well, and the treasury to pay them.
fn can_keep(
    bot: &Bot,
    budgets: &BTreeMap<Purse, Budget>,
    village: OwnVillage,
    men: &Counts,
) -> bool {
    let mut upkeep = Counts::default();
    men.iter().for_each(|(unit, count)| upkeep.add_all(&bot.rules.units[unit].upkeep.times(count)));
    let is_covered = |(good, more): (&Key, u64)| {
        let is_gold = *good == GOLD;
        let purse = if is_gold { Purse::Treasury(bot.known.id()) } else { village.purse() };
        let (budget, share) = (&budgets[&purse], bot.steward().upkeep_share);
        let made = budget.production.get(good);
        let most = if is_gold { share.floor_of(made.saturating_add(bot.savings())) } else { made };
        budget.upkeep.get(good).saturating_add(more) <= most
    };
    !bot.known.has(Force::Upkeep) || upkeep.iter().all(is_covered)
}

/// As many of `men` as a village can train, and has the goods for that gold will not buy.
fn available(bot: &Bot, village: OwnVillage, men: &Counts) -> Counts {
    let (rules, mut stores) = (bot.rules, village.stores());
    men.map(|unit, wanted| {
        let price = rules.units[unit].recruit.as_ref();
        let Some(price) = price.filter(|price| village.has(&price.needs)) else {
            return 0;
        };
        let needed = price.cost.iter().filter(|(good, _)| !bot.is_bought(good));
        let count = needed.map(|(good, each)| stores.get(good) / each).fold(wanted, u64::min);
        stores = stores.less(&price.cost.times(count));
        count
    })
}

/// Arms a besieged village that is outmatched, with whichever unit adds most before the assault.
pub(crate) fn levy(bot: &mut Bot) {
    let (known, rules) = (bot.known, bot.rules);
    let besieged = known.villages().filter(|village| bot.steward().levies && village.is_besieged());
    let levy = besieged.filter(|village| village.is_idle(Queue::Training)).find_map(|village| {
        let garrison = village.garrison().counts();
        let has = bot.strength(&garrison);
        let lacks = bot.besiegers(known.camps_before(village.id()), &garrison)?.checked_sub(has)?;
        let assault = known.camps_before(village.id()).filter_map(Foe::assaults_from).min()?;
        // A camp that has let its hour pass is there to starve them.
        let time = if assault > bot.now { assault.since(bot.now) } else { rules.time.month };
        let soldiers = bot.open_units(village).into_iter().filter(|unit| !rules.is_commander(unit));
        let levies = soldiers.filter_map(|unit| {
            let price = rules.units[unit].recruit.as_ref()?;
            let paid_for = known.gold() / bot.price_of_all(&price.cost).max(1);
            let most = Counts::one(unit.clone(), paid_for.min(time.millis() / price.time.millis()));
            Some(available(bot, village, &most))
        });
        let men = levies.max_by_key(|men| bot.strength(men))?;
        let adds = bot.strength(&men);
        let men = bot.cut_down(&men, adds, bot.plenty(lacks));
        // Men who could not turn the battle are better raised after it.
        let can_pay = village.cost_of_training(&men).is_some_and(|cost| village.can_pay(&cost));
        (can_pay && men.total() >= HANDFUL && adds >= lacks / 2).then_some((village, men))
    });
    if let Some((village, troops)) = levy {
        bot.order_in(village, "recruit", json!({ "troops": troops }));
    }
}

/// When something will run out within the day, stops training, or else dismisses a tenth.
pub(crate) fn economise(bot: &mut Bot) {
    let villages = bot.rounds(Span::HOUR.times(8));
    let short = if villages.is_empty() { Vec::new() } else { bot.known.short_within(Span::DAY) };
    for village in villages {
        if !short.contains(&village.purse()) && !short.contains(&Purse::Treasury(bot.known.id())) {
            continue;
        }
        let tenth = |unit: &Key, men| if bot.rules.is_commander(unit) { 0 } else { men / 10 };
        let troops = village.garrison().counts().map(tenth);
        if !village.is_idle(Queue::Training) {
            bot.order_in(village, "cancel", json!({ "queue": Queue::Training }));
        } else if !troops.is_empty() {
            bot.order_in(village, "dismiss", json!({ "troops": troops }));
        }
    }
}

/// Thins out a village that conquest or refugees have left with far more men than it wants.
pub(crate) fn dismiss(bot: &mut Bot) {
    for village in bot.rounds(Span::DAY) {
        let wanted = bot.wanted(&bot.open_units(village));
        let kept = wanted.map(|_, men| bot.steward().surplus.ceil_of(men));
        let (home, roll) = (village.garrison().counts(), village.roll());
        let troops = kept.map(|unit, most| roll.get(unit).saturating_sub(most).min(home.get(unit)));
        if troops.total() >= HANDFUL && !village.is_besieged() {
            bot.order_in(village, "dismiss", json!({ "troops": troops }));
        }
    }
}

/// Mans the posts that deaths have left empty.
pub(crate) fn station(bot: &mut Bot) {
    let rules = bot.rules;
    let Some(layout) = rules.castle.layout(&bot.steward().castle) else { return };
    for village in bot.rounds(Span::DAY) {
        let castle = village.castle();
        let troops = at_posts(rules, layout, &village.garrison().counts());
        let [wanted, manned] =
            [&troops, &castle.stations].map(|groups| groups.iter().map(|g| g.count).sum::<u64>());
        if castle.size == layout.size && wanted > manned + manned / 4 {
            bot.order_in(village, "station", json!({ "troops": troops }));
        }
    }
}
