//! The habit of buying men back, and of selling prisoners.

use super::Bot;
use crate::goods::GOLD;
use crate::prelude::*;

/// Answers one offer, or else makes one.
pub(super) fn trade_prisoners(bot: &mut Bot) {
    let (world, lord) = (bot.world, bot.lord);
    let has_a_home = |lord: &LordId| !world.lords[*lord].villages.is_empty();
    if !has_a_home(&bot.id) {
        return;
    }
    let suitors = lord.captivity.offered_by.iter().copied();
    if suitors.filter(has_a_home).any(|by| answer(bot, by)) {
        return;
    }
    let undealt =
        |other: &LordId| world.offer(bot.id, *other).or(world.offer(*other, bot.id)).is_none();
    let owners = world.prisoners(bot.id).map(|(owner, _)| owner);
    let owners: Vec<LordId> = owners.filter(has_a_home).filter(undealt).collect();
    if !owners.is_empty()
        && bot.chances(bot.rules.bots.review_chance)
        && let Some(&owner) = bot.dice().pick(&owners)
    {
        offer(bot, owner);
    }
}

/// Takes fair terms and turns down others. Those that it cannot yet afford it leaves open.
fn answer(bot: &mut Bot, by: LordId) -> bool {
    let Some(offer) = bot.world.offer(by, bot.id) else { return false };
    let stands = offer.release.less(&held(bot, by, bot.id)).is_empty()
        && offer.receive.less(&held(bot, bot.id, by)).is_empty();
    let gets = price(bot, &offer.release).saturating_add(offer.pay);
    let gives = price(bot, &offer.receive).saturating_add(offer.ask);
    let command = match stands && gets >= gives {
        true if offer.ask > spare_gold(bot) => return false,
        true => "accept_ransom",
        false => "decline_ransom",
    };
    bot.order(json!({ "command": command, "from": bot.world.lords[by].name }));
    true
}

/// All for all, with gold to make up the difference. It asks a half to the whole of what is due.
fn offer(bot: &mut Bot, owner: LordId) {
    let to = &bot.world.lords[owner].name;
    if bot.world.are_friends(bot.id, owner) {
        return bot.order(json!({ "command": "release_prisoners", "to": to }));
    }
    let theirs = price(bot, &held(bot, bot.id, owner));
    let ours = price(bot, &held(bot, owner, bot.id));
    let (due, pay) = (theirs.saturating_sub(ours), ours.saturating_sub(theirs));
    let ask = bot.dice().between(due / 2, due);
    if pay <= spare_gold(bot) {
        bot.order(json!({ "command": "offer_ransom", "to": to, "ask": ask, "pay": pay }));
    }
}

fn held(bot: &Bot, captor: LordId, owner: LordId) -> Counts {
    bot.world.troops_at(Post::Prison { captor, owner }).counts()
}

fn price(bot: &Bot, men: &Counts) -> u64 {
    bot.rules.worth(men).saturating_mul(bot.rules.bots.ransom.into()).min(crate::counts::MOST)
}

fn spare_gold(bot: &Bot) -> u64 {
    bot.world.held(Purse::Treasury(bot.id), &GOLD, bot.now) / 2
}
