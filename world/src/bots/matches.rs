//! How bots come to play.

use super::Bot;
use crate::prelude::*;

/// A bot answers its challenges, and now and then challenges a neighbour: for a mine if it can.
pub(super) fn seek_matches(bot: &mut Bot) {
    let (known, rules, gold) = (bot.known, &bot.rules.matches, bot.known.gold());
    if let Some(terms) = known.challenges().next() {
        let small = terms.stakes[1] <= gold / 4;
        let command = if small { "accept_challenge" } else { "decline_challenge" };
        return bot.order(json!({ "command": command, "match": terms.name }));
    }
    let can_pay = gold >= rules.mine_fee.0.max(rules.bot_stake.0);
    let is_free = bot.lord.matches.is_empty() && rules.at_once > 0;
    if can_pay && is_free && bot.chances(rules.bot_chance) {
        challenge(bot);
    }
}

fn challenge(bot: &mut Bot) -> Option<()> {
    let (known, rules) = (bot.known, &bot.rules.matches);
    let capital = known.villages().next()?;
    let can_play = |rival: &LordId| known.may_attack(*rival);
    let neighbours = bot.villages_near(capital).into_iter().map(|village| known.lord_of(village));
    let neighbour = bot.pick(neighbours.filter(can_play))?;
    let sites = known.sites_near(capital.province(), rules.mine_reach).into_iter();
    let for_a_mine = sites.filter(|(_, kind)| kind.gold_a_day.is_some()).find_map(|(mine, _)| {
        let rival = Some(known.holder_of_mine(mine).unwrap_or(neighbour)).filter(can_play)?;
        let (lord, name) = (known.name(rival), known.name(mine));
        let order = json!({ "command": "challenge", "lord": lord, "mine": name });
        known.may_play_for(mine, rival).then_some(order)
    });
    let (lord, stake) = (known.name(neighbour), rules.bot_stake.0.min(rules.most_stake.0));
    let for_a_stake =
        (stake > 0).then(|| json!({ "command": "challenge", "lord": lord, "stake": stake }));
    bot.order(for_a_mine.or(for_a_stake)?);
    Some(())
}
