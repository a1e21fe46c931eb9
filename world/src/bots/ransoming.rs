//! The habit of buying men back, and of selling prisoners.

use super::Bot;
use crate::base::MOST;
use crate::prelude::*;

/// Answers one offer, or else makes one.
pub(super) fn trade_prisoners(bot: &mut Bot) {
    let (known, dealings) = (bot.known, &bot.lord.captivity);
    let has_a_home = |lord: &LordId| known.villages_of(*lord) > 0;
    if bot.lord.villages.is_empty() {
        return;
    }
    if dealings.offered_by.iter().copied().filter(has_a_home).any(|by| answer(bot, by)) {
        return;
    }
    let undealt =
        |other: &LordId| !dealings.offers.contains_key(other) && known.offer_from(*other).is_none();
    let owners: Vec<LordId> = known.captives().filter(has_a_home).filter(undealt).collect();
    if !owners.is_empty()
        && bot.chances(bot.style.review_chance)
        && let Some(&owner) = bot.dice().pick(&owners)
    {
        offer(bot, owner);
    }
}

/// Takes fair terms and turns down others. Those that it cannot yet afford it leaves open.
fn answer(bot: &mut Bot, by: LordId) -> bool {
    let Some(offer) = bot.known.offer_from(by) else { return false };
    let [theirs, ours] = bot.known.prisoners_between(by);
    let stands = offer.release.less(&ours).is_empty() && offer.receive.less(&theirs).is_empty();
    let gets = price(bot, &offer.release).saturating_add(offer.pay);
    let gives = price(bot, &offer.receive).saturating_add(offer.ask);
    let command = match stands && gets >= gives {
        true if offer.ask > spare_gold(bot) => return false,
        true => "accept_ransom",
        false => "decline_ransom",
    };
    bot.order(json!({ "command": command, "from": bot.known.name(by) }));
    true
}

/// All for all, with gold to make up the difference. It asks a half to the whole of what is due.
fn offer(bot: &mut Bot, owner: LordId) {
    let to = bot.known.name(owner);
    if bot.known.is_friend(owner) {
        return bot.order(json!({ "command": "release_prisoners", "to": to }));
    }
    let prisoners = bot.known.prisoners_between(owner);
    let [theirs, ours] = prisoners.each_ref().map(|men| price(bot, men));
    let (due, pay) = (theirs.saturating_sub(ours), ours.saturating_sub(theirs));
    let ask = bot.dice().between(due / 2, due);
    let most = bot.rules.most_ransom(&prisoners[1]);
    if pay <= spare_gold(bot).min(most) {
        bot.order(json!({ "command": "offer_ransom", "to": to, "ask": ask, "pay": pay }));
    }
}

fn price(bot: &Bot, men: &Counts) -> u64 {
    bot.rules.worth(men).saturating_mul(bot.style.ransom.into()).min(MOST)
}

fn spare_gold(bot: &Bot) -> u64 {
    bot.known.gold() / 2
}
