//! How bots come to have allies.

use super::Bot;
use super::known::OwnVillage;
use crate::model::names::suffixed;
use crate::prelude::*;

/// A bot takes any invitation with room behind it. Now and then it founds a house or, as a head,
/// invites a neighbour. It stops one short of a full house, so that it still has enemies.
pub(super) fn seek_allies(bot: &mut Bot) {
    let (known, rules) = (bot.known, &bot.rules.houses);
    let has_room = |house: &&HouseId| known.members_of(**house) < rules.members as usize;
    match (known.house(), bot.lord.invitations.iter().find(has_room)) {
        (None, Some(house)) => {
            bot.order(json!({ "command": "join_house", "house": known.name(house) }));
        }
        (None, None) if bot.chances(rules.bot_chance) && bot.dice().below(4) == 0 => {
            let Some(capital) = known.villages().next() else { return };
            found_a_house(bot, capital);
        }
        (Some(house), _) if house.members[0] == known.id() => {
            let pledged = house.members.len() + house.invited.len();
            if pledged + 1 < rules.members as usize && bot.chances(rules.bot_chance) {
                invite_a_neighbour(bot);
            }
        }
        _ => {}
    }
}

/// Now and then, with a leader in reach, fills a house with the leader's other neighbours. It
/// leaves a house in which an ally has come to lead twice over.
pub(super) fn band_together(bot: &mut Bot) {
    let (known, style, house) = (bot.known, bot.style, bot.known.house());
    if style.leader_lead == 0 || !bot.chances(style.band_chance) {
        return;
    }
    let Some(village) = bot.pick(known.villages()) else { return };
    let overlord = bot.lord.villages.len() + 2 * style.leader_lead as usize;
    let (members, invited) = (house.map_or(&[][..], |it| &it.members), house.map(|it| &it.invited));
    if members.iter().any(|ally| known.villages_of(*ally) >= overlord) {
        return bot.order(json!({ "command": "leave_house" }));
    }
    let near = bot.villages_near(village);
    let pledged = members.len().max(1) + invited.map_or(0, |invited| invited.len());
    if members.first().is_some_and(|head| *head != known.id())
        || pledged >= bot.rules.houses.members as usize
        || bot.leader_among(&near).is_none()
    {
        return;
    }
    let is_free = |lord: &LordId| {
        *lord != known.id()
            && !known.has_a_house(*lord)
            && !bot.is_a_leader(*lord)
            && invited.is_none_or(|invited| !invited.contains(lord))
    };
    let Some(neighbour) = near.iter().map(|it| known.lord_of(*it)).find(is_free) else { return };
    if house.is_none() {
        found_a_house(bot, village);
    }
    bot.order(json!({ "command": "invite", "lord": known.name(neighbour) }));
}

fn found_a_house(bot: &mut Bot, seat: OwnVillage) {
    let house = bot.known.free_house_name(&suffixed(seat.name(), "League"));
    bot.order(json!({ "command": "found_house", "house": house }));
}

fn invite_a_neighbour(bot: &mut Bot) {
    let known = bot.known;
    let Some(capital) = known.villages().next() else { return };
    let mut lords = bot.villages_near(capital).into_iter().map(|village| known.lord_of(village));
    if let Some(neighbour) = lords.find(|lord| !known.has_a_house(*lord)) {
        bot.order(json!({ "command": "invite", "lord": known.name(neighbour) }));
    }
}
