//! The habits of war between villages: besieging a neighbour, and breaking a siege.

use super::Bot;
use crate::model::march::Target;
use crate::model::siege::Goal;
use crate::prelude::*;

/// Sends relief to a besieged village from another, or else sallies if it has the men.
pub(super) fn defend(bot: &mut Bot) {
    let known = bot.known;
    let Some(village) = known.villages().find(|village| village.is_besieged()) else { return };
    let (name, garrison) = (village.name(), village.garrison());
    let usual = bot.rules.worth(&bot.rules.start.troops);
    let relief = known.villages().filter_map(|from| Some((from, bot.spare_troops(from)?)));
    match relief.max_by_key(|(_, troops)| bot.rules.worth(troops)) {
        Some((from, troops)) if bot.rules.worth(&troops) >= usual => {
            let from = from.name();
            bot.order(json!({ "command": "march", "from": from, "to": name, "troops": troops }));
        }
        _ if garrison.leaders.is_empty() || bot.rules.worth(&garrison.counts()) < 2 * usual => {}
        _ if village.is_beaten() => {}
        _ if bot.dice().below(4) == 0 => bot.order(json!({ "command": "sally", "village": name })),
        _ => {}
    }
}

/// Now and then scouts a hostile village in reach. When a report has just come in, it raids or
/// besieges that village if it looks weak enough.
pub(super) fn attack_a_neighbour(bot: &mut Bot) {
    let (known, rules, now) = (bot.known, bot.rules, bot.now);
    let is_open = |village: &VillageId| {
        known.may_attack(known.lord_of(*village)) && !known.is_besieged(*village)
    };
    let latest = known.latest_report();
    if let Some(report) = latest.filter(|report| now.since(report.time) < rules.bots.every)
        && let Target::Village(target) = report.target
        && is_open(&target)
    {
        return attack(bot, target, rules.worth(&report.troops));
    }
    if !bot.chances(rules.bots.war_chance) {
        return;
    }
    let Some(from) = bot.pick(known.villages()) else { return };
    let scouts = from.garrison().counts().get(&rules.scouting.unit);
    let Some(target) = bot.pick(bot.villages_near(from).into_iter().filter(is_open)) else {
        return;
    };
    let report = known.report_on(target);
    match report.filter(|report| now.since(report.time) < rules.scouting.bot_trusts) {
        Some(report) => attack(bot, target, rules.worth(&report.troops)),
        None if scouts == 0 => attack(bot, target, rules.worth(&rules.start.troops)),
        None => {
            let (from, target) = (from.name(), known.name(target));
            bot.order(json!({ "command": "scout", "from": from, "target": target }));
        }
    }
}

/// Attacks a garrison of that `strength` from the village with the most to spare, if it is enough.
fn attack(bot: &mut Bot, target: VillageId, strength: u64) {
    let (known, rules) = (bot.known, bot.rules);
    let spare = known.villages().filter_map(|from| Some((from, bot.storming_party(from)?)));
    let enough = |(_, troops): &(_, Counts)| {
        rules.worth(troops) >= rules.bots.village_margin.ceil_of(strength)
    };
    let Some((from, troops)) = spare.filter(enough).max_by_key(|(_, troops)| rules.worth(troops))
    else {
        return;
    };
    let (from, target) = (from.name(), known.name(target));
    let mut order = json!({ "command": "siege", "from": from, "target": target, "troops": troops });
    match bot.dice().below(8) {
        0 | 1 => order["command"] = "raid".into(),
        2 => order["goal"] = json!(Goal::Raze),
        3 | 4 if (bot.lord.villages.len() as u32) < rules.bots.most_villages => {
            order["goal"] = json!(Goal::Capture)
        }
        _ => order["goal"] = json!(Goal::Pillage),
    }
    bot.order(order);
}
