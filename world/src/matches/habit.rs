//! How bots come to play.

use super::mines;
use crate::bots::Bot;
use crate::goods::GOLD;
use crate::prelude::*;

/// A bot answers its challenges, and now and then challenges a neighbour: for a mine if it can.
pub(crate) fn seek_matches(bot: &mut Bot) {
    let (world, rules) = (bot.world, &bot.rules.matches);
    let gold = world.held(Purse::Treasury(bot.id), &GOLD, bot.now);
    let mut own = bot.lord.matches.iter().map(|id| &world.matches[*id]);
    if let Some(offer) = own.find(|offer| offer.game.is_none() && offer.terms.lords[1] == bot.id) {
        let small = offer.terms.stakes[1] <= gold / 4;
        let command = if small { "accept_challenge" } else { "decline_challenge" };
        return bot.order(json!({ "command": command, "match": offer.terms.name }));
    }
    let can_pay = gold >= rules.mine_fee.0.max(rules.bot_stake.0);
    let is_free = bot.lord.matches.is_empty() && rules.at_once > 0;
    if can_pay && is_free && bot.chances(rules.bot_chance) {
        challenge(bot);
    }
}

fn challenge(bot: &mut Bot) -> Option<()> {
    let (world, rules, id, now) = (bot.world, &bot.rules.matches, bot.id, bot.now);
    let capital = *bot.lord.villages.first()?;
    let can_play = |rival: &LordId| {
        world.check_may_attack(Some(id), *rival, now).is_ok()
            && world.lords[*rival].matches.is_empty()
    };
    let neighbours = bot.villages_near(capital).into_iter().map(|v| world.villages[v].lord);
    let neighbour = *bot.dice().pick(&neighbours.filter(can_play).collect::<Vec<_>>())?;
    let nearby = world.map.nearby(world.villages[capital].province, rules.mine_reach);
    let sites = nearby.iter().flat_map(|(province, _)| &world.provinces[*province].sites);
    let for_a_mine = sites.filter(|site| world.mine_pay(**site).is_some()).find_map(|mine| {
        let rival = Some(world.holding(*mine).holder.unwrap_or(neighbour)).filter(can_play)?;
        let name = &world.sites[*mine].name;
        mines::contestable(world, now, [id, rival], name).ok()?;
        Some(json!({ "command": "challenge", "lord": world.lords[rival].name, "mine": name }))
    });
    let (lord, stake) = (&world.lords[neighbour].name, rules.bot_stake.0);
    let for_a_stake =
        (stake > 0).then(|| json!({ "command": "challenge", "lord": lord, "stake": stake }));
    bot.order(for_a_mine.or(for_a_stake)?);
    Some(())
}
