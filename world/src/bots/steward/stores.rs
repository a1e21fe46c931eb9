//! Spending what a village has too much of: at market, on carts and on cards.

use holdfast_battle::castle::Bonus;

use super::spends;
use crate::bots::Bot;
use crate::bots::known::OwnVillage;
use crate::prelude::*;
use crate::ruleset::GOLD;

/// Sells from stores that are filling up, and buys three days of what the troops are eating away.
pub(crate) fn trade(bot: &mut Bot) {
    let (market, [full, low]) = (&bot.rules.market, bot.steward().sells);
    let mut gold = bot.known.gold();
    for village in bot.rounds(Span::DAY) {
        if !village.has(&market.needs) || village.is_besieged() {
            continue;
        }
        let (mut sell, mut buy) = (Counts::default(), Counts::default());
        for good in market.prices.keys() {
            let (held, flow) = (village.held(good), village.flow(good));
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

/// Sends one of its villages a share of each good that its capital has far more of.
pub(crate) fn cart(bot: &mut Bot) {
    let load = bot.rules.carts.load;
    let [capital, others @ ..] = &bot.rounds(bot.steward().rounds.cart)[..] else { return };
    let Some(&to) = bot.dice().pick(others) else { return };
    let stores = capital.stores();
    let kinds = stores.iter().count() as u64;
    let goods = stores.map(|good, held| {
        let is_short = to.held(good) < held / bot.steward().cart_gap;
        if is_short { (held / 4).min(load / kinds) } else { 0 }
    });

    if goods.total() >= load / 50 && !goods.is_empty() && capital.can_send_a_cart(to) {
        let (from, to) = (capital.name(), to.name());
        bot.order(json!({ "command": "cart", "from": from, "to": to, "goods": goods }));
    }
}

/// Carts food to a village whose troops will soon have eaten it, from the one that has most.
pub(crate) fn provision(bot: &mut Bot) {
    let days = u64::from(bot.steward().provisions);
    if days == 0 || bot.lord.villages.len() < 2 {
        return;
    }
    let villages = bot.rounds(Span::HOUR.times(8));
    let ration =
        |village: OwnVillage, good| days * village.flow(good).per_day.min(0).unsigned_abs();
    let stocks = villages.iter().flat_map(|to| bot.rules.goods.keys().map(move |good| (*to, good)));
    let mut short = stocks.filter(|(to, good)| to.held(good) < ration(*to, good));
    let cart = short.find_map(|(to, good)| {
        let to_spare = |from: OwnVillage| from.held(good).saturating_sub(2 * ration(from, good));
        let from = villages.iter().copied().max_by_key(|from| to_spare(*from))?;
        let load = to_spare(from).min(2 * ration(to, good)).min(bot.rules.carts.load);
        let goods = Counts::one(good.clone(), load);
        (load > 0 && *good != GOLD && !to.is_besieged() && from.can_send_a_cart(to)).then(
            || json!({ "command": "cart", "from": from.name(), "to": to.name(), "goods": goods }),
        )
    });
    bot.orders.extend(cart);
}

/// Plays a card before an assault, its own or another's, if it is rich enough.
pub(crate) fn play_cards(bot: &mut Bot) {
    let known = bot.known;
    let besieged = known.villages().any(|village| village.is_besieged());
    let besieging = known.armies().any(|army| army.camp.is_some());
    let Some(capital) = known.villages().next().filter(|_| besieged || besieging) else {
        return;
    };
    let gold = bot.spare_gold(8);
    let playable = bot.rules.cards.iter().filter(|(name, card)| {
        (besieged || card.bonuses[Bonus::WallStrength] == Fixed::ZERO)
            && !known.has_in_play(name)
            && spends(capital, &card.cost, &mut { gold })
    });
    if let Some(card) = bot.pick(playable.map(|(name, _)| name)) {
        bot.order(json!({ "command": "play_card", "card": card }));
    }
}
