//! How bots come to have allies.

use super::Bot;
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
            let house = known.free_house_name(&suffixed(capital.name(), "League"));
            bot.order(json!({ "command": "found_house", "house": house }));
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

fn invite_a_neighbour(bot: &mut Bot) {
    let known = bot.known;
    let Some(capital) = known.villages().next() else { return };
    let mut lords = bot.villages_near(capital).into_iter().map(|village| known.lord_of(village));
    if let Some(neighbour) = lords.find(|lord| !known.has_a_house(*lord)) {
        bot.order(json!({ "command": "invite", "lord": known.name(neighbour) }));
    }
}
