//! Spending what a village has too much of: at market, on carts and on cards.

use holdfast_battle::castle::Bonus;

use crate::bots::Bot;
use crate::prelude::*;

/// Sells from stores that are filling up, and buys three days of what the troops are eating away.
pub(crate) fn trade(bot: &mut Bot) {
    let (world, market, [full, low]) = (bot.world, &bot.rules.market, bot.steward().sells);
    let mut gold = bot.gold();
    for &village in bot.rounds(Span::DAY) {
        if world.unmet(village, &market.needs).is_some() || world.check_roads_open(village).is_err()
        {
            continue;
        }
        let (purse, mut sell, mut buy) =
            (Purse::Village(village), Counts::default(), Counts::default());
        for good in market.prices.keys() {
            let (held, flow) = (world.held(purse, good, bot.now), world.flow(purse, good));
            let eaten = flow.per_day.min(0).unsigned_abs();
            if held > full.floor_of(flow.room) {
                sell.add(good, held - low.floor_of(flow.room));
            } else if held < eaten * 2 {
                buy.add(good, (eaten * 3).min(flow.room - held));
            }
        }
        match gold.checked_sub(market.asks(&buy)) {
            Some(left) => gold = left,
            None => buy = Counts::default(),
        }
        if !sell.is_empty() || !buy.is_empty() {
            bot.order_in(village, "trade", json!({ "sell": sell, "buy": buy }));
        }
    }
}

/// Sends one of its villages a share of each good that its capital has ten times as much of.
pub(crate) fn cart(bot: &mut Bot) {
    let (world, now, load) = (bot.world, bot.now, bot.rules.carts.load);
    let [capital, others @ ..] = bot.rounds(Span::DAY.times(3)) else { return };
    let Some(&to) = bot.dice().pick(others) else { return };
    let stores = world.contents(Purse::Village(*capital), now);
    let kinds = stores.iter().count() as u64;
    let goods = stores.map(|good, held| {
        let is_short = world.held(Purse::Village(to), good, now) < held / 10;
        if is_short { (held / 4).min(load / kinds) } else { 0 }
    });
    let can_go = || {
        world.free_carts(bot.id) > 0
            && world.check_roads_open(*capital).is_ok()
            && world.cart_journey(bot.id, *capital, to, now).is_some()
    };
    if goods.total() >= load / 50 && !goods.is_empty() && can_go() {
        let [from, to] = [*capital, to].map(|village| &world.villages[village].name);
        bot.order(json!({ "command": "cart", "from": from, "to": to, "goods": goods }));
    }
}

/// Plays a card before an assault, its own or another's, if it is rich enough.
pub(crate) fn play_cards(bot: &mut Bot) {
    let world = bot.world;
    let besieged = bot.lord.villages.iter().any(|v| world.besiegers(*v).next().is_some());
    let besieging = bot.lord.armies.iter().any(|army| world.armies[*army].camp.is_some());
    let Some(&capital) = bot.lord.villages.first().filter(|_| besieged || besieging) else {
        return;
    };
    let gold = bot.spare_gold(8);
    let playable = bot.rules.cards.iter().filter(|(name, card)| {
        (besieged || card.bonuses[Bonus::WallStrength] == Fixed::ZERO)
            && world.cards_in_play(bot.id, bot.now).all(|(played, _)| played != *name)
            && bot.spends(capital, &card.cost, &mut { gold })
    });
    let playable: Vec<&Key> = playable.map(|(name, _)| name).collect();
    if let Some(card) = bot.dice().pick(&playable) {
        bot.order(json!({ "command": "play_card", "card": card }));
    }
}
