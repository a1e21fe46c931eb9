//! The habits of war between villages: besieging a neighbour, and breaking a siege.

use super::Bot;
use crate::march::Target;
use crate::prelude::*;
use crate::siege::Goal;

/// Sends relief to a besieged village from another, or else sallies if it has the men.
pub(super) fn defend(bot: &mut Bot) {
    let world = bot.world;
    let mut villages = bot.lord.villages.iter().copied();
    let Some(id) = villages.find(|village| world.besiegers(*village).next().is_some()) else {
        return;
    };
    let (name, garrison) = (&world.villages[id].name, world.garrison(id, bot.now));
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

/// Now and then scouts a hostile village in reach. When a report has just come in, it raids or
/// besieges that village if it looks weak enough.
pub(super) fn attack_a_neighbour(bot: &mut Bot) {
    let (world, rules, own) = (bot.world, bot.rules, &bot.lord.villages);
    let (id, now) = (bot.id, bot.now);
    let is_open = |village: &VillageId| {
        world.check_may_attack(Some(id), world.villages[*village].lord, now).is_ok()
            && world.besiegers(*village).next().is_none()
    };
    let latest = world.scouted.get(id).and_then(|reports| reports.front());
    if let Some(report) = latest.filter(|report| now.since(report.time) < rules.bots.every)
        && let Target::Village(target) = report.target
        && is_open(&target)
    {
        return attack(bot, target, rules.worth(&report.troops));
    }
    if !bot.chances(rules.bots.war_chance) {
        return;
    }
    let Some(&from) = bot.dice().pick(own) else { return };
    let scouts = world.garrison(from, bot.now).counts().get(&rules.scouting.unit);
    let targets: Vec<VillageId> = bot.villages_near(from).into_iter().filter(is_open).collect();
    let Some(&target) = bot.dice().pick(&targets) else { return };
    let report = world.scout_report(id, Target::Village(target));
    match report.filter(|report| now.since(report.time) < rules.scouting.bot_trusts) {
        Some(report) => attack(bot, target, rules.worth(&report.troops)),
        None if scouts == 0 => attack(bot, target, rules.worth(&rules.start.troops)),
        None => {
            let (from, target) = (&world.villages[from].name, &world.villages[target].name);
            bot.order(json!({ "command": "scout", "from": from, "target": target }));
        }
    }
}

/// Attacks a garrison of that `strength` from the village with the most to spare, if it is enough.
fn attack(bot: &mut Bot, target: VillageId, strength: u64) {
    let (world, rules, own) = (bot.world, bot.rules, &bot.lord.villages);
    let spare = own.iter().filter_map(|from| Some((*from, bot.storming_party(*from)?)));
    let enough = |(_, troops): &(_, Counts)| {
        rules.worth(troops) >= rules.bots.village_margin.ceil_of(strength)
    };
    let Some((from, troops)) = spare.filter(enough).max_by_key(|(_, troops)| rules.worth(troops))
    else {
        return;
    };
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
