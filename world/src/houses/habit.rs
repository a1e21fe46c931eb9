//! How bots come to have allies.

use crate::bots::Bot;
use crate::names::{Space, suffixed};
use crate::prelude::*;

/// A bot takes any invitation with room behind it. Now and then it founds a house or, as a head,
/// invites a neighbour. It stops one short of a full house, so that it still has enemies.
pub(crate) fn seek_allies(bot: &mut Bot) {
    let (world, rules) = (bot.world, &bot.rules.houses);
    let has_room = |house: &&HouseId| world.houses[**house].members.len() < rules.members as usize;
    match (bot.lord.house, bot.lord.invitations.iter().find(has_room)) {
        (None, Some(house)) => {
            bot.order(json!({ "command": "join_house", "house": world.houses[*house].name }));
        }
        (None, None) if bot.chances(rules.bot_chance) && bot.dice().below(4) == 0 => {
            let Some(capital) = bot.lord.villages.first() else { return };
            let name = suffixed(&world.villages[*capital].name, "League");
            let house = world.free_name(Space::Houses, &name);
            bot.order(json!({ "command": "found_house", "house": house }));
        }
        (Some(house), _) if world.houses[house].members[0] == bot.id => {
            let house = &world.houses[house];
            let pledged = house.members.len() + house.invited.len();
            if pledged + 1 < rules.members as usize && bot.chances(rules.bot_chance) {
                invite_a_neighbour(bot);
            }
        }
        _ => {}
    }
}

fn invite_a_neighbour(bot: &mut Bot) {
    let world = bot.world;
    let Some(&capital) = bot.lord.villages.first() else { return };
    let mut lords =
        bot.villages_near(capital).into_iter().map(|v| &world.lords[world.villages[v].lord]);
    if let Some(neighbour) = lords.find(|lord| lord.house.is_none()) {
        bot.order(json!({ "command": "invite", "lord": neighbour.name }));
    }
}
