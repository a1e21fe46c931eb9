//! The habits of war between villages: besieging a neighbour, and breaking a siege.

use super::Bot;
use crate::prelude::*;
use crate::siege::Goal;

/// Sends relief to a besieged village from another, or else sallies if it has the men.
pub(super) fn defend(bot: &mut Bot) {
    let world = bot.world;
    let mut villages = bot.lord.villages.iter().copied();
    let Some(id) = villages.find(|village| world.besiegers(*village).next().is_some()) else {
        return;
    };
    let (name, garrison) = (&world.villages[id].name, world.troops_at(Post::Village(id)));
    let usual = bot.rules.worth(&bot.rules.start.troops);
    let relief =
        bot.lord.villages.iter().filter_map(|from| Some((*from, bot.spare_troops(*from)?)));
    match relief.max_by_key(|(_, troops)| bot.rules.worth(troops)) {
        Some((from, troops)) if bot.rules.worth(&troops) >= usual => {
            let from = &world.villages[from].name;
            bot.order(json!({ "command": "march", "from": from, "to": name, "troops": troops }));
        }
        _ if garrison.leaders.is_empty() || bot.rules.worth(&garrison.counts()) < 2 * usual => {}
        _ if bot.dice().below(4) == 0 => bot.order(json!({ "command": "sally", "village": name })),
        _ => {}
    }
}

/// Now and then, raids or besieges a hostile village in reach that looks weak enough.
pub(super) fn attack_a_neighbour(bot: &mut Bot) {
    let (world, rules, own) = (bot.world, bot.rules, &bot.lord.villages);
    if !bot.dice().chance(rules.bots.war_chance) {
        return;
    }
    let Some(&from) = bot.dice().pick(own) else { return };
    let Some(troops) = bot.spare_troops(from) else { return };
    let gate = Decision::new(world, rules, bot.now);
    let nearby = world.map.nearby(world.villages[from].province, rules.bots.reach);
    let villages = nearby.iter().flat_map(|(province, _)| &world.provinces[*province].villages);
    let targets: Vec<VillageId> = villages
        .copied()
        .filter(|id| gate.check_may_attack(Some(bot.id), world.villages[*id].lord).is_ok())
        .filter(|id| world.besiegers(*id).next().is_none())
        .filter(|id| {
            rules.worth(&troops) >= rules.bots.village_margin.ceil_of(supposed_strength(bot, *id))
        })
        .collect();
    let Some(&target) = bot.dice().pick(&targets) else { return };
    let (from, target) = (&world.villages[from].name, &world.villages[target].name);
    let mut order = json!({ "command": "siege", "from": from, "target": target, "troops": troops });
    match bot.dice().below(8) {
        0 | 1 => order["command"] = "raid".into(),
        2 => order["goal"] = json!(Goal::Raze),
        3 | 4 if (own.len() as u32) < rules.bots.most_villages => {
            order["goal"] = json!(Goal::Capture)
        }
        _ => order["goal"] = json!(Goal::Pillage),
    }
    bot.order(order);
}

/// What a bot takes a rival village's garrison to be.
fn supposed_strength(bot: &Bot, _village: VillageId) -> u64 {
    bot.rules.worth(&bot.rules.start.troops)
}
